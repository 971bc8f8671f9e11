"""Find where a page's tables are, without parsing them. This runs on every revision.

A revision mostly differs from the one before in one place, so the parts before and after that
place are kept, and only the lines between them are read.
"""

from functools import lru_cache
from typing import NamedTuple

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.limits import MAX_PAGE_CHARACTERS, check_limit
from natkey_dagster.tables.wikitext.extents import pair
from natkey_dagster.tables.wikitext.marks import Marks
from natkey_dagster.tables.wikitext.parts import (
    Part,
    Stretch,
    check_size,
    checked_extents,
    joint_fingerprint,
)
from natkey_dagster.tables.wikitext.surroundings import after, before
from natkey_dagster.templates.non_tables import is_appendix


class Span(NamedTuple):
    """Where a table is in its page, or a run of calls that may make some."""

    source: str
    fingerprint: int
    line: int
    heading: str
    start: int
    before: str
    """The wikitext of the paragraph just before it, or ''."""
    after: str

    @property
    def end(self) -> int:
        return self.start + len(self.source)


def scan(text: str, dialect: Dialect) -> list[Span]:
    """The page's tables in order, nested ones included. Raises LimitError for an absurd page."""
    return scanner_of(dialect).scan(text, expects_more=False)[1]


class Scanner:
    """Scans the pages of one wiki. What it scanned last changes its speed, never its answer."""

    def __init__(self, dialect: Dialect) -> None:
        self._marks = Marks(dialect)
        self._kept: list[Part] = []
        self._placed: tuple[list[Part], list[Span]] = [], []

    def scan(self, text: str, expects_more: bool = True) -> tuple[int, list[Span]]:
        """The page's fingerprint and its tables. Parts are worth cutting only for a history."""
        check_limit(len(text), MAX_PAGE_CHARACTERS, "characters in a page")
        parts = self._revised(text) if expects_more else [Stretch(text, self._marks).whole()]
        return joint_fingerprint(parts), self._spans(parts, text)

    def extents(self, text: str) -> list[list[int]]:
        """Where each table of a text starts and ends, without the runs."""
        return checked_extents(pair(*self._marks.find(text)))

    def _revised(self, text: str) -> list[Part]:
        head, start, end, tail = _unchanged(self._kept, text)
        while head and head[-1].may_end_in_run:
            start -= len(head.pop().text)
        stretch, count = Stretch(text[start:end], self._marks), 1
        while tail and stretch.may_end_in_run:
            end += sum([len(part.text) for part in tail[:count]])
            stretch, tail, count = Stretch(text[start:end], self._marks), tail[count:], 2 * count
        if (head or tail) and not (stretch.is_tidy and (stretch.ends_line or not tail)):
            head, stretch, tail = [], Stretch(text, self._marks), []
        if not stretch.is_tidy:
            self._kept = []
            return [stretch.whole()]
        parts = self._kept = head + stretch.parts() + tail
        return parts

    def _spans(self, parts: list[Part], text: str) -> list[Span]:
        """Many edits lie well below the last table, and leave the spans as they were."""
        count = _count_with_spans(parts)
        nearby = parts[: _around(parts, count - 1).stop] if count else []
        placed, spans = self._placed
        if nearby != placed:
            spans = self._place(nearby, count, text)
            self._placed = nearby, spans
        return spans

    def _place(self, parts: list[Part], count: int, text: str) -> list[Span]:
        spans = []
        line, offset, size, above = 1, 0, 0, ""
        for at, part in enumerate(parts[:count]):
            if part.tables and part.amid != (amid := [p.serial for p in parts[_around(parts, at)]]):
                part.amid, part.paragraphs = amid, _paragraphs(part, offset, text)
            for (source, fingerprint, start, lines_above, heading, is_run), around in zip(
                part.tables, part.paragraphs, strict=True
            ):
                if is_run and is_appendix(heading or above):
                    continue
                where = (line + lines_above, heading or above, offset + start)
                spans.append(Span(source, fingerprint, *where, *around))
                size += len(source)
            if at < count - 1:
                line += part.lines
                offset += len(part.text)
                above = part.last_heading or above
        check_size(size)
        return spans


def _around(parts: list[Part], at: int) -> slice:
    """The parts that may hold the paragraphs around the tables of one."""
    first, last = max(at - 1, 0), at + 1
    while first and parts[first].is_blank:
        first -= 1
    while last < len(parts) and parts[last].is_blank:
        last += 1
    return slice(first, last + 1)


def _count_with_spans(parts: list[Part]) -> int:
    """How many parts there are up to the last that may give a span. Navigation boxes give none."""
    undecided = 0  # The count up to the last run whose heading has not been met yet.
    for count in range(len(parts), 0, -1):
        part = parts[count - 1]
        if undecided and part.last_heading:
            if not is_appendix(part.last_heading):
                break
            undecided = 0
        for each in part.tables:
            if not each.is_run or (each.heading and not is_appendix(each.heading)):
                return undecided or count
            if not each.heading:
                undecided = undecided or count
    return undecided


def _paragraphs(part: Part, offset: int, text: str) -> list[tuple[str, str]]:
    return [
        (before(text, offset + each.start), after(text, offset + each.start + len(each.source)))
        for each in part.tables
    ]


def _unchanged(parts: list[Part], text: str) -> tuple[list[Part], int, int, list[Part]]:
    """The parts that still begin the text, the range after them, and those that still end it.

    The last part may end within a line or a comment, so nothing can follow it.
    """
    first, last, start, end = 0, len(parts), 0, len(text)
    while first < last - 1 and text[start : start + len(own := parts[first].text)] == own:
        first, start = first + 1, start + len(own)
    while first < last and (at := end - len(own := parts[last - 1].text)) >= start:
        if text[at:end] != own or (at and text[at - 1] != "\n"):
            break
        last, end = last - 1, at
    return parts[:first], start, end, parts[last:]


@lru_cache(maxsize=4)
def scanner_of(dialect: Dialect) -> Scanner:
    return Scanner(dialect)
