"""One load as a stage's plan sees it, and how the plan's work is divided among workers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import polars as pl

from natkey_dagster.pipeline.engine.changes import PAGE, TABLE, Changes
from natkey_dagster.pipeline.engine.slices import Compute, PageSlice, Work
from natkey_dagster.pipeline.engine.stage import Stage, Task
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.tables import FAILURES
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import PageRange
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.writing import Writer

# A weight counts distinct rows, and what other things cost in those.
MAX_SLICE = 100_000
MIN_SLICE = 15_000
TABLE_WEIGHT = 10

Weigh = Callable[[pl.DataFrame], pl.DataFrame]
"""From what there is work for to rows of `page_id` and `weight`."""


@dataclass(frozen=True)
class StageContext(Changes):
    home: Home
    ledger: Ledger
    stage: Stage
    workers: int

    @classmethod
    def of(
        cls,
        home: Home,
        ledger: Ledger,
        stage: Stage,
        workers: int,
        is_everything: bool,
        revisits: bool,
    ) -> "StageContext":
        assert ledger.draft is not None
        declared = (*stage.inputs, *stage.lookups, *stage.outputs, FAILURES)
        return cls(
            inputs=stage.inputs,
            files=ledger.files.of(*declared),
            before=FileSet(ledger.lake, tuple(ledger.parts)).of(*declared),
            writer=Writer(ledger.lake, ledger.wiki, ledger.last_number, ledger.draft.backdated),
            is_everything=is_everything,
            revisit=ledger.draft.revisit if revisits else [],
            home=home,
            ledger=ledger,
            stage=stage,
            workers=workers,
        )

    def per_table(self, compute: Compute) -> "Pagewise":
        """A plan that gives `compute` the tables whose inputs changed, and stores its result."""
        return Pagewise(
            self, Work(self.stage.name, self.stage.outputs, compute, TABLE), self._weigh
        )

    def per_page(
        self,
        compute: Compute,
        weigh: Weigh,
        scope: pl.DataFrame | None = None,
        keeps_failed: bool = False,
    ) -> "Pagewise":
        """The same for pages. With `keeps_failed`, a page that fails keeps its old results."""
        work = Work(self.stage.name, self.stage.outputs, compute, PAGE, keeps_failed)
        return Pagewise(self, work, weigh, scope)

    def slices(self, scope: pl.DataFrame, weights: pl.DataFrame) -> Iterator[PageSlice]:
        """The heaviest first, by `weight` summed by `page_id`. No page is divided."""
        if scope.is_empty():
            return
        weight = pl.col("weight")
        by_page = weights.group_by("page_id").agg(weight.cast(pl.Float64).sum())
        pages = (
            scope.select(pl.col("page_id").unique(maintain_order=True))
            .join(by_page, "page_id", "left", maintain_order="left")
            .with_columns(weight.fill_null(0) + 0.5)
        )
        ends = pl.Series(slice_ends(float(pages["weight"].sum()), self.workers))
        number = pl.lit(ends).search_sorted(weight.cum_sum() - weight, side="right")
        ranges = pages.group_by(number=number).agg(
            weight.sum(), first=pl.min("page_id"), last=pl.max("page_id")
        )
        for first, last in ranges.sort(-weight, "first").select("first", "last").iter_rows():
            own = self.within(PageRange(first, last))
            is_inside = pl.col("page_id").is_between(first, last)
            yield PageSlice(own.files, own.writer, scope.filter(is_inside))

    def _weigh(self, tables: pl.DataFrame) -> pl.DataFrame:
        weights = self.files.read(TABLE_HISTORIES, [*TABLE, "weight"], tables["page_id"].unique())
        return weights.join(tables, TABLE, "semi")


def slice_ends(total: float, workers: int) -> list[float]:
    """Slices shrink towards the end, so that the workers finish together."""
    ends = [0.0]
    while (left := total - ends[-1]) > 0:
        share = min(max(left / (2 * workers - 1), MIN_SLICE), MAX_SLICE)
        ends.append(total if left - share < MIN_SLICE / 2 else ends[-1] + share)
    return ends[1:]


@dataclass(frozen=True)
class Pagewise:
    """A plan in which each page's results follow from its own rows."""

    context: StageContext
    work: Work
    weigh: Weigh
    scope: pl.DataFrame | None = None
    """None for those whose inputs changed, which a worker can tell by itself."""

    def slices(self) -> Iterator[PageSlice]:
        scope = self.work.scope(self.context) if self.scope is None else self.scope
        return self.context.slices(scope, self.weigh(scope))

    def __iter__(self) -> Iterator[Task]:
        return (partial(self.work.on, pages) for pages in self.slices())
