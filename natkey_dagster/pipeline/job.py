"""One load as a stage sees it, and the share of it that goes to one worker."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import polars as pl
import pyarrow as pa

from natkey_dagster.histories.history import History, Version
from natkey_dagster.pipeline.restoring import add_markup, read_histories
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.histories import EXTRACTED_TABLES, TABLE_HISTORIES, TABLE_ROWS
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import PageRange, Part
from natkey_dagster.store.ledger import Ledger, Load
from natkey_dagster.store.shelf import Shelf

Task = Callable[[], list[Part]]


@dataclass(frozen=True)
class Share:
    """A range of pages within a load."""

    wiki: str
    load: int
    stored: Shelf
    """This load and all before it."""
    added: Shelf
    """This load alone."""

    def write(self, dataset: Dataset, table: pa.Table) -> list[Part]:
        return self.stored.lake.write(dataset, table, wiki=self.wiki, load=self.load)

    def within(self, pages: PageRange) -> "Share":
        return Share(self.wiki, self.load, self.stored.within(pages), self.added.within(pages))

    def of(self, *datasets: Dataset) -> "Share":
        return Share(self.wiki, self.load, self.stored.of(*datasets), self.added.of(*datasets))

    def changed_keys(self) -> dict[tuple[str, int], list[int]]:
        """The key columns of each changed history and schema that has a key."""
        keys = self.added.read(KEY_PREDICTIONS, ["table_id", "schema", "key_columns"]).drop_nulls()
        return {(table_id, schema): columns for table_id, schema, columns in keys.iter_rows()}

    def changed_histories(self) -> list[History]:
        contents = self.stored.of(EXTRACTED_TABLES, TABLE_ROWS)
        return _read_changed(contents, self.added.of(TABLE_HISTORIES))

    def changed_groups(self) -> list[tuple[History, Version]]:
        """The version to predict on, with its markup, for each schema of each changed history."""
        groups = [
            (history, version)
            for history in self.changed_histories()
            for version in history.representatives().values()
        ]
        add_markup(self.stored, groups)
        return groups


def current(shelf: Shelf, dataset: Dataset, columns: list[str] | None = None) -> pl.DataFrame:
    """A dataset's rows about the tables that exist, without those that were superseded."""
    existing = shelf.latest(TABLE_HISTORIES, ["is_current"]).filter("is_current")
    rows = shelf.read(dataset, columns and [*columns, "load"])
    return rows.join(existing, on=["table_id", "load"], how="semi")


@lru_cache(maxsize=1)
def _read_changed(contents: Shelf, histories: Shelf) -> list[History]:
    _read_changed.cache_clear()  # Not two shares in memory at once.
    return read_histories(contents, histories.read(TABLE_HISTORIES))


@dataclass(frozen=True)
class Job:
    home: Home
    ledger: Ledger
    load: Load
    workers: int

    @property
    def whole(self) -> Share:
        loads = self.ledger.loads[: self.load.number]
        shelves = self.ledger.shelf(loads), self.ledger.shelf([self.load])
        return Share(self.load.wiki, self.load.number, *shelves)

    def changed_shares(self) -> list[Share]:
        """One for each file of histories that the load changed."""
        whole = self.whole
        return [whole.within(part.pages) for part in whole.added.of(TABLE_HISTORIES).parts]

    def for_changed_histories(self, work: Callable[..., list[Part]], *args: Any) -> Iterator[Task]:
        """`work(share, *args)` for each changed share."""
        return (partial(work, share, *args) for share in self.changed_shares())
