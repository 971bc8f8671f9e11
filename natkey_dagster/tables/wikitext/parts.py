"""Cut a page into parts whose tables are the same whatever other parts stand around them."""

import re
from codecs import utf_16_le_encode
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from natkey_dagster.tables.limits import MAX_NESTING, MAX_PAGE_CHARACTERS, check_limit
from natkey_dagster.tables.wikitext.extents import Pairing, pair
from natkey_dagster.tables.wikitext.marks import Marks
from natkey_dagster.tables.wikitext.runs import Runs
from natkey_dagster.tables.wikitext.surroundings import last_heading

_PROSE_LENGTH = 2500
"""Characters in a part without tables. Short parts are quick to scan, and few quick to compare."""
_SERIALS = count()
_BLANK = re.compile(r"\s*+")


class Found(NamedTuple):
    """A table, with its place counted from the start of its part."""

    source: str
    fingerprint: int
    start: int
    lines_above: int
    heading: str
    """The wikitext of the part's last heading above the table, or ''."""
    is_run: bool
    """Whether it is a run of calls, which may make any number of tables."""


Extent = tuple[int, int, bool]
"""Where a table or a run starts and ends, and whether it is a run."""


class Part:
    """A run of whole lines. Few have a table below them, so what that needs is found on demand."""

    def __init__(self, text: str, masked: str, extents: list[Extent]) -> None:
        self.text = text
        self.encoded = _encode(text)
        self.tables: list[Found] = []
        self.serial = next(_SERIALS)
        self.paragraphs: list[tuple[str, str]] = []
        """Those around each table, while the part stands amid the parts with these serials."""
        self.amid: list[int] = []
        self._masked = masked
        lines, heading, previous = 0, "", 0
        self._extents = extents
        for start, end, is_run in extents:
            lines += text.count("\n", previous, start)
            heading = text[last_heading(masked, previous, start)] or heading
            source, previous = text[start:end], start
            self.tables.append(Found(source, fingerprint(source), start, lines, heading, is_run))

    @property
    def may_end_in_run(self) -> bool:
        return _may_end_in_run(self._masked, self._extents)

    @cached_property
    def lines(self) -> int:
        return self.text.count("\n")

    @cached_property
    def is_blank(self) -> bool:
        return not self.text.replace(":", "").strip()

    @cached_property
    def last_heading(self) -> str:
        return self.text[last_heading(self._masked, 0, len(self.text))]


def _may_end_in_run(masked: str, extents: list[Extent]) -> bool:
    """Blank lines may follow a run that is above them."""
    end = extents[-1][1] if extents and extents[-1][2] else 0
    return _BLANK.fullmatch(masked, end) is not None


def fingerprint(text: str) -> int:
    return xxh3_64_intdigest(_encode(text))


def joint_fingerprint(parts: list[Part]) -> int:
    """That of their texts together."""
    return xxh3_64_intdigest(b"".join([part.encoded for part in parts]))


def _encode(text: str) -> bytes:
    """UTF-16 is the quickest encoding to reach from how Python holds most wikis' text."""
    return utf_16_le_encode(text, "surrogatepass")[0]


class Stretch:
    """A page, or some of its lines, with the extents of its tables and runs."""

    def __init__(self, text: str, marks: Marks) -> None:
        self._text = text
        self._masked, found = marks.find(text)
        pairing = pair(self._masked, found)
        tables = checked_extents(pairing)
        runs = Runs(self._masked, tables, pairing.opened_by_calls)
        self._ties = pairing.ties + runs.ties
        self._extents: list[Extent] = sorted(
            [(start, end, False) for start, end in tables]
            + [(start, end, True) for start, end in runs.extents]
        )
        self.is_tidy = pairing.is_tidy and runs.is_tidy

    @property
    def may_end_in_run(self) -> bool:
        return _may_end_in_run(self._masked, self._extents)

    @property
    def ends_line(self) -> bool:
        """Whether a new line follows, and not in a comment."""
        return self._masked[-1:] in "\n"

    def whole(self) -> Part:
        return Part(self._text, self._masked, self._extents)

    def parts(self) -> list[Part]:
        """Of a tidy stretch: each outermost table's lines, and the prose between them."""
        parts = []
        waiting = self._extents[::-1]
        floor = 0
        for limit in self._cuts():
            if limit > floor:
                extents = []
                while waiting and waiting[-1][0] < limit:
                    start, end, is_run = waiting.pop()
                    extents.append((start - floor, end - floor, is_run))
                text = self._text[floor:limit]
                masked = text if self._masked is self._text else self._masked[floor:limit]
                parts.append(Part(text, masked, extents))
                floor = limit
        return parts

    def _cuts(self) -> Iterator[int]:
        masked, size = self._masked, len(self._masked)
        at = 0
        whole = [[start, end] for start, end, _ in self._extents] + self._ties
        for start, end in [*sorted(whole), [size, size]]:
            if start >= at:
                line = masked.rfind("\n", at, start) + 1
                while at < line:
                    yield at
                    at = masked.find("\n", at + _PROSE_LENGTH, line) + 1 or line
                yield at
            if end >= at:
                at = masked.find("\n", end) + 1 or size
        yield size


def checked_extents(pairing: Pairing) -> list[list[int]]:
    if extents := pairing.extents:
        check_limit(pairing.depth, MAX_NESTING, "nested tables")
        check_size(sum([end - start for start, end in extents]))
    return extents


def check_size(characters: int) -> None:
    check_limit(characters, MAX_PAGE_CHARACTERS, "characters in a page's tables")
