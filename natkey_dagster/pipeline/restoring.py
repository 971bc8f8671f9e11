"""Stored rows as revisions, tables and histories again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise, starmap
from typing import Any, TypeVar

import polars as pl

from natkey_dagster.histories.extraction import Content, Known, Moment, Placement, Snapshot
from natkey_dagster.histories.history import History, Version
from natkey_dagster.histories.track import place
from natkey_dagster.pipeline.records import Row
from natkey_dagster.store.catalogue.histories import EXTRACTED_TABLES, REVISIONS, TABLE_ROWS
from natkey_dagster.store.lake import PageRange
from natkey_dagster.store.shelf import Shelf
from natkey_dagster.tables.table import Item, Markup, Table

T = TypeVar("T")

ROWS_AT_ONCE = 50_000


def read_known(shelf: Shelf, page_ids: Collection[int]) -> dict[int, Known]:
    revisions: dict[int, set[Row]] = defaultdict(set)
    contents: dict[int, dict[int, Moment]] = defaultdict(dict)
    if shelf.parts:
        columns = ["page_id", "timestamp", "revision_id", "checksum"]
        for row in shelf.read(REVISIONS, columns, page_ids).iter_rows():
            revisions[row[0]].add(row[1:])
        columns = ["page_id", "content_id", "timestamp", "revision_id"]
        stored = _first_sightings(shelf.read(EXTRACTED_TABLES, columns, page_ids))
        for page_id, content_id, *moment in stored.iter_rows():
            contents[page_id][content_id] = Moment(*moment)
    return {page_id: Known(known, contents[page_id]) for page_id, known in revisions.items()}


def turning_points(revisions: pl.DataFrame) -> pl.DataFrame:
    """The visible revisions whose tables differ from those of the one before."""
    return (
        revisions.drop_nulls("checksum")
        .sort("page_id", "timestamp", "revision_id")
        .filter(pl.col("layout") != pl.col("layout").shift(fill_value=0).over("page_id"))
    )


def read_snapshots(
    shelf: Shelf, page_ids: Collection[int], also: Collection[int]
) -> dict[int, list[Snapshot]]:
    """Each page's turning points, and the revisions with the ids in `also`."""
    stored = shelf.read(REVISIONS, REVISIONS.schema.names, page_ids)
    named = stored.filter(pl.col("revision_id").is_in(also))
    stored = pl.concat([turning_points(stored), named]).drop("layout")
    placements = _structs(stored["placements"], Placement)
    snapshots = defaultdict(list)
    for (page_id, timestamp, revision_id, checksum), tables in zip(
        stored.drop("placements").iter_rows(), placements, strict=True
    ):
        snapshots[page_id].append(Snapshot(Moment(timestamp, revision_id), checksum, tuple(tables)))
    return snapshots


def read_contents(shelf: Shelf, page_ids: Collection[int]) -> dict[int, dict[int, Content]]:
    """The parsed table texts of each page, by content id. `add_markup` completes them."""
    shelf = shelf.of(EXTRACTED_TABLES, TABLE_ROWS)
    with_tables = shelf.read(EXTRACTED_TABLES, ["page_id"], page_ids)["page_id"].to_list()
    pages = PageRange(min(with_tables, default=0), max(with_tables, default=-1))
    return _read_contents(shelf.within(pages), frozenset(with_tables))


@lru_cache(maxsize=1)
def _read_contents(shelf: Shelf, page_ids: frozenset[int]) -> dict[int, dict[int, Content]]:
    """Files never change, so the next stage can have the same objects."""
    _read_contents.cache_clear()  # Not two shares in memory at once.
    stored = _first_sightings(shelf.read(EXTRACTED_TABLES, EXTRACTED_TABLES.schema.names, page_ids))
    rows = _rows_of(stored, shelf, "cells", _texts)
    contents: dict[int, dict[int, Content]] = defaultdict(dict)
    for record, cells in zip(stored.drop("row_ids").iter_rows(named=True), rows, strict=True):
        table = Table(
            rows=cells,
            header=record["header"],
            kind=record["kind"],
            total_rows=record["total_rows"],
            caption=record["caption"],
            text_before=record["text_before"],
            text_after=record["text_after"],
        )
        first_seen = Moment(record["timestamp"], record["revision_id"])
        contents[record["page_id"]][record["content_id"]] = Content(first_seen, table)
    return dict(contents)


