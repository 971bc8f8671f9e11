"""Tables and histories as rows to store."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

import pyarrow as pa

from natkey_dagster.histories.extraction import (
    PageTables,
    Placement,
    fingerprint,
)
from natkey_dagster.histories.history import History
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.histories import (
    EXTRACTED_TABLES,
    REJECTED,
    REVISIONS,
    SIGHTINGS,
    TABLE_ROWS,
)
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
            for moment, checksum, placements, *_ in page.snapshots
        ]
        distinct = _DistinctRows()
        rows[EXTRACTED_TABLES.name] += [
            (page.id, content_id, *first_seen, *_content(table, distinct))
            for content_id, (first_seen, table, _) in page.contents.items()
        ]
        rows[TABLE_ROWS.name] += [(page.id, row_id, *row) for row_id, row in distinct.by_id.items()]
    for dataset in (SIGHTINGS, REVISIONS, REJECTED, EXTRACTED_TABLES, TABLE_ROWS):
        yield dataset, dataset.table(rows[dataset.name])


def _layout(placements: tuple[Placement, ...]) -> int:
    tables = [(each.content_id, each.section) for each in placements]
    return fingerprint(ascii(tables)) if tables else 0


class _DistinctRows:
    """The rows of one page's tables, which mostly share them with earlier versions."""

    def __init__(self) -> None:
        self.by_id: dict[int, tuple[list[str], Sequence[Markup | None]]] = {}
        self._id_of_objects: dict[tuple[int, int], int] = {}

    def ids_of(self, table: Table) -> list[int]:
        markup = table.markup or [_plain(table.width)] * len(table.rows)
        known = self._id_of_objects.get
        return [
            known((id(cells), id(marks))) or self._add(cells, marks)
            for cells, marks in zip(table.rows, markup, strict=True)
        ]

    def _add(self, cells: list[str], marks: Sequence[Markup | None]) -> int:
        row_id = fingerprint("\0".join([*cells, *map(_markup_text, marks)]))
        self._id_of_objects[id(cells), id(marks)], self.by_id[row_id] = row_id, (cells, marks)
        return row_id


@cache
def _plain(width: int) -> list[Markup | None]:
    return [None] * width


@lru_cache(maxsize=1 << 14)
def _markup_text(markup: Markup | None) -> str:
    return ascii(tuple(markup)) if markup else ""


def _content(table: Table, rows: _DistinctRows) -> Row:
    return (
        table.kind,
        table.caption,
        table.header,
        len(table.rows),
        rows.ids_of(table),
        table.total_rows,
        table.text_before,
        table.text_after,
    )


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
