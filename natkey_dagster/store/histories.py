"""Histories as rows of `table_histories` and `table_versions`, and back."""

from collections.abc import Iterator, Mapping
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

HISTORIES = (TABLE_HISTORIES, TABLE_VERSIONS, EXTRACTED_TABLES, TABLE_ROWS)
"""What `read_histories` reads."""

_OF_VERSION = tuple(each.name for each in fields(Version) if each.name != "table")
_OF_TABLE = ("section", "line", "caption", "kind")
_own, _tables_own = attrgetter(*_OF_VERSION), attrgetter(*_OF_TABLE)


def version_rows(history: History, digests: Mapping[int, int]) -> Iterator[dict[str, Any]]:
    """`digests` is by content id."""
    for number, version in enumerate(history.versions, 1):
        yield dict(
            zip(_OF_VERSION + _OF_TABLE, _own(version) + _tables_own(version.table), strict=True),
            page_id=history.page_id,
            table_id=history.id,
            version=number,
            row_count=len(version.table.rows),
            digest=digests[version.content_id],
        )


def read_histories(files: FileSet, stored: pl.DataFrame) -> list[History]:
    """Rows of `table_histories` with their versions, by page and id. Replaced ids are left out."""
    stored = stored.filter(pl.col("replaced_by").is_null())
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
