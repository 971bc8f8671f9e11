"""Find where a page's tables are, without parsing them. This runs on every revision.

Every search here begins with one rare character, which the regular expression engine finds
several times faster than the start of each line.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.limits import MAX_NESTING, MAX_PAGE_CHARACTERS, check_limit
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.templates.calls import call_end
from natkey_dagster.tables.templates.expansion import templates_of
from natkey_dagster.tables.templates.rules import rules_of
from natkey_dagster.tables.wikitext.cells import render_cell
from natkey_dagster.tables.wikitext.preprocess import MASKED_TAGS, mask
from natkey_dagster.tables.wikitext.surroundings import after, before, last_heading

_TAG = re.compile(rf"<(?:!--|(?=[/IiMmNnOoPpSsTt])/?(?i:table|{MASKED_TAGS})[\s/>])")
_HTML_TABLE = re.compile(r"<(/?)(?i:table)(?=[\s>])[^<>]*+>")
_CLOSER = re.compile(r"\}(?<=\|\})")
_LIKELY_CLOSER = re.compile(
    r"\n\{\{(?i:[^{}|\n]{0,40}(?:\bend|bottom|footer)|end\b[^{}|\n]*+)\s*+[|}]"
)
_ROWS_AFTER_CALL = re.compile(r"\}\}\s*\n(?:\|[-+]|!)")

Mark = tuple[int, int, str]
"""Where a mark starts and ends, and its kind."""
_OPEN, _OPEN_HTML, _CLOSE, _CLOSE_HTML, _WHOLE = "{|", "<table>", "|}", "</table>", "{||}"


class Span(NamedTuple):
    """Where a table is in its page. Equal sources parse to equal tables."""

    source: str
    line: int
    section: str
    start: int
    end: int


def scan(text: str, dialect: Dialect) -> list[Span]:
    """The page's tables in order, nested ones included. Raises LimitError for an absurd page."""
    return _scanner(dialect).spans(text)


def neighbours(text: str, span: Span, dialect: Dialect) -> tuple[str, str]:
    """The visible paragraphs just before and after the table, or ''."""
    visible = _scanner(dialect).visible
    return visible[before(text, span.start)], visible[after(text, span.end)]


class _Scanner:
    def __init__(self, dialect: Dialect) -> None:
        names = rules_of(dialect.templates).names_pattern(lambda rule: rule.opens or rule.closes)
        self._brace = re.compile(
            r"\{(?:\||\{(?:\{!\}\}|!\}\}\}|\s*+(?:[Tt]emplate:)?(" + names + r")\s*+(?=[|}])))"
        )
        self._rule = templates_of(dialect).rule
        self.visible = Memo(lambda text: render_cell(text, dialect)[0], 1_000_000)

    def spans(self, text: str) -> list[Span]:
        if len(text) > MAX_PAGE_CHARACTERS:
            check_limit(len(text), MAX_PAGE_CHARACTERS, "characters in a page")
        has_tags = _TAG.search(text)
        if not (self._brace.search(text) or _CLOSER.search(text)) and not (
            has_tags and _HTML_TABLE.search(text)
        ):
            return []
        masked = mask(text) if has_tags else text
        marks = [*self._wiki_marks(masked), *(_html_marks(masked) if has_tags else ())]
        spans = []
        line, heading, previous = 1, "", 0
        for start, end in _extents(masked, marks):
            line += text.count("\n", previous, start)
            if found := last_heading(masked, previous, start):
                heading = self.visible[text[found]]
            spans.append(Span(text[start:end], line, heading, start, end))
            previous = start
        return spans

    def _wiki_marks(self, text: str) -> Iterator[Mark]:
        previous = 0
        for match in self._brace.finditer(text):
            start, end = match.span()
            if match[1]:
                rule = self._rule(match[1])
                if rule and (rule.opens or rule.closes) and start >= previous:
                    end = call_end(text, start) if rule.closes else end
                    yield start, end, _OPEN if not rule.closes else _WHOLE if rule.opens else _CLOSE
            elif text[start - 1] == "\n" or _starts_line(text, previous, start):
                yield start, end, _CLOSE if match[0] == "{{!}}}" else _OPEN
            previous = max(previous, end)
        previous = 0
        for match in _CLOSER.finditer(text):
            start, end = match.start() - 1, match.end()
            starts_line = text[start - 1] == "\n" or _starts_line(text, previous, start, " \t")
            if starts_line and not (
                text[end : end + 1] == "}" and _ends_call(text, previous, start)
            ):
                yield start, end, _CLOSE
            previous = end + 1 if text[end : end + 1] == "}" else end


def _starts_line(text: str, floor: int, at: int, indent: str = " \t:") -> bool:
    """Whether only indentation precedes `at` on its line. Looks no further back than `floor`."""
    newline = text.rfind("\n", floor, at)
    return (newline >= 0 or floor == 0) and not text[newline + 1 : at].strip(indent)


def _ends_call(text: str, floor: int, at: int) -> bool:
    """Whether the |}} here ends a template, not a table."""
    return (
        text.count("{{", floor, at) > text.count("}}", floor, at) or text.find("{|", floor, at) < 0
    )


def _html_marks(text: str) -> Iterator[Mark]:
    for match in _HTML_TABLE.finditer(text):
        yield *match.span(), _CLOSE_HTML if match[1] else _OPEN_HTML


def _extents(text: str, marks: list[Mark]) -> list[list[int]]:
    """Start and end of each table. If one is left open, templates named like closers count too."""
    extents, depth, is_balanced = _pair(text, sorted(marks))
    if not is_balanced:
        guesses = [(m.start(), m.start(), _CLOSE) for m in _LIKELY_CLOSER.finditer(text)]
        if guesses:
            extents, depth, _ = _pair(text, sorted(marks + guesses))
    check_limit(depth, MAX_NESTING, "tables within tables")
    return extents


def _pair(text: str, marks: list[Mark]) -> tuple[list[list[int]], int, bool]:
    """The extents, their greatest depth, and whether every table was closed."""
    extents: list[list[int]] = []
    opened: list[tuple[list[int], str]] = []
    depth = previous = in_wikitext = 0
    for start, end, kind in marks:
        if kind in (_OPEN, _OPEN_HTML):
            extents.append([start, len(text)])
            opened.append((extents[-1], kind))
            in_wikitext += kind == _OPEN
            depth = max(depth, len(opened))
        elif kind == _WHOLE:
            extents.append([start, end])
        elif opened and (kind == _CLOSE_HTML or in_wikitext or text[start] == "{"):
            extent, opener = opened.pop()
            extent[1] = end
            in_wikitext -= opener == _OPEN
        elif (
            not opened
            and end > start
            and (opener_start := _unknown_opener(text, previous, start)) >= 0
        ):
            extents.append([opener_start, end])
        previous = end
    return extents, depth, not opened


def _unknown_opener(text: str, floor: int, closer: int) -> int:
    """Where the template starts that must have opened the rows before a stray closer, or -1."""
    rows = _ROWS_AFTER_CALL.search(text, floor, closer)
    if rows is None:
        return -1
    newline = text.rfind("\n{{", floor, rows.start())
    return newline + 1 if newline >= 0 or (floor == 0 and text.startswith("{{")) else -1


@lru_cache(maxsize=4)
def _scanner(dialect: Dialect) -> _Scanner:
    return _Scanner(dialect)
