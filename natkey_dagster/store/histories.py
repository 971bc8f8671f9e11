"""Histories as rows of `table_histories` and `table_versions`, and back."""

from collections.abc import Mapping
from dataclasses import fields
from operator import attrgetter
from typing import Any

import polars as pl

from natkey_dagster.histories.history import History, Version
from natkey_dagster.histories.track import place
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES, TABLE_VERSIONS
from natkey_dagster.store.catalogue.tables import EXTRACTED_TABLES, TABLE_ROWS
from natkey_dagster.store.contents import read_tables
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.recent import Recent
from natkey_dagster.tables.wikitext.parts import fingerprint

HISTORIES = (TABLE_HISTORIES, TABLE_VERSIONS, EXTRACTED_TABLES, TABLE_ROWS)
"""What `read_histories` reads."""

_OF_VERSION = tuple(each.name for each in fields(Version) if each.name != "table")
_OF_TABLE = ("section", "line", "caption", "kind")
_VERSION_ROW = (*_OF_VERSION, *_OF_TABLE, "page_id", "table_id", "version", "row_count", "digest")
"""A history's digest depends on this order."""
_values_of = attrgetter(*_OF_VERSION, *(f"table.{name}" for name in _OF_TABLE))

_RECENT: Recent[tuple[str, str, int], History] = Recent(0)
"""The histories that were encoded last, by id, page title and digest."""


class Encoder:
    """Gathers histories, and keeps them for the next stages."""

    def __init__(self) -> None:
        self._versions: list[tuple[Any, ...]] = []
        _RECENT.clear()

    def add(self, history: History, page_title: str, digests: Mapping[int, int]) -> int:
        """Gives the history's digest. `digests` are those of the contents, by their ids."""
        ids = history.page_id, history.id
        rows = [
            (*_values_of(each), *ids, number, len(each.table.rows), digests[each.content_id])
            for number, each in enumerate(history.versions, 1)
        ]
        self._versions += rows
        digest = fingerprint(repr(rows))
        _RECENT[history.id, page_title, digest] = history
        return digest

    def versions(self) -> pl.DataFrame:
        return TABLE_VERSIONS.frame(self._versions, _VERSION_ROW)


def read_histories(files: FileSet, stored: pl.DataFrame) -> list[History]:
    """Rows of `table_histories` with their versions, by page and id. Replaced ids are left out."""
    stored = stored.filter(pl.col("replaced_by").is_null()).sort("page_id", "table_id")
    keys = stored.select("table_id", "page_title", "digest").rows()
    recent = list(filter(None, map(_RECENT.get, keys)))
    return recent if len(recent) == len(keys) else _decoded(files, stored)


def _decoded(files: FileSet, stored: pl.DataFrame) -> list[History]:
    versions = (
        files.read(TABLE_VERSIONS, page_ids=stored["page_id"].unique())
        .join(stored.select("table_id", "page_title"), on="table_id")
        .sort("page_id", "table_id", "version")
    )
    tables = read_tables(files, versions)
    places = versions.select(
        "page_id", "table_id", "page_title", "section", "line", "revision_id", "digest"
    )
    histories: list[History] = []
    for (page_id, table_id, *where, digest), *own in zip(
        places.iter_rows(), *(_values(versions[name]) for name in _OF_VERSION), strict=True
    ):
        if not histories or histories[-1].id != table_id:
            histories.append(History(table_id, page_id=page_id))
        histories[-1].versions.append(Version(place(tables[digest], table_id, *where), *own))
    return histories


def _values(column: pl.Series) -> list[Any]:
    return list(map(tuple, column.to_list())) if column.dtype == pl.List else column.to_list()
