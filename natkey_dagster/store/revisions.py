"""The stored revisions that matter to a page's tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import polars as pl

from natkey_dagster.histories.extraction import Extractor, Made, Snapshot, restored_revisions
from natkey_dagster.histories.sources import Moment, ScannedRevision, SourcePlace
from natkey_dagster.store.catalogue.tables import SNAPSHOTS
from natkey_dagster.store.codec import nested

Source = tuple[int, int]
"""Its page and its id."""
SOURCE = ["page_id", "source_id"]
_ORDER = ["page_id", "timestamp", "revision_id"]


class PageRevisions(NamedTuple):
    turns: list[ScannedRevision]
    """Those whose sources differ from the ones before, in order of time."""
    restores: dict[int, Moment]
    former: dict[int, list[int]]
    """For revisions that format 1 stored too, the tables that it found, which keep their ids."""


def distinct_revisions(stored: pl.DataFrame) -> pl.DataFrame:
    """Of several rows for a revision, one that was read and has its sources and comment counts."""
    lacks = pl.col("checksum").is_null(), ~pl.col("has_sources"), pl.col("comment").is_null()
    ranked = stored.sort(*_ORDER, *lacks)
    return ranked.unique(["page_id", "revision_id"], keep="first", maintain_order=True)


def page_revisions(stored: pl.DataFrame) -> dict[int, PageRevisions]:
    """From rows of `revisions`, for the pages that ever had a source."""
    stored = stored.filter((pl.col("layout") != 0).any().over("page_id"))
    readable = distinct_revisions(stored).drop_nulls("checksum")
    turns = readable.filter(
        pl.col("layout") != pl.col("layout").shift(fill_value=0).over("page_id")
    )
    pages: dict[int, PageRevisions] = defaultdict(lambda: PageRevisions([], {}, {}))
    own = turns.select("page_id", *ScannedRevision._fields[:-1]).iter_rows()
    for (page_id, *facts), places in zip(own, nested(turns["places"], SourcePlace), strict=True):
        pages[page_id].turns.append(ScannedRevision._make([*facts, tuple(places)]))

    repeating = readable.filter(
        pl.col("checksum").is_duplicated().over("page_id").any().over("page_id")
    )
    for page_id, rows in groupby(repeating.select(*_ORDER, "checksum").iter_rows(), itemgetter(0)):
        pages[page_id].restores.update(restored_revisions(row[1:] for row in rows))

    former = stored.filter(~pl.col("has_sources")).join(turns.filter("has_sources"), _ORDER, "semi")
    for page_id, revision_id, places in former.select(
        "page_id", "revision_id", "places"
    ).iter_rows():
        pages[page_id].former[revision_id] = [place["source_id"] for place in places]
    return dict(pages)


def snapshots_of(
    revisions: Mapping[int, PageRevisions],
    made: Mapping[Source, Sequence[Made]],
    extractor: Extractor,
) -> pl.DataFrame:
    """Rows of `snapshots`. A source that was not read stands for one table with its id."""
    by_page: dict[int, _Made] = {page_id: _Made() for page_id in revisions}
    for (page_id, source_id), tables in made.items():
        by_page[page_id][source_id] = tables
    rows = []
    for page_id, (turns, restores, former) in revisions.items():
        shown: list[tuple[int, str]] = []
        for each in extractor.snapshots(turns, by_page[page_id], restores, former):
            if shown != (shown := [(t.content_id, t.section) for t in each.placements]):
                rows.append((page_id, *each.moment, *each[1:]))
    return SNAPSHOTS.frame(rows, ["page_id", *Moment._fields, *Snapshot._fields[1:]])


class _Made(dict[int, Sequence[Made]]):
    def __missing__(self, source_id: int) -> Sequence[Made]:
        return (Made(source_id, 0, True),)
