"""Find where a page's tables are, without parsing them. This runs on every revision."""

import re
from functools import lru_cache
from typing import NamedTuple

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.limits import MAX_NESTING, MAX_PAGE_CHARACTERS, check_limit
from natkey_dagster.tables.wikitext.cells import render_cell
from natkey_dagster.tables.wikitext.preprocess import replace_tags

_OPAQUE = re.compile(
    r"<(?:!--|((?i:nowiki|pre|source|syntaxhighlight|math|includeonly))(?=[\s/>])[^<>]*+>)"
)
_MARK = re.compile(r"\n[ \t]*+(?::*+[ \t]*+(\{\|)|(\|\})(?!\})|(=[^\n]*=)[ \t]*$)", re.M)


class Span(NamedTuple):
    """Where a table is. Equal sources parse to equal tables."""

    source: str
    line: int
    section: str
    start: int
    end: int


def scan(text: str, dialect: Dialect) -> list[Span]:
    """The page's tables in order, nested ones included."""
    if "{|" not in text:
        return []
    check_limit(len(text), MAX_PAGE_CHARACTERS, "characters in a page")
    masked = "\n" + replace_tags(text, _OPAQUE, lambda name, _, size: ("x" if name else " ") * size)
    found, opened, heading = [], [], ""
    for match in _MARK.finditer(masked):
        if match[1]:
            opened.append(len(found))
            check_limit(len(opened), MAX_NESTING, "tables within tables")
            found.append([match.start(1) - 1, len(text), heading])
        elif match[3]:
            heading = text[match.start(3) - 1 : match.end(3) - 1]
        elif opened:
            found[opened.pop()][1] = match.end() - 1
    spans, line, at = [], 1, 0
    for start, end, heading in found:
        line += text.count("\n", at, start)
        at = start
        spans.append(Span(text[start:end], line, _section(heading, dialect), start, end))
    return spans


@lru_cache(maxsize=4096)
def _section(heading: str, dialect: Dialect) -> str:
    return render_cell(heading.strip("="), dialect)[0]


def neighbours(text: str, span: Span, dialect: Dialect) -> tuple[str, str]:
    before = text[max(0, span.start - 1000) : span.start].rstrip().rpartition("\n")[2]
    after = text[span.end : span.end + 1000].lstrip().partition("\n")[0]
    a, b = ("" if n[:1] in "=|{!" else render_cell(n, dialect)[0] for n in (before, after))
    return a, b
