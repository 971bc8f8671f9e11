"""The places where a page opens and closes its tables: wikitext, HTML tags and templates.

Each search begins with one rare character, which the regular expression engine finds several
times faster than the start of every line.
"""

import re
from collections.abc import Iterator
from enum import IntEnum

from natkey_dagster.tables.alternation import any_of
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.templates.calls import call_ends
from natkey_dagster.tables.templates.expansion import INVOKE, templates_of
from natkey_dagster.tables.templates.rules import rules_of

_HTML_TABLE = re.compile(r"<(/?)(?i:table)(?=[\s>])[^<>]*+>")
_CLOSER = re.compile(r"\}(?<=\|\})")
_REST_OF_CALL = re.compile(r"[^{}]*+\}\}")
_LIKELY_CLOSER = re.compile(
    r"\n\{\{(?i:[^{}|\n]{0,40}(?:\bend|bottom|footer)|end\b[^{}|\n]*+)\s*+[|}]"
)


class Kind(IntEnum):
    CLOSE = 0
    CLOSE_ANY = 1
    """</table> or a template. Unlike |}, it ends a table that <table> opened too."""
    OPEN = 2
    OPEN_HTML = 3
    WHOLE = 4


Mark = tuple[int, int, Kind]
"""Where a mark starts and ends, and its kind."""


class Marks:
    """Finds the marks in the pages of one wiki."""

    def __init__(self, dialect: Dialect) -> None:
        names = rules_of(dialect.templates).boundary_pattern()
        prefix = any_of([f"{name}:" for name in ("template", dialect.template_namespace) if name])
        self._brace = re.compile(
            r"\{(?:\||\{(?:\{!\}\}|!\}\}\}|"
            rf"\s*+(?:{prefix}|{any_of([INVOKE])}\s*+|)({names})\s*+(?=[|}}])))"
        )
        self._rule = templates_of(dialect).rule

    def any_in(self, text: str, has_tags: bool) -> bool:
        """False for a page that cannot hold a table, as most cannot."""
        if self._brace.search(text) or _CLOSER.search(text):
            return True
        return has_tags and _HTML_TABLE.search(text) is not None

    def find(self, text: str, has_tags: bool) -> list[Mark]:
        """The marks in a page whose comments and literal text are masked."""
        marks = [*self._braces(text), *_closers(text)]
        if has_tags:
            for tag in _HTML_TABLE.finditer(text):
                marks.append((*tag.span(), Kind.CLOSE_ANY if tag[1] else Kind.OPEN_HTML))
        return marks

    def _braces(self, text: str) -> Iterator[Mark]:
        previous, opened = 0, -1
        ends: dict[int, int] | None = None
        for match in self._brace.finditer(text):
            start, end = match.span()
            if not match[1]:
                if _starts_line(text, previous, start, " \t:"):
                    yield start, end, Kind.CLOSE if match[0] == "{{!}}}" else Kind.OPEN
                    opened = end if match[0] == "{|" else -1
            elif (rule := self._rule(match[1])) and rule.closes:
                if rest := _REST_OF_CALL.match(text, end):
                    call_end = rest.end()
                else:
                    ends = call_ends(text) if ends is None else ends
                    call_end = ends.get(start, 0)
                if call_end:
                    yield start, call_end, Kind.WHOLE if rule.opens else Kind.CLOSE_ANY
            # On the line of a {|, an opener only gives that table its header.
            elif rule and rule.opens and (opened != previous or "\n" in text[previous:start]):
                yield start, end, Kind.OPEN
            previous = end


def likely_closers(text: str) -> list[Mark]:
    """Templates without a rule whose names say that they end something. They show nothing."""
    return [(call.start(), call.start(), Kind.CLOSE) for call in _LIKELY_CLOSER.finditer(text)]


def _closers(text: str) -> Iterator[Mark]:
    previous = 0
    for match in _CLOSER.finditer(text):
        end = match.end()
        start = end - len("|}")
        if _starts_line(text, previous, start, " \t") and not _ends_call(text, previous, end):
            yield start, end, Kind.CLOSE
        previous = end


def _starts_line(text: str, floor: int, at: int, indent: str) -> bool:
    """Whether only indentation precedes `at` on its line. Looks no further back than `floor`."""
    if text[at - 1] == "\n":
        return True
    newline = text.rfind("\n", floor, at)
    return (newline >= 0 or floor == 0) and not text[newline + 1 : at].strip(indent)


def _ends_call(text: str, floor: int, end: int) -> bool:
    """Whether this |} is the start of a |}} that ends a template within the table."""
    if not text.startswith("}", end):
        return False
    opener = text.rfind("{|", floor, end)
    return opener < 0 or text.count("{{", opener, end) > text.count("}}", opener, end)
