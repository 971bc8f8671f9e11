"""The tables in a page's revisions, with each distinct table text parsed once."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from natkey_dagster.dumps.export import Revision
from natkey_dagster.errors import LimitError
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.parse import parse_table
from natkey_dagster.tables.wikitext.parts import fingerprint
from natkey_dagster.tables.wikitext.scan import Scanner, Span, neighbours, scanner_of


class Moment(NamedTuple):
    """A revision's place in its page's history. Imports make ids alone unfit to sort by."""

    timestamp: int
    revision_id: int


class Placement(NamedTuple):
    """Where a table text stands in one revision."""

    content_id: int
    line: int
    section: str


class Snapshot(NamedTuple):
    """The tables of one revision, in page order."""

    moment: Moment
    checksum: int | None
    """Of the revision's text. None if that is hidden or rejected, which is not a blanked page."""
    placements: tuple[Placement, ...] = ()
    comment: str | None = ""
    restores: Moment | None = None


class Content(NamedTuple):
    """A parsed table text, with the paragraphs around it where it first appeared."""

    first_seen: Moment
    table: Table
    reader: int = 1


class Rejection(NamedTuple):
    revision_id: int
    line: int | None
    reason: str


class Known(NamedTuple):
    """What is already stored of a page, and so is not read again."""

    revisions: Collection[tuple[int, int, int | None]] = frozenset()
    """(timestamp, revision id, checksum)"""
    contents: Mapping[int, Moment] = {}


NOTHING_KNOWN = Known()


@dataclass(slots=True)
class PageTables:
    """What has been read of one page. Its revisions may come in any order and in pieces."""

    id: int
    wants_paragraphs: bool = True
    title: str = ""
    newest: Moment | None = None
    snapshots: list[Snapshot] = field(default_factory=list)
    contents: dict[int, Content] = field(default_factory=dict)
    rejections: list[Rejection] = field(default_factory=list)
    size: int = 0
    """Rows and revisions held, as a measure of memory."""
    _rejected_contents: set[int] = field(default_factory=set)

    def read(
        self,
        title: str,
        revisions: Iterable[Revision],
        dialect: Dialect,
        known: Known = NOTHING_KNOWN,
    ) -> None:
        self.title = self.title or title
        ordered = sorted(revisions, key=attrgetter("timestamp", "id"))
        scanner = scanner_of(dialect)
        is_history = len(ordered) > 1 or self.newest is not None
        placed: list[Span] = []
        placements: tuple[Placement, ...] = ()
        for revision in ordered:
            moment = Moment(revision.timestamp, revision.id)
            if self.newest is None or moment >= self.newest:
                self.newest, self.title = moment, title
            if known.revisions and (*moment, _checksum(revision)) in known.revisions:
                continue
            checksum, spans, reason = _scanned(revision, scanner, is_history)
            if reason:
                self.rejections.append(Rejection(revision.id, None, reason))
            if spans != placed:
                for span in spans:
                    if self._is_first(span.fingerprint, moment, known):
                        self._parse(span, revision.text or "", moment, dialect)
                placed = spans
                placements = tuple([Placement(s.fingerprint, s.line, s.section) for s in spans])
            self.snapshots.append(Snapshot(moment, checksum, placements))
            self.size += 1

    def _is_first(self, content_id: int, moment: Moment, known: Known) -> bool:
        """Whether this is the earliest that the table text has been seen."""
        held = self.contents.get(content_id)
        first_seen = held.first_seen if held else known.contents.get(content_id)
        return first_seen is None or moment < first_seen

    def _parse(self, span: Span, text: str, moment: Moment, dialect: Dialect) -> None:
        if span.fingerprint in self._rejected_contents:
            return
        try:
            table = parse_table(span.source, dialect)
        except LimitError as error:
            self._rejected_contents.add(span.fingerprint)
            self.rejections.append(Rejection(moment.revision_id, span.line, str(error)))
            return
        if self.wants_paragraphs and table.kind == "data":
            table.text_before, table.text_after = neighbours(text, span, dialect)
        self.contents[span.fingerprint] = Content(moment, table)
        self.size += len(table.rows)


def _checksum(revision: Revision) -> int | None:
    return None if revision.text is None else fingerprint(revision.text)


def _scanned(
    revision: Revision, scanner: Scanner, is_history: bool
) -> tuple[int | None, list[Span], str]:
    """The revision's checksum and tables, or why it is set aside."""
    if revision.text is None:
        return None, [], revision.rejected
    try:
        checksum, spans = scanner.scan(revision.text, is_history)
    except LimitError as error:
        return None, [], str(error)
    return checksum, spans, ""
