"""Tables and histories as stored rows, and back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import starmap
from typing import Any

import polars as pl
import pyarrow as pa

from natkey_dagster.histories.extraction import (
    Content,
    Known,
    Moment,
    PageTables,
    Placement,
    Snapshot,
    fingerprint,
)
from natkey_dagster.histories.history import History, Version
from natkey_dagster.histories.track import place
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.histories import (
    EXTRACTED_TABLES,
    REJECTED,
    REVISIONS,
    SIGHTINGS,
    TABLE_ROWS,
)
from natkey_dagster.store.lake import PageRange
from natkey_dagster.store.shelf import Shelf
from natkey_dagster.tables.table import Markup, Table

Row = tuple[Any, ...]


def extracted(pages: Iterable[PageTables]) -> Iterator[tuple[Dataset, pa.Table]]:
    """What was read of these pages, dataset by dataset."""
    rows: dict[str, list[Row]] = defaultdict(list)
    for page in sorted(pages, key=lambda page: page.id):
        if page.newest:
            rows[SIGHTINGS.name].append((page.id, page.title, *page.newest))
        rows[REJECTED.name] += [(page.id, page.title, *rejection) for rejection in page.rejections]
        layouts = {each: _layout(each) for each in {each.placements for each in page.snapshots}}
        rows[REVISIONS.name] += [
            (page.id, *moment, checksum, layouts[placements], placements)
            for moment, checksum, placements in page.snapshots
        ]
        row_ids = _RowIds()
        rows[EXTRACTED_TABLES.name] += [
            (page.id, content_id, *first_seen, *_content(table, row_ids))
            for content_id, (first_seen, table) in page.contents.items()
        ]
        rows[TABLE_ROWS.name] += [(page.id, row_id, *row) for row, row_id in row_ids.items()]
    for dataset in (SIGHTINGS, REVISIONS, REJECTED, EXTRACTED_TABLES, TABLE_ROWS):
        yield dataset, dataset.table(rows[dataset.name])


def _layout(placements: tuple[Placement, ...]) -> int:
    tables = [(each.content_id, each.section) for each in placements]
    return fingerprint(ascii(tables)) if tables else 0


class _RowIds(dict[Row, int]):
    def __missing__(self, row: Row) -> int:
        cells, markup = row
        self[row] = row_id = fingerprint("\0".join([*cells, *map(_markup_text, markup)]))
        return row_id


@lru_cache(maxsize=1 << 14)
def _markup_text(markup: Markup | None) -> str:
    return ascii(tuple(markup)) if markup else ""


def _content(table: Table, row_ids: _RowIds) -> Row:
    markup = table.markup or [[None] * table.width] * len(table.rows)
    rows = zip(map(tuple, table.rows), map(tuple, markup), strict=True)
    return (
        table.kind,
        table.caption,
        table.header,
        len(table.rows),
        [row_ids[row] for row in rows],
        table.total_rows,
        table.text_before,
        table.text_after,
    )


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


def read_snapshots(shelf: Shelf, page_ids: Collection[int]) -> dict[int, list[Snapshot]]:
    stored = shelf.read(REVISIONS, REVISIONS.schema.names, page_ids).drop("layout")
    placements = _structs(stored["placements"], Placement)
    snapshots = defaultdict(list)
    for (page_id, timestamp, revision_id, checksum), tables in zip(
        stored.drop("placements").iter_rows(), placements, strict=True
    ):
        snapshots[page_id].append(Snapshot(Moment(timestamp, revision_id), checksum, tuple(tables)))
    return snapshots


def read_contents(shelf: Shelf, page_ids: Collection[int]) -> dict[int, dict[int, Content]]:
    """The parsed table texts of each page, by content id."""
    shelf = shelf.of(EXTRACTED_TABLES, TABLE_ROWS)
    with_tables = shelf.read(EXTRACTED_TABLES, ["page_id"], page_ids)["page_id"].to_list()
    pages = PageRange(min(with_tables, default=0), max(with_tables, default=-1))
    return _read_contents(shelf.within(pages), frozenset(with_tables))


@lru_cache(maxsize=1)
def _read_contents(shelf: Shelf, page_ids: frozenset[int]) -> dict[int, dict[int, Content]]:
    """Files never change, so the next stage can have the same objects."""
    rows = shelf.read(TABLE_ROWS, ["row_id", "cells", "markup"], page_ids).unique("row_id")
    row_ids = rows["row_id"].to_list()
    cells = dict(zip(row_ids, rows["cells"].to_list(), strict=True))
    markup = dict(zip(row_ids, _structs(rows["markup"], _markup), strict=True))
    stored = shelf.read(EXTRACTED_TABLES, EXTRACTED_TABLES.schema.names, page_ids)
    contents: dict[int, dict[int, Content]] = defaultdict(dict)
    for record in _first_sightings(stored).iter_rows(named=True):
        table = Table(
            rows=[cells[row_id] for row_id in record["row_ids"]],
            markup=[markup[row_id] for row_id in record["row_ids"]],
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


def _first_sightings(contents: pl.DataFrame) -> pl.DataFrame:
    return contents.sort("timestamp", "revision_id").unique(["page_id", "content_id"], keep="first")


def _markup(links: list[str] | None, *counts: Any) -> Markup | None:
    return None if links is None else Markup(tuple(links), *counts)


def _structs(lists: pl.Series, build: Any) -> list[list[Any]]:
    """`build(*fields)` for each struct of each list. Going by column spares a dict for each."""
    flat = lists.filter(lists.list.len() > 0).explode().struct.unnest()
    built = list(starmap(build, flat.iter_rows()))
    ends = lists.list.len().cum_sum().to_list()
    return [built[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def history_row(
    history: History, title: str, page_is_gone: bool, replaced_by: str | None = None
) -> Row:
    versions = [
        (
            *(each.column_ids, each.schema, each.content_id, each.revision_id, each.valid_from),
            *(each.end_revision_id, each.valid_to, each.table.section, each.table.line),
        )
        for each in history.versions
    ]
    is_current = bool(versions) and history.exists and not page_is_gone
    facts = (history.page_id, history.id, title, is_current, page_is_gone, replaced_by)
    return (*facts, fingerprint(ascii((facts, versions))), versions)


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
