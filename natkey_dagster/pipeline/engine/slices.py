"""The pages or tables that go to one worker, and how their results are stored."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import polars as pl

from natkey_dagster.errors import HomeError
from natkey_dagster.histories.history import History
from natkey_dagster.pipeline.engine.changes import PAGE, TABLE, Changes
from natkey_dagster.progress import say
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.catalogue.tables import FAILURES
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.histories import read_histories
from natkey_dagster.store.lake import Part
from natkey_dagster.store.writing import Rows, Writer

MAX_FAILURES = 25
"""With failures on more pages of one slice, the fault is not theirs, and the run stops."""


class Written(NamedTuple):
    """What a stage may return in place of a dataset's rows, to spare memory."""

    parts: list[Part]
    """What it has written itself."""
    staying: pl.DataFrame
    """The key and `load` of the stored rows that it has seen to. The others end."""


Results = Mapping[Dataset, Rows | Written]
Compute = Callable[["PageSlice"], Results]


@dataclass(frozen=True, eq=False)
class PageSlice:
    files: FileSet
    """What the stage declared, with this load's changes so far."""
    writer: Writer
    scope: pl.DataFrame
    """Its `page_id`s, in order. A stage that works table by table also has their `table_id`s."""

    @property
    def wiki(self) -> str:
        return self.writer.wiki

    @cached_property
    def page_ids(self) -> pl.Series:
        return self.scope["page_id"].unique(maintain_order=True)

    def read(self, dataset: Dataset, columns: Sequence[str] | None = None) -> pl.DataFrame:
        """The current rows about its pages or tables."""
        return self.files.read(dataset, columns, self.page_ids, self._is_mine(dataset))

    def histories(self, only_current: bool = False) -> list[History]:
        """By page and id, with cells and markup."""
        stored = self.read(TABLE_HISTORIES)
        return read_histories(self.files, stored.filter("is_current") if only_current else stored)

    def keys(self) -> dict[str, dict[int, list[int]]]:
        """By table and schema, the columns of each key."""
        keys: dict[str, dict[int, list[int]]] = {}
        stored = self.read(KEY_PREDICTIONS, ["table_id", "schema", "key_columns"])
        for table_id, schema, columns in stored.drop_nulls().iter_rows():
            keys.setdefault(table_id, {})[schema] = columns
        return keys

    def replace(self, dataset: Dataset, rows: Rows, where: pl.Expr | None = None) -> list[Part]:
        """Make these its rows of the dataset. Only the difference is stored."""
        wanted = self._is_mine(dataset) if where is None else self._is_mine(dataset) & where
        old = self.files.read(dataset, None, self.page_ids, wanted, with_load=True)
        return self.writer.replace(dataset, old, rows)

    def replace_in_pieces(self, dataset: Dataset, pieces: Iterable[pl.DataFrame]) -> Written:
        """The same for rows that may not fit in memory together."""
        parts: list[Part] = []
        settled = [self.files.only(()).read(dataset, [*dataset.key, "load"])]
        for piece in pieces:
            keys = piece.select(dataset.key)
            wanted = pl.struct(dataset.key).is_in(keys.to_struct().implode())
            old = self.files.read(dataset, None, keys["page_id"].unique(), wanted, with_load=True)
            parts += self.writer.replace(dataset, old, piece)
            settled.append(old.select(*dataset.key, "load"))
        return Written(parts, pl.concat(settled))

    def narrowed(self, scope: pl.DataFrame) -> "PageSlice":
        return replace(self, scope=scope)

    def _is_mine(self, dataset: Dataset) -> pl.Expr:
        if "table_id" in self.scope.schema and "table_id" in dataset.types:
            return pl.col("table_id").is_in(self.scope["table_id"].implode())
        return pl.lit(True)


@dataclass(frozen=True)
class Work:
    """What a stage does to each slice."""

    stage: str
    outputs: Sequence[Dataset]
    compute: Compute
    unit: Sequence[str]
    """The columns that name a page, or a table."""
    keeps_failed: bool = False

    def scope(self, changes: Changes) -> pl.DataFrame:
        is_by_table = self.unit == TABLE
        return changes.changed_tables() if is_by_table else changes.changed(changes.inputs, PAGE)

    def on(self, pages: PageSlice) -> list[Part]:
        """Compute and store. A page or table that fails is set aside, so none stops a wiki."""
        failed: list[dict[str, object]] = []
        results, parts = _attempt(pages, self.compute, failed), []
        if failed or pages.files.count(FAILURES):
            failures = FAILURES.frame({**each, "stage": self.stage} for each in failed)
            parts += pages.replace(FAILURES, failures, pl.col("stage") == self.stage)
        if failed:
            say(f"{self.stage} failed on {len(failed)} pages or tables: see the view `rejected`.")
            if self.keeps_failed:
                is_erased = pl.col("page_id").is_in(list(pages.writer.backdated))
                kept = failures.remove(is_erased)
                pages = pages.narrowed(pages.scope.join(kept, self.unit, "anti"))
        for dataset in self.outputs:
            parts += _store(pages, dataset, [each[dataset] for each in results])
        return parts


def _store(pages: PageSlice, dataset: Dataset, results: list[Any]) -> list[Part]:
    if results and isinstance(results[0], Written):
        staying = pl.concat([each.staying for each in results])
        ended = pages.read(dataset, staying.columns).join(staying, staying.columns, "anti")
        return [*chain(*(each.parts for each in results)), *pages.writer.end(dataset, ended)]
    frames = [*map(dataset.typed, results)] or [dataset.frame()]
    return pages.replace(dataset, pl.concat(frames, how="diagonal_relaxed"))


def work_through(
    first: Work, pages: PageSlice, later: Sequence[tuple[Work, Changes]]
) -> dict[str, list[Part]]:
    """Take a slice through several stages, so that its tables are decoded once for all of them."""
    written = {first.stage: first.on(pages)}
    for work, changes in later:
        changes = changes.after(chain.from_iterable(written.values()))
        if len(scope := work.scope(changes)):
            written[work.stage] = work.on(PageSlice(changes.files, changes.writer, scope))
    return written


def _attempt(pages: PageSlice, compute: Compute, failed: list[dict[str, object]]) -> list[Results]:
    """Halving finds the culprits. Only the kind of error is kept: its words may quote them."""
    try:
        return [compute(pages)]
    except (HomeError, OSError):
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        if len({each["page_id"] for each in failed}) >= MAX_FAILURES:
            raise
        if len(pages.scope) == 1:
            failed.append(pages.scope.row(0, named=True) | {"reason": type(error).__name__})
            return []
    middle = len(pages.scope) // 2
    halves = (pages.scope[:middle], pages.scope[middle:])
    return [each for half in halves for each in _attempt(pages.narrowed(half), compute, failed)]
