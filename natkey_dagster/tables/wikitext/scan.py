"""Find where a page's tables are, without parsing them. This runs on every revision.

A revision mostly differs from the one before in one place, so the parts before and after that
place are kept, and only the lines between them are read.
"""

from collections.abc import Iterable
from functools import lru_cache

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.limits import MAX_PAGE_CHARACTERS, check_limit
from natkey_dagster.tables.wikitext.extents import pair
from natkey_dagster.tables.wikitext.marks import Marks
from natkey_dagster.tables.wikitext.parts import Part, Span, joint_fingerprint
from natkey_dagster.tables.wikitext.stretches import Stretch, check_size, checked_extents


def scan(text: str, dialect: Dialect) -> list[Span]:
    """The page's tables in order, nested ones included. Raises LimitError for an absurd page."""
    return scanner_of(dialect).scan(text, expects_more=False)[1]


class Scanner:
    """Scans the pages of one wiki. What it scanned last changes its speed, never its answer."""

    def __init__(self, dialect: Dialect) -> None:
        self._marks = Marks(dialect)
        self._kept: list[Part] = []

    def scan(self, text: str, expects_more: bool = True) -> tuple[int, list[Span]]:
        """The page's fingerprint and its tables. Parts are worth cutting only for a history."""
        check_limit(len(text), MAX_PAGE_CHARACTERS, "characters in a page")
        parts = self._revised(text) if expects_more else [Stretch(text, self._marks).whole()]
        return joint_fingerprint(parts), _spans(parts, text)

    def extents(self, text: str) -> list[list[int]]:
        """Where each table of a text starts and ends, without the runs."""
        return checked_extents(pair(*self._marks.find(text)))

    def _revised(self, text: str) -> list[Part]:
        head, start, end, tail = _unchanged(self._kept, text)
        while head and head[-1].may_end_in_run:
            start -= head.pop().length
        stretch, count = Stretch(text[start:end], self._marks), 1
        while tail and stretch.may_end_in_run:
            end += sum([part.length for part in tail[:count]])
            stretch, tail, count = Stretch(text[start:end], self._marks), tail[count:], 2 * count
        if (head or tail) and not (stretch.is_tidy and (not tail or stretch.ends_line)):
            head, stretch, tail = [], Stretch(text, self._marks), []
        if not stretch.is_tidy:
            self._kept = []
            return [stretch.whole()]
        _forget_paragraphs(reversed(head))
        _forget_paragraphs(tail)
        parts = self._kept = head + stretch.parts() + tail
        return parts


def _unchanged(parts: list[Part], text: str) -> tuple[list[Part], int, int, list[Part]]:
    """The parts that still begin the text, the range after them, and those that still end it.

    The last part may end within a line or a comment, so nothing can follow it.
    """
    first, last, start, end = 0, len(parts), 0, len(text)
    for part in parts[:-1]:
        if text[start : (stop := start + part.length)] != part.text:
            break
        first, start = first + 1, stop
    for part in reversed(parts[first:]):
        if (at := end - part.length) < start or (at and text[at - 1] != "\n"):
            break
        if text[at:end] != part.text:
            break
        last, end = last - 1, at
    return parts[:first], start, end, parts[last:]


def _forget_paragraphs(neighbours: Iterable[Part]) -> None:
    """Of the parts on one side of a change, those whose paragraphs may lie in it."""
    for part in neighbours:
        part.forget_paragraphs()
        if not part.is_blank:
            break


def _spans(parts: list[Part], text: str) -> list[Span]:
    spans: list[Span] = []
    line, offset, heading = 1, 0, ""
    for part in parts:
        if part.tables:
            spans += part.spans(text, offset, line, heading)
        line += part.lines
        offset += part.length
        heading = part.last_heading or heading
    if len(spans) * offset > MAX_PAGE_CHARACTERS:
        check_size(sum([len(span.source) for span in spans]))
    return spans


@lru_cache(maxsize=4)
def scanner_of(dialect: Dialect) -> Scanner:
    return Scanner(dialect)
