"""MediaWiki export XML, streamed in batches.

Reading only decompresses and cuts: text is escaped in export XML, so a search for a closing tag
finds a place to cut. Parsing is left to `Batch.pages`, which can run in another process.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from natkey_dagster.dumps.pages import (
    ARTICLES,
    REJECTED,
    Batch,
    Page,
    Position,
    Revision,
    Site,
    parse_xml,
)
from natkey_dagster.errors import InputError
from natkey_dagster.tables.compression import DamagedError, open_binary, open_measured

__all__ = [
    "Batch",
    "Page",
    "Revision",
    "Site",
    "is_dump",
    "read_batches",
    "read_pages",
    "read_site",
]

BATCH_SIZE = 1 << 20
"""Each pass over a batch is twice as fast if it fits the processor's cache."""
MAX_REVISION_SIZE = 32 << 20
"""Bytes of XML. Wikipedia allows 2 MiB of text, and its largest old revisions have about 10."""
MAX_HEAD_SIZE = 1 << 20
"""Bytes of XML before the first page, or between the start of a page and its first revision."""

_START = 1 << 14
_STEP = 1 << 18
_NO_CONTENT = rb"(?s:\s|<\?.*?\?>|<!--.*?-->)*+"
_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?" + _NO_CONTENT + rb"<(!DOCTYPE\s+)?mediawiki[\s>/\[]")
_HEAD_END = re.compile(rb"<page[\s>]|</mediawiki\s*>")
_ROOT_END = re.compile(rb"</mediawiki\s*>" + _NO_CONTENT)
_PAGE_START = re.compile(rb"<page[\s>]")
_TIMESTAMP_END = re.compile(rb"</timestamp>")
_PAGE_END, _REVISION_END = b"</page>", b"</revision>"


def is_dump(path: Path) -> bool:
    """Whether the file holds export XML, whatever its name."""
    with open_binary(path) as stream:
        return _ROOT.match(stream.read(_START)) is not None


def read_site(path: Path) -> Site:
    with open_binary(path) as stream:
        return _Cutter(stream, path).read_site()


def read_batches(path: Path, size: int = BATCH_SIZE) -> Iterator[Batch]:
    """Cut a dump into batches of about `size` bytes of XML.

    A page may be cut after any revision, and each of its batches repeats the page's head.
    The cuts depend on the XML alone, not on its compression.
    """
    with open_measured(path) as (stream, bytes_read):
        cutter = _Cutter(stream, path)
        site = cutter.read_site()
        consumed = 0
        for xml, start in cutter.cut(min(size, MAX_REVISION_SIZE)):
            progress = max(bytes_read() - consumed, 0)
            consumed += progress
            yield Batch(site, progress, xml, start)


def read_pages(path: Path, namespaces: Collection[int] | None = ARTICLES) -> Iterator[Page]:
    """The pages of a dump. A page may come in several parts, one after the other."""
    for batch in read_batches(path):
        yield from batch.pages(namespaces)


class _Cutter:
    """Its buffer starts between pages. A page that was cut keeps its head there."""

    def __init__(self, stream: BinaryIO, path: Path) -> None:
        self._stream = stream
        self._buffer = bytearray()
        self._position = Position(str(path))  # of the buffer's first byte

    def read_site(self) -> Site:
        self._fill(_START)
        root = _ROOT.match(self._buffer)
        if root is None:
            raise InputError(f"{self._position.file} is not MediaWiki export XML.")
        if root[1]:
            raise self._position.error("export XML has no DOCTYPE, and entities are not expanded")
        while not (end := _HEAD_END.search(self._buffer)):
            if len(self._buffer) > MAX_HEAD_SIZE:
                raise self._position.error(f"no page starts within {MAX_HEAD_SIZE:,} bytes")
            if not self._fill(2 * len(self._buffer)) and not _HEAD_END.search(self._buffer):
                raise self._truncated()
        site = _parse_site(self._first(end.start(), b"</mediawiki>"), self._position)
        self._replace(0, end.start())
        return site

    def cut(self, size: int) -> Iterator[tuple[bytes, Position]]:
        """Each batch's XML, and where in the file it starts."""
        wanted = size
        while self._fill(wanted):
            if end := self._last_end(wanted):
                yield self._take(end)
                wanted = size
            elif wanted < MAX_REVISION_SIZE:
                wanted = min(2 * wanted, MAX_REVISION_SIZE)
            else:
                yield self._take_oversized()
                wanted = size
        yield self._take_rest()

    def _fill(self, length: int) -> bool:
        """Read until the buffer has this length. False if the file ends first."""
        try:
            # In steps, so that an error's position is close to the damage.
            while len(self._buffer) < length and (part := self._stream.read(min(length, _STEP))):
                self._buffer += part
        except DamagedError as error:
            cause = str(error).removeprefix(self._position.file).rstrip(".")
            raise self._place(len(self._buffer)).error(f"the file{cause}") from error
        return len(self._buffer) >= length

    def _last_end(self, limit: int) -> int:
        """Where the last revision or page before the limit ends; 0 if none does."""
        revision = self._end_of(_REVISION_END, 0, limit)
        return self._end_of(_PAGE_END, revision, limit) or revision

    def _end_of(self, tag: bytes, start: int, limit: int) -> int:
        found = self._buffer.rfind(tag, start, limit)
        return found + len(tag) if found >= 0 else 0

    def _take(self, length: int, ending: bytes = b"") -> tuple[bytes, Position]:
        """Make whole page elements of the buffer's first bytes and `ending`."""
        closed = self._end_of(_PAGE_END, 0, length)
        head = self._head_between(closed, length)
        taken = self._first(length, ending + _PAGE_END if head else b""), self._position
        self._replace(closed, length, head)
        return taken

    def _head_between(self, start: int, limit: int) -> bytes:
        """What comes before the revisions of the page that opens there, if one does."""
        opened = _PAGE_START.search(self._buffer, start, limit)
        if opened is None:
            return b""
        start = opened.start()
        end = self._buffer.find(b"<revision", start, min(limit, start + MAX_HEAD_SIZE))
        if end < 0:
            raise self._place(start).error("no revision follows the start of this page")
        return bytes(self._buffer[start:end])

    def _take_oversized(self) -> tuple[bytes, Position]:
        """Keep the id and time of the revision that fills the buffer, and skip the rest of it."""
        known = _TIMESTAMP_END.search(self._buffer, 0, MAX_HEAD_SIZE)
        limit = f"{MAX_REVISION_SIZE >> 20} MiB"
        if known is None:
            raise self._position.error(f"no revision or page ends within {limit}")
        reason = f"the revision is larger than the limit of {limit} of XML"
        head = self._head_between(0, known.end())
        taken = self._take(known.end(), f'<text {REJECTED}="{reason}"/></revision>'.encode())
        while (end := self._buffer.find(_REVISION_END)) < 0:
            self._replace(0, len(self._buffer) - len(_REVISION_END), head)
            if not self._fill(len(self._buffer) + _STEP) and _REVISION_END not in self._buffer:
                raise self._truncated()
        self._replace(0, end + len(_REVISION_END), head)
        return taken

    def _take_rest(self) -> tuple[bytes, Position]:
        end = _ROOT_END.search(self._buffer)
        if end is None:
            raise self._truncated()
        if end.end() < len(self._buffer):
            raise self._place(end.end()).error("the file goes on after </mediawiki>")
        return self._first(end.start()), self._position

    def _first(self, length: int, ending: bytes = b"") -> bytes:
        return b"".join((memoryview(self._buffer)[:length], ending))

    def _replace(self, closed: int, length: int, head: bytes = b"") -> None:
        """Put a page's head for the buffer's first bytes, in which no page ends after `closed`."""
        self._position = self._place(closed).within_page(self._buffer, closed, length).before(head)
        self._buffer[:length] = head

    def _place(self, offset: int) -> Position:
        return self._position.after(self._buffer, offset)

    def _truncated(self) -> InputError:
        return self._place(len(self._buffer)).error("the file is truncated, it ends inside the XML")


def _parse_site(xml: bytes, start: Position) -> Site:
    document = parse_xml(xml, start)
    root = document.child("mediawiki")
    info = root.child("siteinfo")
    try:
        namespaces = {
            int(node.attribute("key").value()): node.child_value()
            for node in info.child("namespaces").children("namespace")
        }
        language = root.attribute("xml:lang").value()
        return Site(info.child_value("dbname"), language, namespaces, info.child_value("base"))
    except ValueError as error:
        raise start.error(f"the siteinfo is malformed ({error})") from error
