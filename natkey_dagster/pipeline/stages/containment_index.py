"""The columns and keys of each data table that exists, indexed by their values."""

from functools import partial

import polars as pl

from natkey_dagster.corpus.index import KeyedTable, index_tables
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.pipeline.ingest.sites import language_of_wiki, language_versions
from natkey_dagster.store.catalogue.corpus import CONTAINMENT_INDEX, INDEXED_KEYS
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES, TABLE_VERSIONS
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.contents import read_tables
from natkey_dagster.store.histories import HISTORIES


def _index(language: str, tables: PageSlice) -> Results:
    current = tables.read(TABLE_HISTORIES, ["table_id", "page_title", "is_current"]).filter(
        "is_current"
    )
    key = pl.col("key_columns")
    keys = tables.read(KEY_PREDICTIONS, ["table_id", "schema", "key_columns", "key_kind"]).select(
        "table_id",
        "schema",
        key_column=pl.when(key.list.len() == 1).then(key.list.first()),
        is_global=pl.col("key_kind").eq_missing("global"),
    )
    newest = (
        tables.read(TABLE_VERSIONS, ["page_id", "table_id", "schema", "kind", "valid_to", "digest"])
        .filter(pl.col("valid_to").is_null(), kind="data")
        .join(current, "table_id")
        .join(keys, ["table_id", "schema"])
        .sort("page_id", "table_id")
    )
    cells = read_tables(tables.files, newest)
    described = newest.select("page_id", "table_id", "digest", *KeyedTable._fields[3:])
    keyed = (
        KeyedTable(page_id, table_id, cells[digest], *rest)
        for page_id, table_id, digest, *rest in described.iter_rows()
    )
    columns, indexed_keys = index_tables(keyed, language)
    return {CONTAINMENT_INDEX: columns, INDEXED_KEYS: indexed_keys}


STAGE = Stage(
    "containment_index",
    "Indexing columns",
    lambda context: context.per_table(partial(_index, language_of_wiki(context.ledger))),
    inputs=(TABLE_HISTORIES, KEY_PREDICTIONS),
    lookups=HISTORIES,
    outputs=(CONTAINMENT_INDEX, INDEXED_KEYS),
    code=("corpus",),
    settings=language_versions,
)
