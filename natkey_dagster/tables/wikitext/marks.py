"""The places where a page opens and closes its tables: wikitext, HTML tags and templates.

Each search begins with one rare character, which the regular expression engine finds several
times faster than the start of every line.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import IntEnum

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.expansion import by_rule
from natkey_dagster.tables.wikitext.preprocess import MASKED_TAGS, mask
from natkey_dagster.templates.alternation import any_of
from natkey_dagster.templates.calls import CallEnds
from natkey_dagster.templates.rules.rules import rules_of
from natkey_dagster.templates.targets import INVOKE

_TAG = re.compile(rf"<(?:!--|({any_of(['table', '/table', *MASKED_TAGS])})\b((?:\s[^<>]*+)?>)?)")
_CLOSER = re.compile(r"\}(?<=\|\})(?<![^\n \t]\|\})")
_UNFINISHED_NAME = r"(?:[^\S\n]*+|[^{}|\n]*+(?=\n)(?!\s*+[|}]))(?=\n)(?P<unfinished>)"
"""After {{, a line with no name, or with one that neither a pipe nor a brace follows."""
LIKELY_CLOSER = re.compile(
    r"\n\{\{(?i:[^{}|\n]{0,40}(?:\bend|bottom|footer)|end\b[^{}|\n]*+)\s*+[|}]"
)


class Kind(IntEnum):
    CLOSE = 0
    CLOSE_ANY = 1
    """</table> or a template. Unlike |}, it ends a table that <table> opened too."""
    OPEN = 2
    OPEN_HTML = 3
    WHOLE = 4
    UNFINISHED = 5
    """A tag or call that is plain text now, but that a change further down could finish."""


_TAG_KINDS = {"table": Kind.OPEN_HTML, "/table": Kind.CLOSE_ANY}

Mark = tuple[int, int, Kind]
"""Where a mark starts and ends, and its kind."""


class Marks:
    """Finds the marks in the pages of one wiki."""

    def __init__(self, dialect: Dialect) -> None:
        names = rules_of(dialect.templates, dialect.language).boundary_pattern()
        prefix = any_of([f"{name}:" for name in ("template", dialect.template_namespace) if name])
        call = rf"\s*+(?:{prefix}|{any_of([INVOKE])}:[ \t]*+|)(?P<name>{names})\s*+(?=[|}}])"
        self._brace = re.compile(r"\{(?:\||\{(?:\{!\}\}|!\}\}\}|" + f"{call}|{_UNFINISHED_NAME}))")
        self._target = by_rule(dialect).expander.targets.of

    def find(self, text: str) -> tuple[str, list[Mark]]:
        """The text with its comments and literal text masked, and the marks in that, in order."""
        marks: list[Mark] = []
        if "<" in text and (first := _TAG.search(text)):
            text = text[: first.start()] + mask(text[first.start() :])
            marks += map(_tag_mark, _TAG.finditer(text, first.start()))
        if "{" in text:
            marks += self._braces(text)
            marks.sort()
        if "}" in text:
            marks = sorted([*marks, *_closers(text, marks)])
        return text, marks

    def _braces(self, text: str) -> Iterator[Mark]:
        previous, opened = 0, -1
        ends = CallEnds(text)
        for match in self._brace.finditer(text, text.find("{")):
            start, end = match.span()
            if match["unfinished"] is not None:
                yield start, end, Kind.UNFINISHED
                continue
            if not match["name"]:
                if _starts_line(text, previous, start, " \t:"):
                    yield start, end, Kind.CLOSE if match[0] == "{{!}}}" else Kind.OPEN
                    opened = end if match[0] == "{|" else -1
            elif (rule := (target := self._target(match["name"])) and target.rule) and rule.closes:
                call_end = ends.of(start)
                kind = Kind.WHOLE if rule.opens else Kind.CLOSE_ANY
                yield (start, call_end, kind) if call_end > 0 else (start, end, Kind.UNFINISHED)
            # On the line of a {|, an opener only gives that table its header.
            elif rule and rule.opens and (opened != previous or "\n" in text[previous:start]):
                yield start, end, Kind.OPEN
            previous = end


def likely_closers(text: str, marks: list[Mark]) -> list[Mark]:
    """Templates without a rule whose names say that they end something."""
    ends, known = CallEnds(text), {start for start, _, _ in marks}
    starts = [call.start() + len("\n") for call in LIKELY_CLOSER.finditer(text)]
    return [(at, max(ends.of(at), at), Kind.CLOSE) for at in starts if at not in known]


def _tag_mark(tag: re.Match[str]) -> Mark:
    """Of the tags that are left after masking, all but whole table tags lack their end."""
    return *tag.span(), _TAG_KINDS.get(tag[1].lower() if tag[2] else "", Kind.UNFINISHED)


def _closers(text: str, marks: list[Mark]) -> Iterator[Mark]:
    previous = 0
    for match in _CLOSER.finditer(text, text.find("}"), text.rfind("}") + 1):
        end = match.end()
        start = end - len("|}")
        if _starts_line(text, previous, start, " \t") and not _ends_call(text, end, marks):
            yield start, end, Kind.CLOSE
        previous = end


def _starts_line(text: str, floor: int, at: int, indent: str) -> bool:
    """Whether only indentation precedes `at` on its line. Looks no further back than `floor`."""
    if text[at - 1] == "\n":
        return True
    newline = text.rfind("\n", floor, at)
    return (newline >= 0 or floor == 0) and not text[newline + 1 : at].strip(indent)


def _ends_call(text: str, end: int, marks: list[Mark]) -> bool:
    """Whether this |} is the start of a |}} that ends a template within the table."""
    if not text.startswith("}", end):
        return False
    latest = bisect_left(marks, (end,)) - 1
    if latest < 0:
        return True
    opener = marks[latest][0]
    if not text.startswith("{|", opener) or text.rfind("|}", opener, end - len("|}")) >= 0:
        return True
    return text.count("{{", opener, end) > text.count("}}", opener, end)