def read_histories(shelf: Shelf, stored: pl.DataFrame) -> list[History]:
    """Rows of `table_histories` with their tables. Ids that were replaced are left out."""
    stored = stored.filter(pl.col("replaced_by").is_null()).sort("page_id", "table_id")
    contents = read_contents(shelf, set(stored["page_id"]))
    histories = []
    for (page_id, table_id, title), versions in zip(
        stored.select("page_id", "table_id", "page_title").iter_rows(),
        _structs(stored["versions"], lambda *fields: fields),
        strict=True,
    ):
        history = History(table_id, page_id=page_id)
        for column_ids, schema, content_id, revision_id, *validity, section, line in versions:
            table = contents[page_id][content_id].table
            table = place(table, table_id, title, section, line, revision_id)
            history.versions.append(
                Version(table, tuple(column_ids), schema, content_id, revision_id, *validity)
            )
        histories.append(history)
    return histories


def add_markup(shelf: Shelf, versions: Sequence[tuple[History, Version]]) -> None:
    """Give these versions their links and styles, which cost more to read than their cells."""
    wanted = pl.DataFrame(
        [(history.page_id, version.content_id) for history, version in versions],
        schema={"page_id": pl.Int64, "content_id": pl.UInt64},
        orient="row",
    )
    stored = shelf.read(EXTRACTED_TABLES, [*wanted.columns, "row_ids"], set(wanted["page_id"]))
    stored = wanted.join(stored.unique(wanted.columns), on=wanted.columns, maintain_order="left")
    rows = _rows_of(stored, shelf, "markup", lambda lists: _structs(lists, _markup))
    for (_, version), markup in zip(versions, rows, strict=True):
        version.table.markup = markup


def _rows_of(
    tables: pl.DataFrame, shelf: Shelf, column: str, convert: Callable[[pl.Series], list[T]]
) -> list[list[T]]:
    """A column of `table_rows` for each table's rows. Tables that have a row share one object."""
    ids = _flat(tables["row_ids"]).to_frame("row_id")
    rows = shelf.read(TABLE_ROWS, ["row_id", column], set(tables["page_id"]))
    wanted = rows.select("row_id").with_row_index().join(ids, on="row_id", how="semi")
    wanted = wanted.unique("row_id").sort("row_id")
    converted = convert(rows.drop_in_place(column).gather(wanted["index"]))
    places = wanted["row_id"].search_sorted(ids["row_id"])
    return _regrouped(tables["row_ids"], map(converted.__getitem__, places.to_list()))


def _first_sightings(contents: pl.DataFrame) -> pl.DataFrame:
    return contents.sort("timestamp", "revision_id").unique(["page_id", "content_id"], keep="first")


def _markup(links: list[str] | None, *others: Any) -> Markup | None:
    if links is None:
        return None
    return Markup(tuple(links), *others[:6], *map(_items, others[6:]))


def _items(stored: list[dict[str, Any]] | None) -> tuple[Item, ...]:
    return tuple([Item(**item) for item in stored]) if stored else ()


def _texts(lists: pl.Series) -> list[list[str]]:
    """Equal texts become one object. A long list that is renumbered has millions of them."""
    first: dict[str, str] = {}
    texts = []
    for start in range(0, len(lists), ROWS_AT_ONCE):
        some = lists[start : start + ROWS_AT_ONCE]
        flat = _flat(some).to_list()
        texts += _regrouped(some, map(first.setdefault, flat, flat))
    return texts


def _structs(lists: pl.Series, build: Callable[..., T]) -> list[list[T]]:
    """`build(*fields)` for each struct of each list. Going by column spares a dict for each."""
    return _regrouped(lists, starmap(build, _flat(lists).struct.unnest().iter_rows()))


def _flat(lists: pl.Series) -> pl.Series:
    return lists.filter(lists.list.len() > 0).explode()


def _regrouped(lists: pl.Series, flat: Iterable[T]) -> list[list[T]]:
    items, ends = list(flat), lists.list.len().cum_sum().to_list()
    return [items[start:end] for start, end in pairwise([0, *ends])]
