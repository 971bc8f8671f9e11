"""The pages of a dump file as rows of the source datasets, without what is stored already."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import polars as pl

from natkey_dagster.dumps.export import Page
from natkey_dagster.histories.sources import (
    NOTHING_KNOWN,
    Known,
    PageSources,
    ScannedRevision,
    SourcePlace,
)
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.sources import (
    PARAGRAPHS,
    REVISIONS,
    SIGHTINGS,
    TABLE_SOURCES,
    TEMPLATE_SIGHTINGS,
    TEMPLATE_TEXTS,
)
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.templates import template_id
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.parts import fingerprint
from natkey_dagster.templates.pages import canonical_title, is_transcludable

CHARACTERS_PER_PAGE = 400
Record = dict[str, Any]
_REVISION_FIELDS = ("page_id", "has_sources", "layout", *ScannedRevision._fields)
_source_and_heading = attrgetter("source_id", "heading")


class Gathered:
    """What one worker holds until it writes."""

    def __init__(self, stored: FileSet, dialect: Dialect, in_increment: bool) -> None:
        self.size = 0
        """In characters."""
        self._stored, self._dialect, self._in_increment = stored, dialect, in_increment
        self._articles: dict[int, PageSources] = {}
        self._others: list[Record] = []
        self._templates: list[Record] = []

    @property
    def newest(self) -> int | None:
        """The time of the newest revision of an article."""
        times = (page.newest.timestamp for page in self._articles.values() if page.newest)
        return max(times, default=None)

    def add_articles(self, pieces: Sequence[Page]) -> None:
        known = _known(self._stored, pieces)
        for piece in pieces:
            page = self._articles.setdefault(piece.id, PageSources(piece.id))
            self.size += CHARACTERS_PER_PAGE - page.size
            page.scan(piece, self._dialect, known.get(piece.id, NOTHING_KNOWN))
            self.size += page.size
            newest = max(piece.revisions, key=lambda each: (each.timestamp, each.id))
            if newest.text and is_transcludable(newest.text):
                self.add_template(piece._replace(revisions=[newest]))

    def add_other(self, piece: Page) -> None:
        """An article may have been moved there. Nothing that it says is kept."""
        self._others.append(
            {"page_id": piece.id, "timestamp": piece.revisions[-1].timestamp}
            | {"revision_ids": piece.all_ids}
            | {"hidden_ids": [each.id for each in piece.revisions if each.is_hidden]}
            | {"hidden_comment_ids": [each.id for each in piece.revisions if each.comment is None]}
        )
        self.size += CHARACTERS_PER_PAGE

    def add_template(self, piece: Page) -> None:
        revision, title = piece.revisions[-1], canonical_title(piece.namespace, piece.title)
        self._templates.append(
            {"title": title, "article_id": None if piece.namespace else piece.id}
            | {"revision_id": revision.id, "timestamp": revision.timestamp}
            | _text(template_id(title), fingerprint(revision.text or ""), revision.text or "")
        )
        self.size += CHARACTERS_PER_PAGE + len(revision.text or "")

    def frames(self) -> Iterator[tuple[Dataset, pl.DataFrame]]:
        pages = sorted(self._articles.values(), key=lambda page: page.id)
        sightings = [*map(_sighting, pages), *self._others]
        yield SIGHTINGS, SIGHTINGS.frame(sightings).with_columns(in_increment=self._in_increment)
        yield REVISIONS, REVISIONS.frame(chain(*map(_revisions, pages)), _REVISION_FIELDS)
        yield TABLE_SOURCES, _texts(TABLE_SOURCES, {page.id: page.sources for page in pages})
        yield PARAGRAPHS, _texts(PARAGRAPHS, {page.id: page.paragraphs for page in pages})
        if self._templates:
            yield TEMPLATE_SIGHTINGS, TEMPLATE_SIGHTINGS.frame(self._templates)
            texts, on = TEMPLATE_TEXTS.frame(self._templates), ["page_id", "text_id"]
            known = self._stored.read(TEMPLATE_TEXTS, on, texts["page_id"])
            yield TEMPLATE_TEXTS, texts.join(known, on, "anti").unique(on).sort(on)


def _sighting(page: PageSources) -> Record:
    return {
        "page_id": page.id,
        "page_title": page.title,
        "redirect": page.redirect,
        "timestamp": page.newest and page.newest.timestamp,
        "revision_ids": page.revision_ids,
        "hidden_ids": page.hidden_ids,
        "hidden_comment_ids": page.hidden_comment_ids,
    }


def _revisions(page: PageSources) -> Iterator[tuple[Any, ...]]:
    """With the fields in `_REVISION_FIELDS`."""
    places: tuple[SourcePlace, ...] = ()
    layout: list[tuple[int, str]] = []
    layout_id = 0
    for revision in page.revisions:
        if revision.places is not places:
            places = revision.places
            if layout != (layout := [*map(_source_and_heading, places)]):
                layout_id = fingerprint(repr(layout)) if layout else 0
        yield page.id, True, layout_id, *revision


def _texts(dataset: Dataset, by_page: Mapping[int, Mapping[int, str]]) -> pl.DataFrame:
    return dataset.frame(
        _text(page_id, *each) for page_id, texts in by_page.items() for each in texts.items()
    )


def _text(page_id: int, text_id: int, text: str) -> Record:
    return {"page_id": page_id, "text_id": text_id, "characters": len(text), "text": text}


def _known(stored: FileSet, pieces: Sequence[Page]) -> dict[int, Known]:
    """A revision counts as new if format 1 stored it, or if its hidden comment is shown again."""
    known: dict[int, Any] = defaultdict(lambda: Known(set(), set(), set()))
    if stored.parts:
        columns = ["page_id", "timestamp", "revision_id", "checksum"]
        page_ids = {piece.id for piece in pieces}
        hidden = [each.id for piece in pieces for each in piece.revisions if each.comment is None]
        is_whole = pl.col("comment").is_not_null() | pl.col("revision_id").is_in(hidden)
        is_whole &= pl.col("has_sources")
        for row in stored.read(REVISIONS, columns, page_ids, is_whole).iter_rows():
            known[row[0]].revisions.add(row[1:])
        for dataset, name in ((TABLE_SOURCES, "sources"), (PARAGRAPHS, "paragraphs")):
            for page_id, text_id in stored.read(dataset, ["page_id", "text_id"], page_ids).rows():
                getattr(known[page_id], name).add(text_id)
    return dict(known)
