"""Published histories read back from a home, with their keys."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl

from natkey_dagster.errors import HomeError
from natkey_dagster.histories.history import History
from natkey_dagster.pipeline.restoring import add_markup, read_histories
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.histories import EXTRACTED_TABLES, TABLE_HISTORIES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS, RELATION_PREDICTIONS
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.shelf import Shelf

TABLE_TEXTS_AT_ONCE = 20_000

Record = dict[str, Any]


class KeyedHistory(NamedTuple):
    wiki: str
    base_url: str
    """The wiki's main page as its dumps give it, or ''."""
    history: History
    is_current: bool
    keys: dict[int, Record]
    """The row of `key_predictions` for each schema."""
    relations: list[Record]
    """Its rows of `relation_predictions`."""


def published_ledgers(home: Home, wiki: str | None = None) -> list[Ledger]:
    ledgers = [ledger for ledger in Ledger.all(Lake.of(home)) if ledger.published]
    if not ledgers:
        raise HomeError(f"{home.root} holds no tables yet. Start with `natkey run DUMP`.")
    chosen = [ledger for ledger in ledgers if wiki in (None, ledger.wiki)]
    if not chosen:
        held = ", ".join(ledger.wiki for ledger in ledgers)
        raise HomeError(f"{home.root} has no wiki {wiki!r}. It has: {held}.")
    return chosen


def keyed_histories(
    home: Home, wiki: str | None = None, where: pl.Expr | None = None
) -> Iterator[KeyedHistory]:
    """Histories by wiki and page, a few at a time. `where` filters `table_histories`."""
    for ledger in published_ledgers(home, wiki):
        base_url = max(load.delivery.base_url for load in ledger.published)
        whole = ledger.shelf(ledger.published)
        for pages in whole.ranges(EXTRACTED_TABLES, TABLE_TEXTS_AT_ONCE):
            shelf = whole.within(pages)
            stored = shelf.latest(TABLE_HISTORIES)
            stored = stored if where is None else stored.filter(where)
            keys = _by_table(shelf, KEY_PREDICTIONS, stored)
            relations = _by_table(shelf, RELATION_PREDICTIONS, stored)
            current = set(stored.filter("is_current")["table_id"])
            histories = read_histories(shelf, stored)
            add_markup(shelf, [(each, version) for each in histories for version in each.versions])
            for history in histories:
                by_schema = {row["schema"]: row for row in keys[history.id]}
                yield KeyedHistory(
                    ledger.wiki,
                    base_url,
                    history,
                    history.id in current,
                    by_schema,
                    relations[history.id],
                )


def _by_table(shelf: Shelf, dataset: Dataset, histories: pl.DataFrame) -> dict[str, list[Record]]:
    rows = shelf.read(dataset, page_ids=set(histories["page_id"]))
    rows = rows.join(histories, on=["table_id", "load"], how="semi").sort(dataset.key)
    grouped = defaultdict(list)
    for row in rows.iter_rows(named=True):
        grouped[row["table_id"]].append(row)
    return grouped
