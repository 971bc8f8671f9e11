"""A page's stored sources, read as tables.

A source is read again when the reader, one of its templates or its page's title has changed, and
then all of the page's sources are read alike, so that no change of reader looks like an edit.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl

from natkey_dagster.histories.extraction import (
    Appearance,
    Extraction,
    Extractor,
    Made,
    first_appearances,
)
from natkey_dagster.pipeline.engine.context import TABLE_WEIGHT, StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage, Task, Versions
from natkey_dagster.pipeline.ingest.sites import dialect_of_wiki, dialect_versions
from natkey_dagster.store.catalogue.pages import PAGE_TITLES, WIKI_TEMPLATES
from natkey_dagster.store.catalogue.sources import PARAGRAPHS, REVISIONS, TABLE_SOURCES
from natkey_dagster.store.catalogue.tables import (
    EXTRACTED_TABLES,
    READINGS,
    REJECTED,
    SNAPSHOTS,
    TABLE_ROWS,
)
from natkey_dagster.store.codec import nested
from natkey_dagster.store.contents import Encoder
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.revisions import PageRevisions, distinct_revisions, page_revisions
from natkey_dagster.store.templates import stored_templates
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.parts import fingerprint

CHARACTERS_PER_ROW = 300
REVISION_WEIGHT = 0.3
NO_WIKITEXT = "its wikitext is not stored: run its dump again"

Source = tuple[int, int]
"""Its page and its id."""
_SOURCE = ["page_id", "source_id"]


@dataclass(frozen=True)
class _Reader:
    version: str
    dialect: Dialect
    templates: FileSet
    changed_templates: pl.Series


def _plan(context: StageContext) -> Iterator[Task]:
    files = context.files
    titles = [
        context.added.stored(WIKI_TEMPLATES, None, is_ends, ["title"]) for is_ends in (False, True)
    ]
    changed = pl.concat(titles)["title"].unique()
    scope = context.changed([PAGE_TITLES, REVISIONS, TABLE_SOURCES, PARAGRAPHS], ["page_id"])
    if len(changed):
        users = files.read(READINGS, ["page_id"], where=_uses(changed))
        scope = pl.concat([scope, users]).unique().sort("page_id")
    weights = [
        frame.group_by("page_id").agg(weight=weight.sum())
        for dataset, column, weight in (
            (TABLE_SOURCES, "characters", pl.col("characters") / CHARACTERS_PER_ROW + TABLE_WEIGHT),
            (REVISIONS, "layout", (pl.col("layout") != 0) * REVISION_WEIGHT + REVISION_WEIGHT / 10),
        )
        for frame in files.frames(dataset, ["page_id", column], scope["page_id"])
    ]
    version = str((STAGE.code_version, _settings(context.home, context.ledger)))
    reader = _Reader(version, dialect_of_wiki(context.ledger), files.of(WIKI_TEMPLATES), changed)
    weighed = pl.concat(weights or [scope.with_columns(weight=0)])
    return context.per_page(partial(_extract, reader), scope, weighed, keeps_failed=True)


def _uses(titles: pl.Series) -> pl.Expr:
    return pl.col("templates").list.eval(pl.element().is_in(titles.implode())).list.any()


def _extract(reader: _Reader, pages: PageSlice) -> Results:
    stored = pages.read(REVISIONS)
    revisions = page_revisions(stored)
    titles = dict(pages.read(PAGE_TITLES, ["page_id", "page_title"]).iter_rows())
    first = {
        (page_id, source_id): seen
        for page_id, page in revisions.items()
        for source_id, seen in first_appearances(page.turns).items()
    }
    stamps = {
        source: fingerprint(repr((reader.version, titles.get(source[0]), seen)))
        for source, seen in first.items()
    }
    kept = _still_right(pages.read(READINGS), stamps, reader.changed_templates)
    made: dict[Source, Any] = dict(
        zip(kept.select(_SOURCE).iter_rows(), nested(kept["made"], Made), strict=True)
    )

    extractor = Extractor(reader.dialect, stored_templates(reader.templates))
    wanted = {
        source: seen
        for source, seen in first.items()
        if source not in made and seen.place.before is not None
    }
    encoder, readings = Encoder(), []
    for source, found in _read(pages, extractor, wanted, titles):
        made[source] = found.made
        readings.append(_reading(source, stamps[source], found))
        for content_id, table in found.tables:
            encoder.add(source[0], content_id, first[source].moment, table)
    all_readings = pl.concat([kept, READINGS.frame(readings)])

    unread = {source: first[source] for source in first.keys() - made.keys()}
    made |= {source: (Made(source[1], 0, True),) for source in unread}
    contents, rows = _with_stored(pages, *encoder.frames(), kept, unread)
    return {
        EXTRACTED_TABLES: contents,
        TABLE_ROWS: rows,
        READINGS: all_readings,
        SNAPSHOTS: SNAPSHOTS.frame(_snapshots(extractor, revisions, made)),
        REJECTED: _rejected(pages, stored, first, all_readings, unread, contents),
    }


def _still_right(
    readings: pl.DataFrame, stamps: Mapping[Source, int], changed_templates: pl.Series
) -> pl.DataFrame:
    stored = readings.select(*_SOURCE, "stamp").iter_rows()
    is_same = [stamps.get((page_id, source_id)) == stamp for page_id, source_id, stamp in stored]
    return readings.filter(pl.Series(is_same, dtype=pl.Boolean) & ~_uses(changed_templates))


def _read(
    pages: PageSlice,
    extractor: Extractor,
    wanted: dict[Source, Appearance],
    titles: Mapping[int, str],
) -> Iterator[tuple[Source, Extraction]]:
    """A few files at a time, since one page may have gigabytes of sources."""
    page_ids, columns = {page_id for page_id, _ in wanted}, ["text_id", "text"]
    around = {each for _, place in wanted.values() for each in (place.before, place.after)}
    paragraphs = dict(pages.files.read(PARAGRAPHS, columns, page_ids, _among(around)).iter_rows())
    is_wanted = _among({source_id for _, source_id in wanted})
    for texts in pages.files.frames(TABLE_SOURCES, ["page_id", *columns], page_ids, is_wanted):
        for page_id, source_id, text in texts.iter_rows():
            if seen := wanted.pop((page_id, source_id), None):
                title = titles.get(page_id, "")
                yield (page_id, source_id), extractor.extract(text, seen, title, paragraphs)


def _among(text_ids: set[Any]) -> pl.Expr:
    return pl.col("text_id").is_in(pl.Series(list(text_ids), dtype=pl.UInt64).implode())


def _reading(source: Source, stamp: int, found: Extraction) -> dict[str, Any]:
    return {
        "page_id": source[0],
        "source_id": source[1],
        "stamp": stamp,
        "made": found.made,
        "rejected": found.rejected,
        "templates": sorted(found.reading.templates),
        "fallbacks": [(*call, count) for call, count in sorted(found.reading.fallbacks.items())],
    }


def _appearances(first: Mapping[Source, Appearance]) -> pl.DataFrame:
    return pl.DataFrame(
        [(*source, *moment, place.line) for source, (moment, place) in first.items()],
        {
            "page_id": pl.Int64,
            "source_id": pl.UInt64,
            "timestamp": pl.Int64,
            "revision_id": pl.Int64,
            "line": pl.Int32,
        },
        orient="row",
    )


def _with_stored(
    pages: PageSlice,
    contents: pl.DataFrame,
    rows: pl.DataFrame,
    kept: pl.DataFrame,
    unread: Mapping[Source, Appearance],
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """New tables and rows, with the stored ones that stay: also those that have no wikitext."""
    if kept.is_empty() and not unread:
        return contents, rows
    stored, on = pages.read(EXTRACTED_TABLES), ["page_id", "content_id"]
    of_kept = kept.select("page_id", "made").explode("made").unnest("made")
    of_unread = _appearances(unread).select("page_id", content_id="source_id", first="revision_id")
    is_same = pl.col("first") == pl.col("revision_id")
    # The paragraphs are those of the first revision, which may have been erased since.
    without_text = stored.join(of_unread, on).with_columns(
        pl.when(is_same).then(pl.col("text_before", "text_after")).otherwise(pl.lit("")),
        digest=pl.when(is_same).then("digest").otherwise(pl.col("digest") ^ 1),
        revision_id="first",
    )
    staying = pl.concat([stored.join(of_kept, on, "semi"), without_text.drop("first")])
    used = staying.select("page_id", row_id="row_ids").explode("row_id")
    old_rows = pages.read(TABLE_ROWS).join(used, used.columns, "semi")
    whole = used.join(old_rows, used.columns, "anti").drop_nulls()
    if len(whole):  # Only after a file of cells without wikitext was lost.
        lost = pl.col("row_ids").list.eval(pl.element().is_in(whole["row_id"].implode()))
        staying = staying.filter(~lost.list.any())
    all_rows = pl.concat([old_rows, rows]).unique(TABLE_ROWS.key, maintain_order=True)
    return pl.concat([staying, contents]), all_rows


def _snapshots(
    extractor: Extractor, revisions: Mapping[int, PageRevisions], made: Mapping[Source, Any]
) -> Iterator[dict[str, Any]]:
    by_page: dict[int, dict[int, Any]] = {page_id: {} for page_id in revisions}
    for (page_id, source_id), tables in made.items():
        by_page[page_id][source_id] = tables
    for page_id, (turns, restores, former) in revisions.items():
        shown: list[tuple[int, str]] = []
        for snapshot in extractor.snapshots(turns, by_page[page_id], restores, former):
            if shown != (
                shown := [(each.content_id, each.section) for each in snapshot.placements]
            ):
                yield {"page_id": page_id, **snapshot.moment._asdict(), **snapshot._asdict()}


def _rejected(
    pages: PageSlice,
    revisions: pl.DataFrame,
    first: Mapping[Source, Appearance],
    readings: pl.DataFrame,
    unread: Mapping[Source, Appearance],
    contents: pl.DataFrame,
) -> pl.DataFrame:
    found = [REJECTED.frame()]
    if revisions["rejected"].is_not_null().any():
        whole = distinct_revisions(revisions).drop_nulls("rejected")
        found.append(whole.with_columns(line=None, reason="rejected"))
    if readings["rejected"].is_not_null().any():
        tables = readings.drop_nulls("rejected").join(_appearances(first), _SOURCE)
        found.append(tables.with_columns(reason="rejected"))
    if unread:
        held = contents.select("page_id", source_id="content_id")
        found.append(
            _appearances(unread)
            .join(held, _SOURCE, "anti")
            .join(pages.read(REJECTED), ["page_id", "revision_id", "line"], "left")
            .with_columns(pl.col("reason").fill_null(NO_WIKITEXT))
        )
    return pl.concat(map(REJECTED.typed, found)).unique().sort(REJECTED.key)


def _settings(home: Home, ledger: Ledger) -> Versions:
    """Without any templates, a reading does not note which ones it would use."""
    return dialect_versions(ledger) | {"has templates": str(ledger.files.count(WIKI_TEMPLATES) > 0)}


STAGE = Stage(
    "extracted_tables",
    "Reading tables",
    _plan,
    inputs=(REVISIONS, TABLE_SOURCES, PARAGRAPHS, PAGE_TITLES, WIKI_TEMPLATES),
    outputs=(EXTRACTED_TABLES, TABLE_ROWS, READINGS, SNAPSHOTS, REJECTED),
    code=("tables", "templates", "histories/extraction", "store/contents", "store/revisions"),
    settings=_settings,
    is_structural=True,
)
