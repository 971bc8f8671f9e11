"""Ids that were published for a page's tables, and the histories that hold those tables now.

An id names a table's first revision, so it changes if an earlier one arrives or that one is erased.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import polars as pl

from natkey_dagster.histories.matching import PageHistories
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES, TABLE_VERSIONS
from natkey_dagster.store.fileset import FileSet


class FormerId(NamedTuple):
    table_id: str
    created: int
    replaced_by: str | None
    contents: Collection[int]
    """Those of its versions, if its page has lost revisions since."""


def former_ids(
    files: FileSet, page_ids: pl.Series, erased: Collection[int]
) -> dict[int, dict[str, FormerId]]:
    """By page and id."""
    contents = defaultdict(list)
    for table_id, content_id in files.read(
        TABLE_VERSIONS, ["table_id", "content_id"], erased
    ).rows():
        contents[table_id].append(content_id)
    found: dict[int, dict[str, FormerId]] = defaultdict(dict)
    stored = files.read(
        TABLE_HISTORIES, ["page_id", "table_id", "created", "replaced_by"], page_ids
    )
    for page_id, table_id, created, replaced_by in stored.iter_rows():
        found[page_id][table_id] = FormerId(table_id, created, replaced_by, contents[table_id])
    return found


def successors(
    page: PageHistories, former: Mapping[str, FormerId]
) -> Iterator[tuple[FormerId, str]]:
    """Each id that is no longer in use, with the one to use. That of an erased table has none."""
    current = {history.id for history in page.histories}

    def successor(table_id: str) -> str | None:
        if table_id in current or (old := former.get(table_id)) is None:
            return table_id if table_id in current else None
        if old.replaced_by:
            return successor(old.replaced_by)
        if old.contents:
            holders = {v.content_id: each.id for each in page.histories for v in each.versions}
            return next(filter(None, map(holders.get, old.contents)), None)
        history = page.resolve(table_id, old.created)
        return history.id if history else None

    for table_id in sorted(former.keys() - current):
        if found := successor(table_id):
            yield former[table_id], found
