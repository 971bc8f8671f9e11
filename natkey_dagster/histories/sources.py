"""What is kept of a page's revisions: the wikitext that can make tables, and where it stands.

Everything else is derived from this, so a better reader or a newer template needs no dump.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from natkey_dagster.dumps.export import Page, Revision
from natkey_dagster.errors import LimitError
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.parts import Span, fingerprint
from natkey_dagster.tables.wikitext.scan import Scanner, scanner_of

CHARACTERS_PER_REVISION = 400
"""What a revision weighs in memory, beside its sources."""


class Moment(NamedTuple):
    """A revision's place in its page's history. Imports make ids alone unfit to sort by."""

    timestamp: int
    revision_id: int


class SourcePlace(NamedTuple):
    """Where a source stands in one revision."""

    source_id: int
    line: int
    heading: str
    before: int | None
    """The id of the paragraph before it; 0 for none. None in a revision stored by format 1."""
    after: int | None


class ScannedRevision(NamedTuple):
    timestamp: int
    revision_id: int
    checksum: int | None
    """Of the whole text. None if the revision is rejected."""
    comment: str | None
    rejected: str | None
    places: tuple[SourcePlace, ...]

    @property
    def moment(self) -> Moment:
        return Moment(self.timestamp, self.revision_id)


class Known(NamedTuple):
    """What is already stored of a page, and so is not kept again."""

    revisions: Collection[tuple[int, int, int | None]] = frozenset()
    """(timestamp, revision id, checksum)"""
    sources: Collection[int] = frozenset()
    paragraphs: Collection[int] = frozenset()


NOTHING_KNOWN = Known()


@dataclass(slots=True)
class PageSources:
    """What has been scanned of one page. Its revisions may come in any order and in pieces."""

    id: int
    title: str = ""
    redirect: str | None = None
    newest: Moment | None = None
    revisions: list[ScannedRevision] = field(default_factory=list)
    sources: dict[int, str] = field(default_factory=dict)
    paragraphs: dict[int, str] = field(default_factory=dict)
    revision_ids: list[int] = field(default_factory=list)
    """All that the dump lists and does not hide, known ones too."""
    hidden_ids: list[int] = field(default_factory=list)
    hidden_comment_ids: list[int] = field(default_factory=list)
    size: int = 0
    """Characters held, as a measure of memory."""
    _paragraph_ids: dict[str, int] = field(default_factory=lambda: {"": 0})

    def scan(self, piece: Page, dialect: Dialect, known: Known = NOTHING_KNOWN) -> None:
        ordered = sorted(piece.revisions, key=attrgetter("timestamp", "id"))
        is_history = len(ordered) > 1 or self.newest is not None
        newest = Moment(ordered[-1].timestamp, ordered[-1].id)
        if self.newest is None or newest >= self.newest:
            self.newest, self.title, self.redirect = newest, piece.title, piece.redirect
        self.revision_ids += [each.id for each in ordered if not each.is_hidden]
        self.hidden_ids += [each.id for each in ordered if each.is_hidden]
        self.hidden_comment_ids += [each.id for each in ordered if each.comment is None]

        scanner = scanner_of(dialect)
        placed: list[Span] = []
        places: tuple[SourcePlace, ...] = ()
        for revision in _unknown(ordered, known):
            checksum, spans, reason = _scanned(revision, scanner, is_history)
            if spans != placed:
                placed, places = spans, tuple([self._keep(span, known) for span in spans])
            self.revisions.append(
                ScannedRevision(
                    revision.timestamp, revision.id, checksum, revision.comment, reason, places
                )
            )
        self.size += CHARACTERS_PER_REVISION * len(ordered)

    def _keep(self, span: Span, known: Known) -> SourcePlace:
        source, source_id, line, heading, before, after = span
        if source_id not in self.sources and source_id not in known.sources:
            self.sources[source_id] = source
            self.size += len(source)
        ids = self._paragraph_ids
        if before not in ids or after not in ids:
            self._keep_paragraphs({before, after} - ids.keys(), known)
        return tuple.__new__(SourcePlace, (source_id, line, heading, ids[before], ids[after]))

    def _keep_paragraphs(self, texts: Iterable[str], known: Known) -> None:
        for text in sorted(texts):
            paragraph_id = self._paragraph_ids[text] = fingerprint(text)
            self.size += len(text)
            if paragraph_id not in known.paragraphs:
                self.paragraphs[paragraph_id] = text


def _unknown(revisions: list[Revision], known: Known) -> list[Revision]:
    """Those to scan. Text that is hidden or unloadable is not a blanked page, and is left out."""
    return [
        each
        for each in revisions
        if each.rejected
        or (
            each.text is not None
            and not (
                known.revisions
                and (each.timestamp, each.id, fingerprint(each.text)) in known.revisions
            )
        )
    ]


def _scanned(
    revision: Revision, scanner: Scanner, is_history: bool
) -> tuple[int | None, list[Span], str | None]:
    """The revision's checksum and sources, or why it is set aside."""
    if revision.text is None:
        return None, [], revision.rejected
    try:
        checksum, spans = scanner.scan(revision.text, is_history)
    except LimitError as error:
        return None, [], str(error)
    return checksum, spans, None
