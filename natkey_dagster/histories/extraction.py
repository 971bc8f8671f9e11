"""The tables in a page's revisions, with each distinct table text parsed once."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from natkey_dagster.dumps.export import Revision
from natkey_dagster.errors import LimitError
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.parse import parse_table
from natkey_dagster.tables.wikitext.scan import Span, neighbours, scan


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


class Content(NamedTuple):
    """A parsed table text, with the paragraphs around it where it first appeared."""

    first_seen: Moment
    table: Table


class Rejection(NamedTuple):
    revision_id: int
    line: int | None
    reason: str


class Known(NamedTuple):
    """What is already stored of a page, and so is not read again."""

    revisions: Container[tuple[int, int, int | None]] = frozenset()
    """(timestamp, revision id, checksum)"""
    contents: Mapping[int, Moment] = {}


NOTHING_KNOWN = Known()


def fingerprint(text: str) -> int:
    """UTF-16 is the quickest encoding to reach from how Python holds most wikis' text."""
    return xxh3_64_intdigest(text.encode("utf-16-le", "surrogatepass"))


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
        for revision in sorted(revisions, key=lambda each: (each.timestamp, each.id)):
            moment = Moment(revision.timestamp, revision.id)
            if self.newest is None or moment >= self.newest:
                self.newest, self.title = moment, title
            checksum = None if revision.text is None else fingerprint(revision.text)
            if (*moment, checksum) not in known.revisions:
                self.snapshots.append(self._snapshot(revision, moment, checksum, dialect, known))
                self.size += 1

    def _snapshot(
        self,
        revision: Revision,
        moment: Moment,
        checksum: int | None,
        dialect: Dialect,
        known: Known,
    ) -> Snapshot:
        if revision.text is None:
            if revision.rejected:
                self.rejections.append(Rejection(revision.id, None, revision.rejected))
            return Snapshot(moment, None)
        try:
            spans = scan(revision.text, dialect)
        except LimitError as error:
            self.rejections.append(Rejection(revision.id, None, str(error)))
            return Snapshot(moment, None)
        placements = []
        for span in spans:
            content_id = fingerprint(span.source)
            held = self.contents.get(content_id)
            first_seen = held.first_seen if held else known.contents.get(content_id)
            if first_seen is None or moment < first_seen:
                self._parse(content_id, span, revision.text, moment, dialect)
            placements.append(Placement(content_id, span.line, span.section))
        return Snapshot(moment, checksum, tuple(placements))

    def _parse(
        self, content_id: int, span: Span, text: str, moment: Moment, dialect: Dialect
    ) -> None:
        if content_id in self._rejected_contents:
            return
        try:
            table = parse_table(span.source, dialect)
        except LimitError as error:
            self._rejected_contents.add(content_id)
            self.rejections.append(Rejection(moment.revision_id, span.line, str(error)))
            return
        if self.wants_paragraphs and table.kind == "data":
            table.text_before, table.text_after = neighbours(text, span, dialect)
        self.contents[content_id] = Content(moment, table)
        self.size += len(table.rows)
