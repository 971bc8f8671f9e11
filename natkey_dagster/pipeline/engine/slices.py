"""The pages or tables that go to one worker, and how their results are stored."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from natkey_dagster.errors import DamageError, HomeError
from natkey_dagster.histories.history import History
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
"""With more in one slice, the fault is not the pages', and the run stops."""

Results = Mapping[Dataset, Rows]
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

    def narrowed(self, scope: pl.DataFrame) -> "PageSlice":
        return replace(self, scope=scope)

    def _is_mine(self, dataset: Dataset) -> pl.Expr:
        if "table_id" in self.scope.schema and "table_id" in dataset.types:
            return pl.col("table_id").is_in(self.scope["table_id"].implode())
        return pl.lit(True)


def work_on(
    pages: PageSlice, compute: Compute, stage: str, outputs: Sequence[Dataset], keeps_failed: bool
) -> list[Part]:
    """Compute and store a slice. A page or table that fails is set aside, so none stops a wiki."""
    failed: list[dict[str, object]] = []
    results = _attempt(pages, compute, failed)
    failures = FAILURES.frame({**each, "stage": stage} for each in failed)
    parts = pages.replace(FAILURES, failures, pl.col("stage") == stage)
    if failed:
        say(f"{stage} failed on {len(failed)} pages or tables, which the view `rejected` lists.")
        if keeps_failed:
            pages = pages.narrowed(pages.scope.join(failures, pages.scope.columns, "anti"))
    for dataset in outputs:
        frames = [dataset.typed(each[dataset]) for each in results] or [dataset.frame()]
        parts += pages.replace(dataset, pl.concat(frames, how="diagonal_relaxed"))
    return parts


def _attempt(pages: PageSlice, compute: Compute, failed: list[dict[str, object]]) -> list[Results]:
    """Halving finds the culprits. Only the kind of error is kept: its words may quote them."""
    try:
        return [compute(pages)]
    except (DamageError, HomeError, OSError):
        raise
    except (Exception, pl.exceptions.PanicException) as error:
        if len(failed) >= MAX_FAILURES:
            raise
        if len(pages.scope) == 1:
            failed.append(pages.scope.row(0, named=True) | {"reason": type(error).__name__})
            return []
    middle = len(pages.scope) // 2
    halves = (pages.scope[:middle], pages.scope[middle:])
    return [each for half in halves for each in _attempt(pages.narrowed(half), compute, failed)]
