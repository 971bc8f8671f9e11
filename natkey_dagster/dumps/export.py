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

BATCH_SIZE = 8 << 20
MAX_REVISION_SIZE = 32 << 20
"""Bytes of XML. Wikipedia allows 2 MiB of text, and its largest old revisions have about 10."""
MAX_HEAD_SIZE = 1 << 20
"""Bytes of XML before the first page, or between the start of a page and its first revision."""

_START = 1 << 14
_STEP = 1 << 18
_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|<\?.*?\?>|<!--.*?-->)*+<(!DOCTYPE\s+)?mediawiki[\s>/\[]", re.DOTALL
)
_HEAD_END = re.compile(rb"<page[\s>]|</mediawiki\s*>")
_ROOT_END = re.compile(rb"</mediawiki\s*>")
_PAGE_START = re.compile(rb"<page[\s>]")
_TIMESTAMP_END = re.compile(rb"</timestamp>")
_NOT_SPACE = re.compile(rb"\S")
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

    A batch ends with a page if it can. A longer page is cut after a revision, and each of its
    batches repeats the page's head. The cuts depend on the XML alone, not on its compression.
    """
    with open_measured(path) as (stream, bytes_read):
        cutter = _Cutter(stream, path)
        site = cutter.read_site()
        consumed = 0
        for index, (xml, start) in enumerate(cutter.cut(min(size, MAX_REVISION_SIZE))):
            progress = max(bytes_read() - consumed, 0)
            consumed += progress
            yield Batch(index, site, progress, xml, start)


def read_pages(path: Path, namespaces: Collection[int] | None = ARTICLES) -> Iterator[Page]:
    """The pages of a dump. A long page comes in several parts, one after the other."""
    for batch in read_batches(path):
        yield from batch.pages(namespaces)


class _Cutter:
    def __init__(self, stream: BinaryIO, path: Path) -> None:
        self._stream = stream
        self._buffer = b""
        self._position = Position(str(path))  # of the buffer's first byte
        self._open_head = b""  # of the page in which the buffer starts, if it starts in one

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
        site = _parse_site(self._buffer[: end.start()] + b"</mediawiki>", self._position)
        self._drop(end.start())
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
        parts, missing = [self._buffer], length - len(self._buffer)
        try:
            # In steps, so that an error's position is close to the damage.
            while missing > 0 and (part := self._stream.read(min(missing, _STEP))):
                parts.append(part)
                missing -= len(part)
        except DamagedError as error:
            self._buffer = b"".join(parts)
            cause = str(error).removeprefix(self._position.file).rstrip(".")
            raise self._place(len(self._buffer)).error(f"the file{cause}") from error
        self._buffer = b"".join(parts)
        return missing <= 0

    def _last_end(self, limit: int) -> int:
        """Where to cut: after a page in the second half, else after any revision or page."""
        page, revision = (self._end_of(tag, limit) for tag in (_PAGE_END, _REVISION_END))
        return page if page > limit // 2 else max(page, revision)

    def _end_of(self, tag: bytes, limit: int) -> int:
        start = self._buffer.rfind(tag, 0, limit)
        return start + len(tag) if start >= 0 else 0

    def _take(self, length: int, ending: bytes = b"") -> tuple[bytes, Position]:
        """Make whole page elements of the buffer's first bytes and `ending`."""
        head, start = self._open_head, self._position.before(self._open_head)
        still_open = self._head_at(length)
        taken = memoryview(self._buffer)[:length]
        xml = b"".join((head, taken, ending, _PAGE_END if still_open else b""))
        self._drop(length)
        self._open_head = still_open
        return xml, start

    def _head_at(self, offset: int) -> bytes:
        """The head of the page that is open at this offset in the buffer, if one is."""
        closed = self._end_of(_PAGE_END, offset)
        opened = _PAGE_START.search(self._buffer, closed, offset)
        if opened is None:
            return b"" if closed else self._open_head
        limit = min(offset, opened.start() + MAX_HEAD_SIZE)
        end = self._buffer.find(b"<revision", opened.start(), limit)
        if end < 0:
            raise self._place(opened.start()).error("no revision follows the start of this page")
        return self._buffer[opened.start() : end]

    def _take_oversized(self) -> tuple[bytes, Position]:
        """Keep the id and time of the revision that fills the buffer, and skip the rest of it."""
        known = _TIMESTAMP_END.search(self._buffer, 0, MAX_HEAD_SIZE)
        limit = f"{MAX_REVISION_SIZE >> 20} MiB"
        if known is None:
            raise self._position.error(f"no revision or page ends within {limit}")
        reason = f"the revision is larger than the limit of {limit} of XML"
        taken = self._take(known.end(), f'<text {REJECTED}="{reason}"/></revision>'.encode())
        while (end := self._buffer.find(_REVISION_END)) < 0:
            self._drop(len(self._buffer) - len(_REVISION_END))
            if not self._fill(_STEP) and _REVISION_END not in self._buffer:
                raise self._truncated()
        self._drop(end + len(_REVISION_END))
        return taken

    def _take_rest(self) -> tuple[bytes, Position]:
        end = _ROOT_END.search(self._buffer)
        if end is None:
            raise self._truncated()
        if extra := _NOT_SPACE.search(self._buffer, end.end()):
            raise self._place(extra.start()).error("the file goes on after </mediawiki>")
        return self._open_head + self._buffer[: end.start()], self._position.before(self._open_head)

    def _drop(self, length: int) -> None:
        self._position = self._place(length)
        self._buffer = self._buffer[length:]

    def _place(self, offset: int) -> Position:
        """The position of an offset in the buffer."""
        place = self._position.after(self._buffer, offset)
        first_end = self._buffer.find(_PAGE_END, 0, offset) if self._open_head else -1
        if first_end >= 0 and self._buffer.find(_PAGE_END, first_end + 1, offset) < 0:
            closed = self._open_head + _PAGE_END  # Its title came before the buffer.
            return place._replace(last_page=place.after(closed, len(closed)).last_page)
        return place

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
