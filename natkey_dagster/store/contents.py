"""Tables as rows of `extracted_tables` and `table_rows`, and back."""

from array import array
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from xxhash import xxh3_64_intdigest

from natkey_dagster.histories.sources import Moment
from natkey_dagster.store.catalogue.tables import EXTRACTED_TABLES, MARKUP, TABLE_ROWS
from natkey_dagster.store.codec import flat, nested, regrouped
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.recent import Recent
from natkey_dagster.tables.table import Item, Markup, Table
from natkey_dagster.tables.wikitext.parts import fingerprint

ROWS_AT_ONCE = 30_000
_DESCRIBED = ("kind", "caption", "header", "total_rows", "text_before", "text_after")
"""The fields that a table and its stored row share."""
_ITEM_LISTS = ("anchors", "items")

Marks = Sequence[Markup | None]
_Known = tuple[int, list[Markup | None], list[str], Marks]
"""A row's id and shared markup, and the lists that it came as, which so keep their `id`."""

_RECENT: Recent[int, Table] = Recent(200_000)
"""By digest. Its size is in distinct rows."""


class Encoder:
    """Gathers tables. Those of a page mostly share their rows, which go to `store` in batches."""

    def __init__(self, store: Callable[[pl.DataFrame], None]) -> None:
        self._store = store
        self._contents: list[dict[str, Any]] = []
        self._tables: dict[int, Table] = {}
        """By digest."""
        self._page_id: int | None = None
        self._row_count = 0
        self._start_batch()

    def _start_batch(self) -> None:
        self._rows: dict[tuple[int, int], tuple[list[str], int]] = {}
        """By page and row id, the cells and the number of their markup."""
        self._markups = _RowMarkups()
        self._known: dict[int, _Known] = {}
        """The page's rows by the `id` of their cells."""

    def add(self, page_id: int, content_id: int, first_seen: Moment, table: Table) -> None:
        if page_id != self._page_id:
            self._page_id, self._known = page_id, {}
        row_ids, markup, known = array("Q"), [], self._known
        given = table.markup or [_plain(table.width)] * len(table.rows)
        for cells, marks in zip(table.rows, given, strict=True):
            row = known.get(id(cells))
            if row is None or row[3] is not marks:
                number, text, shared = self._markups[tuple(marks)]
                row_id = fingerprint("\0".join([*cells, text]))
                self._rows[page_id, row_id] = cells, number
                row = known[id(cells)] = row_id, shared, cells, marks
            row_ids.append(row[0])
            markup.append(row[1])
        described = {name: getattr(table, name) for name in _DESCRIBED}
        digest = xxh3_64_intdigest(row_ids.tobytes(), fingerprint(repr(described)))
        self._contents.append(
            {"page_id": page_id, "content_id": content_id, **first_seen._asdict(), **described}
            | {"row_count": len(row_ids), "row_ids": np.asarray(row_ids)}
            | {"reader": 1, "digest": digest}
        )
        self._tables[digest] = Table(table.rows, markup=markup, **described)
        if len(self._rows) > ROWS_AT_ONCE:
            self._store_rows()

    def finish(self) -> pl.DataFrame:
        """The rows of `extracted_tables`."""
        if self._rows:
            self._store_rows()
        _RECENT.make_room(self._row_count)
        _RECENT.update(self._tables)
        return EXTRACTED_TABLES.frame(self._contents)

    def _store_rows(self) -> None:
        page_ids, row_ids = zip(*self._rows, strict=True)
        cells, numbers = zip(*self._rows.values(), strict=True)
        markup = _markup_array(list(self._markups)).take(pa.array(numbers, pa.int32()))
        self._store(
            pl.DataFrame(pa.table([page_ids, row_ids, cells, markup], schema=TABLE_ROWS.schema))
        )
        self._row_count += len(row_ids)
        self._start_batch()


