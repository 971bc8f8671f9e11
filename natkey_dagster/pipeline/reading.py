"""Published histories read back from a home, with their keys."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl

from natkey_dagster.errors import HomeError
from natkey_dagster.histories.history import History
from natkey_dagster.pipeline.ingest.sites import base_url_of, language_of_wiki
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS, RELATION_PREDICTIONS
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.histories import read_histories
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.warehouse import reading

WEIGHT_AT_ONCE = 160_000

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
    language: str = ""
    """The wiki's, for `values`."""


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
    published_ledgers(home, wiki)
    with reading(home):
        for ledger in published_ledgers(home, wiki):
            base_url, language = base_url_of(ledger.published), language_of_wiki(ledger)
            files = ledger.published_files
            wanted = files.read(TABLE_HISTORIES, where=where).sort("page_id")
            portion = (pl.col("weight").cast(pl.Float64).cum_sum() // WEIGHT_AT_ONCE).alias("at")
            wanted = wanted.with_columns(portion).with_columns(pl.col("at").first().over("page_id"))
            for stored in wanted.partition_by("at"):
                keys = _by_table(files, KEY_PREDICTIONS, stored)
                relations = _by_table(files, RELATION_PREDICTIONS, stored)
                current = set(stored.filter("is_current")["table_id"])
                for history in read_histories(files, stored):
                    if by_schema := {row["schema"]: row for row in keys[history.id]}:
                        is_current, found = history.id in current, relations[history.id]
                        yield KeyedHistory(
                            ledger.wiki, base_url, history, is_current, by_schema, found, language
                        )


def _by_table(files: FileSet, dataset: Dataset, histories: pl.DataFrame) -> dict[str, list[Record]]:
    rows = files.read(dataset, page_ids=histories["page_id"].unique())
    grouped = defaultdict(list)
    for row in rows.join(histories, "table_id", "semi").sort(dataset.key).iter_rows(named=True):
        grouped[row["table_id"]].append(row)
    return grouped
