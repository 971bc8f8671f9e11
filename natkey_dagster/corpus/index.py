"""The rows of the containment index: columns that could refer to a key, and the keys.

A column finds its keys through buckets. Every value of a key is a bucket. A column looks in just
so many of its own values that a key which has none of them cannot hold enough of it. A long column
would need too many, and looks in the bands of an LSH Ensemble instead.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl
from xxhash import xxh3_64_intdigest

from natkey_dagster.corpus import ensemble
from natkey_dagster.corpus.common_values import common_values
from natkey_dagster.corpus.value_sets import ValueSets, value_set
from natkey_dagster.tables.table import Table

MIN_PERCENT = 80
"""How much of a column's distinct values a key must hold."""
MIN_VALUES = 4
LONG_COLUMN = 2000
"""A column of more values uses the ensemble. Below, looking up a fifth of them costs no more."""
LONG_PROBES = 4
"""It still looks up this many values, since MinHash misses a set inside a far larger one."""

# Two letters in a row, one Chinese, Japanese or Korean character, or a code such as an ISBN.
_NAME = re.compile(r"(?<!\d)[^\W\d_]{2}|[\u3040-\ud7af]|[^\W\d_]\W?\d\d|\d{5}")
_WORD = re.compile(r"[^\W\d_]+")
_STEM = 5
_AROUND = "0123456789 .,–-"
"""Without these, a date is a month, which is a common value."""


class KeyedTable(NamedTuple):
    page_id: int
    table_id: str
    table: Table
    key_column: int | None = None
    """None unless its key is one column."""
    is_global: bool = False
    page_title: str = ""


class _Column(NamedTuple):
    page_id: int
    table_id: str
    column: int
    header: str
    is_common: bool
    is_key: bool
    is_global: bool
    is_topic: bool


_SCHEMA = dict(
    zip(_Column._fields, (pl.Int64, pl.String, pl.Int16, pl.String, *[pl.Boolean] * 4), strict=True)
)


def index_tables(tables: Iterable[KeyedTable], language: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows of `containment_index` and of `indexed_keys`."""
    found = [each for table in tables for each in _joinable(table, language)]
    values, size = pl.col("values"), pl.col("values").list.len()
    columns = pl.DataFrame([column for column, _ in found], _SCHEMA, orient="row").with_columns(
        values=ValueSets.of([texts for _, texts in found]).to_lists()
    )
    keys = columns.filter("is_key")
    needed = (size * MIN_PERCENT + 99) // 100
    looked_up = pl.when(size > LONG_COLUMN).then(LONG_PROBES).otherwise(size - needed + 1)
    probed = [
        ensemble.probed_buckets(each) if each else []
        for each in _longer(columns["values"], LONG_COLUMN)
    ]
    bands = [
        ensemble.key_buckets(each) if each else []
        for each in _longer(keys["values"], LONG_COLUMN * MIN_PERCENT // 100)
    ]
    ranks = list(map(_rank, keys["table_id"], keys["values"].list.len()))
    buckets = pl.List(pl.UInt32)
    return (
        columns.with_columns(
            probes=values.list.head(looked_up).list.concat(pl.Series(probed, dtype=buckets))
        ),
        keys.with_columns(
            bands=pl.Series(bands, dtype=buckets), rank=pl.Series(ranks, dtype=pl.UInt64)
        ),
    )


def _joinable(keyed: KeyedTable, language: str) -> Iterator[tuple[_Column, set[str]]]:
    """Columns of few values, counters, dates, scores and single letters match by chance."""
    page_id, table_id, table, key_column, is_global, page_title = keyed
    rows = table.entity_rows
    for at, cells in enumerate(zip(*rows, strict=True) if len(rows) >= MIN_VALUES else ()):
        if not _NAME.search("\n\n".join(cells)):
            continue
        texts, common = value_set(cells), common_values(language)
        names = [
            text
            for text in filter(_NAME.search, texts)
            if text in common or text.strip(_AROUND) not in common
        ]
        if len(texts) >= MIN_VALUES and 2 * len(names) > len(texts):
            header = _WORD.search(table.header[-1][at].casefold()) if table.header else None
            stem = header[0][:_STEM] if header else ""
            is_topic = len(stem) > 2 and f" {stem}" in f" {page_title.casefold()}"
            flags = 2 * len(texts & common) > len(texts), at == key_column, is_global, is_topic
            yield _Column(page_id, table_id, at, stem, *flags), texts


def _longer(lists: pl.Series, size: int) -> list[list[int] | None]:
    return pl.select(pl.when(lists.list.len() > size).then(lists)).to_series().to_list()


def _rank(table_id: str, size: int) -> int:
    """Tells keys apart, and puts the longest first."""
    return max(0, 0xFFF - size) << 52 | xxh3_64_intdigest(table_id.encode()) >> 12