class _RowMarkups(dict[tuple[Markup | None, ...], tuple[int, str, list[Markup | None]]]):
    """Many rows have the same markup. Each has a number, a text to hash, and a list to share."""

    def __missing__(self, marks: tuple[Markup | None, ...]) -> tuple[int, str, list[Markup | None]]:
        found = self[marks] = len(self), "\0".join(map(_markup_text, marks)), list(marks)
        return found


@cache
def _plain(width: int) -> list[Markup | None]:
    return [None] * width


@lru_cache(maxsize=1 << 14)
def _markup_text(markup: Markup | None) -> str:
    return repr(tuple(markup)) if markup else ""


def _markup_array(rows: Sequence[Marks]) -> pa.Array:
    """Most cells have the same markup as some other, which is converted once."""
    places: dict[Markup | None, int] = {}
    chosen = [places.setdefault(each, len(places)) for each in chain.from_iterable(rows)]
    cells = pa.array(list(places), MARKUP).take(pa.array(chosen, pa.int32()))
    return pa.ListArray.from_arrays(pa.array([0, *accumulate(map(len, rows))], pa.int32()), cells)


def read_tables(files: FileSet, wanted: pl.DataFrame) -> dict[int, Table]:
    """By digest, the tables of the rows with these `page_id` and `digest`."""
    tables = {each: _RECENT.get(each) for each in wanted["digest"].to_list()}
    found = {digest: table for digest, table in tables.items() if table}
    if len(found) < len(tables):
        missing = wanted.filter(
            ~pl.col("digest").is_in(pl.Series(list(found), dtype=pl.UInt64).implode())
        )
        found |= _decoded(files, missing)
    return found


def _decoded(files: FileSet, wanted: pl.DataFrame) -> dict[int, Table]:
    page_ids = wanted["page_id"].unique()
    stored = files.read(EXTRACTED_TABLES, ["page_id", "digest", "row_ids", *_DESCRIBED], page_ids)
    stored = stored.filter(pl.col("digest").is_in(wanted["digest"].implode())).unique("digest")
    ids = flat(stored["row_ids"])
    rows = files.read(TABLE_ROWS, ["row_id", "cells", "markup"], page_ids)
    rows = rows.filter(pl.col("row_id").is_in(ids.implode()) & pl.col("row_id").is_first_distinct())
    _RECENT.make_room(len(rows))
    places = ids.replace_strict(rows["row_id"], range(len(rows)), return_dtype=pl.Int64).to_list()
    cells, markup = (
        regrouped(stored["row_ids"], map(column.__getitem__, places))
        for column in (_texts(rows["cells"]), _markups(rows["markup"]))
    )
    described = stored.select(_DESCRIBED).iter_rows(named=True)
    tables = {
        digest: Table(its_cells, markup=its_markup, **facts)
        for digest, its_cells, its_markup, facts in zip(
            stored["digest"].to_list(), cells, markup, described, strict=True
        )
    }
    _RECENT.update(tables)
    return tables


def _texts(lists: pl.Series) -> list[Any]:
    """Equal texts become one object. A long list that is renumbered has millions of them."""
    first: dict[str, str] = {}
    texts = []
    for start in range(0, len(lists), ROWS_AT_ONCE):
        some = lists[start : start + ROWS_AT_ONCE]
        cells = flat(some).to_list()
        texts += regrouped(some, map(first.setdefault, cells, cells))
    return texts


def _markups(lists: pl.Series) -> list[Any]:
    cells = flat(lists)
    hashes = cells.hash()
    is_first = hashes.is_first_distinct()
    own = cells.filter(is_first).struct.unnest()
    columns = {name: own[name].to_list() for name in Markup._fields if name not in _ITEM_LISTS}
    columns["links"] = [None if links is None else tuple(links) for links in columns["links"]]
    for name in _ITEM_LISTS:
        columns[name] = list(map(tuple, nested(own[name].fill_null([]), Item)))
    distinct = (
        None if each.links is None else each
        for each in map(Markup, *map(columns.__getitem__, Markup._fields))
    )
    by_hash = dict(zip(hashes.filter(is_first).to_list(), distinct, strict=True))
    return regrouped(lists, map(by_hash.__getitem__, hashes.to_list()))
