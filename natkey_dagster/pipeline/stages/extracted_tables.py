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
from natkey_dagster.pipeline.engine.context import TABLE_WEIGHT, Pagewise, StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage, Versions
from natkey_dagster.pipeline.ingest.sites import dialect_of_wiki, dialect_versions
from natkey_dagster.pipeline.readings import NewRows, rejected, with_stored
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
from natkey_dagster.store.revisions import SOURCE, Source, page_revisions, snapshots_of
from natkey_dagster.store.templates import stored_templates
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.parts import fingerprint
from natkey_dagster.templates.pages import is_template

CHARACTERS_PER_ROW = 200
REVISION_WEIGHT = 0.3


@dataclass(frozen=True)
class _Reader:
    version: str
    dialect: Dialect
    templates: FileSet
    changed_templates: pl.Series


def _plan(context: StageContext) -> Pagewise:
    files = context.files
    titles = [
        context.added.stored(WIKI_TEMPLATES, None, is_ends, ["title"]) for is_ends in (False, True)
    ]
    changed = pl.concat(titles)["title"].unique()
    scope = context.changed([PAGE_TITLES, REVISIONS, TABLE_SOURCES, PARAGRAPHS], ["page_id"])
    if len(changed):
        users = files.read(READINGS, ["page_id"], where=_uses(changed))
        scope = pl.concat([scope, users]).unique().sort("page_id")
    version = str((STAGE.code_version, _settings(context.home, context.ledger)))
    reader = _Reader(version, dialect_of_wiki(context.ledger), files.of(WIKI_TEMPLATES), changed)
    return context.per_page(
        partial(_extract, reader), partial(_weigh, files), scope, keeps_failed=True
    )


def _weigh(files: FileSet, scope: pl.DataFrame) -> pl.DataFrame:
    weights = [
        frame.group_by("page_id").agg(weight=weight.sum())
        for dataset, column, weight in (
            (TABLE_SOURCES, "characters", pl.col("characters") / CHARACTERS_PER_ROW + TABLE_WEIGHT),
            (REVISIONS, "layout", (pl.col("layout") != 0) * REVISION_WEIGHT + REVISION_WEIGHT / 10),
        )
        for frame in files.frames(dataset, ["page_id", column], scope["page_id"])
    ]
    return pl.concat(weights or [scope.with_columns(weight=0)])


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
        source: fingerprint(repr((reader.version, titles.get(source[0]), *moment, *place)))
        for source, (moment, place) in first.items()
    }
    kept = _still_right(pages.read(READINGS), stamps, reader.changed_templates)
    made: dict[Source, Any] = dict(
        zip(kept.select(SOURCE).iter_rows(), nested(kept["made"], Made), strict=True)
    )

    extractor = Extractor(reader.dialect, stored_templates(reader.templates))
    wanted = {
        source: seen
        for source, seen in first.items()
        if source not in made and seen.place.before is not None
    }
    rows = NewRows(pages)
    encoder, readings = Encoder(rows.add), []
    for source, found in _read(pages, extractor, wanted, titles):
        made[source] = found.made
        readings.append(_reading(source, stamps[source], found))
        for content_id, table in found.tables:
            encoder.add(source[0], content_id, first[source].moment, table)
    all_readings = pl.concat([kept, READINGS.frame(readings)])

    unread = {source: first[source] for source in first.keys() - made.keys()}
    contents = with_stored(pages, encoder.finish(), rows.stored, kept, unread)
    return {
        EXTRACTED_TABLES: contents,
        TABLE_ROWS: rows.written(contents),
        READINGS: all_readings,
        SNAPSHOTS: snapshots_of(revisions, made, extractor),
        REJECTED: rejected(pages, stored, first, all_readings, unread, contents),
    }


def _still_right(
    readings: pl.DataFrame, stamps: Mapping[Source, int], changed_templates: pl.Series
) -> pl.DataFrame:
    stored = readings.select(*SOURCE, "stamp").iter_rows()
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
        for page_id, source_id, text in texts.iter_rows(buffer_size=32):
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


def _settings(home: Home, ledger: Ledger) -> Versions:
    """Without any templates, a reading does not note which ones it would use."""
    files = ledger.files
    titles = (title for each in files.frames(WIKI_TEMPLATES, ["title"]) for title in each["title"])
    held = files.count(WIKI_TEMPLATES) > 0, any(map(is_template, titles))
    return dialect_versions(ledger) | {"has templates": str(held)}


STAGE = Stage(
    "extracted_tables",
    "Reading tables",
    _plan,
    inputs=(REVISIONS, TABLE_SOURCES, PARAGRAPHS, PAGE_TITLES, WIKI_TEMPLATES),
    outputs=(EXTRACTED_TABLES, TABLE_ROWS, READINGS, SNAPSHOTS, REJECTED),
    code=(
        "tables",
        "templates",
        "histories/extraction",
        "store/contents",
        "store/revisions",
        "pipeline/readings",
    ),
    settings=_settings,
    is_structural=True,
)
