"""One load as a stage sees it: what has changed, and how that work is divided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import ceil

import polars as pl

from natkey_dagster.pipeline.engine.slices import Compute, PageSlice, work_on
from natkey_dagster.pipeline.engine.stage import Stage, Task
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.tables import FAILURES
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import PageRange
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.writing import Writer

# A weight counts distinct rows, and what other things cost in those.
MAX_SLICE = 160_000
MIN_SLICE = 15_000
TABLE_WEIGHT = 10

_SCOPE = pl.Schema({"page_id": pl.Int64(), "table_id": pl.String()})


@dataclass(frozen=True)
class StageContext:
    home: Home
    ledger: Ledger
    stage: Stage
    workers: int
    is_everything: bool
    """Whether all results are made again, and not only those whose inputs changed."""
    revisit: Sequence[int]
    """Pages to work on although no input may list them as changed."""

    @cached_property
    def files(self) -> FileSet:
        """The datasets that the stage declares, with this load's changes so far."""
        return self.ledger.files.of(*self._declared)

    @cached_property
    def before(self) -> FileSet:
        """The same as they were before this load."""
        return FileSet(self.ledger.lake, tuple(self.ledger.parts)).of(*self._declared)

    @cached_property
    def added(self) -> FileSet:
        """The files of this load: rows that it added, and the ends of those that it replaced."""
        return self.files.only([p for p in self.files.parts if p.run == self.writer.load])

    @cached_property
    def writer(self) -> Writer:
        ledger = self.ledger
        backdated = ledger.draft.backdated if ledger.draft else {}
        return Writer(ledger.lake, ledger.wiki, ledger.loads[-1].number, backdated)

    def changed(self, datasets: Sequence[Dataset], columns: Sequence[str]) -> pl.DataFrame:
        """The distinct `page_id`s, or those and `table_id`s, that there is work for."""
        found = [pl.DataFrame(schema=_SCOPE).select(columns)]
        for dataset in datasets:
            if self.is_everything:
                found += (each.unique() for each in self.files.frames(dataset, columns))
            for part in self.added.of(dataset).parts:
                if part.is_ends or not self.is_everything:
                    rows = self.added.only([part]).stored(dataset, None, part.is_ends, columns)
                    found.append(rows.unique())
        if self.revisit and "table_id" not in columns:
            found.append(pl.DataFrame({"page_id": self.revisit}))
        elif self.revisit:
            states = (self.before, self.files)
            found += [each.read(TABLE_HISTORIES, columns, self.revisit) for each in states]
        return pl.concat(found).unique().sort(columns)

    def changed_tables(self) -> pl.DataFrame:
        """Among them may be tables that are no more."""
        inputs = (TABLE_HISTORIES,) if self.is_everything else self.stage.inputs
        return self.changed(inputs, list(_SCOPE))

    def per_table(self, compute: Compute) -> Iterator[Task]:
        """Tasks that give `compute` the tables whose inputs changed, and store what it returns."""
        scope = self.changed_tables()
        weights = self.files.read(TABLE_HISTORIES, [*_SCOPE, "weight"], scope["page_id"].unique())
        return self._tasks(compute, scope, weights.join(scope, list(_SCOPE), "semi"))

    def per_page(
        self,
        compute: Compute,
        scope: pl.DataFrame,
        weights: pl.DataFrame,
        keeps_failed: bool = False,
    ) -> Iterator[Task]:
        """The same for pages. With `keeps_failed`, a page that fails keeps its old results."""
        return self._tasks(compute, scope, weights, keeps_failed)

    def slices(self, scope: pl.DataFrame, weights: pl.DataFrame) -> Iterator[PageSlice]:
        """Of about equal `weight`, summed by `page_id`. No page is divided."""
        by_page = weights.group_by("page_id").agg(pl.col("weight").cast(pl.Float64).sum())
        pages = (
            scope.select(pl.col("page_id").unique(maintain_order=True))
            .join(by_page, "page_id", "left", maintain_order="left")
            .with_columns(pl.col("weight").fill_null(0) + 0.5)
        )
        total = int(pages["weight"].sum())
        count = self.workers * ceil(total / MAX_SLICE / self.workers)
        size = max(total // count + 1, MIN_SLICE) if total > 2 * MIN_SLICE else total + 1
        number = pl.col("weight").cum_sum().shift(fill_value=0) // size
        for ids in pages.group_by(number, maintain_order=True).agg("page_id")["page_id"]:
            span = PageRange(ids[0], ids[-1])
            backdated = self.writer.backdated
            writer = replace(
                self.writer,
                backdated={i: backdated[i] for i in ids if i in backdated} if backdated else {},
            )
            own = scope.filter(pl.col("page_id").is_between(*span))
            yield PageSlice(self.files.within(span), writer, own)

    def _tasks(
        self,
        compute: Compute,
        scope: pl.DataFrame,
        weights: pl.DataFrame,
        keeps_failed: bool = False,
    ) -> Iterator[Task]:
        stage = self.stage
        for pages in self.slices(scope, weights) if len(scope) else ():
            yield partial(work_on, pages, compute, stage.name, stage.outputs, keeps_failed)

    @property
    def _declared(self) -> tuple[Dataset, ...]:
        return (*self.stage.inputs, *self.stage.lookups, *self.stage.outputs, FAILURES)
