"""Find where a page's tables are, without parsing them. This runs on every revision."""

import re
from functools import lru_cache
from typing import NamedTuple

from natkey_dagster.errors import LimitError
from natkey_dagster.tables.alternation import any_of
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.limits import MAX_NESTING, MAX_PAGE_CHARACTERS, check_limit
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.wikitext.cells import render_cell
from natkey_dagster.tables.wikitext.marks import Kind, Mark, Marks, likely_closers
from natkey_dagster.tables.wikitext.preprocess import MASKED_TAGS, mask
from natkey_dagster.tables.wikitext.surroundings import after, before, last_heading

_TAG = re.compile(f"<(?:{any_of(['!--', 'table', '/table', *MASKED_TAGS])})")
_ROWS_AFTER_CALL = re.compile(r"\}\}\s*\n(?:\|[-+]|!)")


class Span(NamedTuple):
    """Where a table is in its page. Equal sources parse to equal tables."""

    source: str
    line: int
    section: str
    start: int
    end: int


def scan(text: str, dialect: Dialect) -> list[Span]:
    """The page's tables in order, nested ones included. Raises LimitError for an absurd page."""
    check_limit(len(text), MAX_PAGE_CHARACTERS, "characters in a page")
    marks, visible = _tools(dialect)
    has_tags = _TAG.search(text) is not None
    if not marks.any_in(text, has_tags):
        return []
    masked = mask(text) if has_tags else text
    spans = []
    line, section, previous = 1, "", 0
    for start, end in _extents(masked, marks.find(masked, has_tags)):
        line += text.count("\n", previous, start)
        if heading := last_heading(masked, previous, start):
            section = visible[text[heading]]
        spans.append(Span(text[start:end], line, section, start, end))
        previous = start
    return spans


def neighbours(text: str, span: Span, dialect: Dialect) -> tuple[str, str]:
    """The visible paragraphs just before and after the table, or ''."""
    _, visible = _tools(dialect)
    return visible[before(text, span.start)], visible[after(text, span.end)]


@lru_cache(maxsize=4)
def _tools(dialect: Dialect) -> tuple[Marks, Memo[str]]:
    def visible(wikitext: str) -> str:
        """A pathological heading or paragraph is no reason to lose the table."""
        try:
            return render_cell(wikitext, dialect)[0]
        except LimitError:
            return ""

    return Marks(dialect), Memo(visible, 1_000_000)


def _extents(text: str, marks: list[Mark]) -> list[list[int]]:
    """Start and end of each table. If one is left open, templates named like closers count too."""
    extents, depth, is_balanced = _pair(text, sorted(marks))
    if not is_balanced and (guesses := likely_closers(text)):
        extents, depth, _ = _pair(text, sorted(marks + guesses))
    check_limit(depth, MAX_NESTING, "nested tables")
    size = sum([end - start for start, end in extents])
    check_limit(size, MAX_PAGE_CHARACTERS, "characters in a page's tables")
    return extents


def _pair(text: str, marks: list[Mark]) -> tuple[list[list[int]], int, bool]:
    """The extents, their greatest depth, and whether every table was closed."""
    extents: list[list[int]] = []
    opened: list[tuple[list[int], bool]] = []
    depth = previous = in_wikitext = 0
    for start, end, kind in marks:
        if kind is Kind.WHOLE:
            extents.append([start, end])
        elif kind >= Kind.OPEN:
            extents.append([start, len(text)])
            opened.append((extents[-1], kind is Kind.OPEN))
            in_wikitext += kind is Kind.OPEN
            depth = max(depth, len(opened))
        elif opened:
            if in_wikitext or kind is Kind.CLOSE_ANY:
                extent, was_wikitext = opened.pop()
                extent[1] = end
                in_wikitext -= was_wikitext
        elif (opener := _unknown_opener(text, previous, start)) >= 0:
            extents.append([opener, end])
        previous = end
    return extents, depth, not opened


def _unknown_opener(text: str, floor: int, closer: int) -> int:
    """Where the template starts that must have opened the rows before a stray closer, or -1."""
    rows = _ROWS_AFTER_CALL.search(text, floor, closer)
    if rows is None:
        return -1
    newline = text.rfind("\n{{", floor, rows.start())
    return newline + 1 if newline >= 0 or (floor == 0 and text.startswith("{{")) else -1
