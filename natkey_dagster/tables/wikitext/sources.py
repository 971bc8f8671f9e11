"""From a source, a span of a page's wikitext, to the tables that it makes."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache, partial
from itertools import accumulate, islice
from typing import NamedTuple

from natkey_dagster.errors import LimitError
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.limits import MAX_PAGE_CHARACTERS, check_limit
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.cells import render_cell
from natkey_dagster.tables.wikitext.expansion import Expansion, by_rule, new_expander, run_calls
from natkey_dagster.tables.wikitext.parse import parse_table, without_spare_openers
from natkey_dagster.tables.wikitext.scan import scanner_of
from natkey_dagster.templates.builders import Builders, Role
from natkey_dagster.templates.calls import split_at_calls
from natkey_dagster.templates.context import Revision
from natkey_dagster.templates.pages import NO_TEMPLATES, WikiTemplates
from natkey_dagster.templates.tags import mark_tags

_OPENER = re.compile(r"\{\||<(?i:table)")
_FIRST_WORDS = re.compile("[^\n\0\x7f]{0,80}")


class Reading(NamedTuple):
    tables: list[Table]
    """Each one's `line` counts the lines of the source above it."""
    templates: Collection[str] = ()
    """The canonical titles of the pages that were looked up, found or not."""
    fallbacks: Mapping[tuple[str, str], int] = {}
    """How many calls were not run, by template and reason. Neither is noted without templates."""


def read_source(
    source: str,
    dialect: Dialect,
    templates: WikiTemplates = NO_TEMPLATES,
    page_title: str = "",
    timestamp: int = 0,
) -> Reading:
    """Raises LimitError for a pathological source."""
    if templates.may_serve(source):
        return _runner(dialect, templates).read(source, (page_title, timestamp))
    if not _is_table(source, dialect):
        return Reading([])
    table = parse_table(by_rule(dialect).expand(source, (page_title, timestamp)), dialect)
    table.line = 0
    return Reading([table])


def _is_table(source: str, dialect: Dialect) -> bool:
    """Whether the scan took it for one table, and not for a run of calls."""
    return not source.startswith("{{") or bool(scanner_of(dialect).extents(source))


class _Runner:
    """Reads sources with a wiki's own templates."""

    def __init__(self, dialect: Dialect, templates: WikiTemplates) -> None:
        self._dialect, self._extents = dialect, scanner_of(dialect).extents
        self._expander = new_expander(dialect, templates.texts)
        self._builders = Builders(self._expander)

    def read(self, source: str, revision: Revision) -> Reading:
        """Of the tables that calls make, only data tables are kept."""
        self._expander.context.revision = revision
        pieces, is_table = split_at_calls(mark_tags(source)), _is_table(source, self._dialect)
        kept = pieces.copy()
        looked_up = set() if is_table else self._keep_builders(kept)
        expansion = run_calls(kept, self._expander)
        found = self._own_tables(source, expansion, is_table)
        tables = [table for _, table in islice(found, is_table)]
        for table in tables:
            table.line = 0
        if made := [(start, table) for start, table in found if table.kind == "data"]:
            lines, ends = _lines_above(source, pieces), [*accumulate(map(len, expansion.pieces))]
            for start, table in made:
                table.line = lines[bisect_right(ends, start) | 1]
                tables.append(table)
        return Reading(tables, looked_up | expansion.looked_up, expansion.fallbacks)

    def _keep_builders(self, pieces: list[str]) -> set[str]:
        """Empty the pieces of a run before its first table, and its boxes. Returns the look-ups."""
        looked_up: set[str] = set()
        has_begun = False
        for at in range(1, len(pieces), 2):
            role, titles = self._builders.verdict(pieces[at])
            looked_up |= titles
            has_begun |= role is Role.TABLE
            if role is Role.BOX or not has_begun:
                pieces[at] = ""
        return looked_up

    def _own_tables(
        self, source: str, expansion: Expansion, is_table: bool
    ) -> Iterator[tuple[int, Table]]:
        """Without those that the scan found within the source, which are sources of their own."""
        found = self._tables_in(expansion, source.endswith("|}") and is_table)
        inner = self._extents(source)[1:] if len(found) > 1 else []
        covered = 0
        nested: list[Table] = []
        for start, end in inner:
            if start >= covered:
                own = run_calls(split_at_calls(mark_tags(source[start:end])), self._expander)
                covered, nested = end, nested + [table for _, table in self._tables_in(own)]
        for at, (start, table) in enumerate(found):
            if at and table in nested:
                nested.remove(table)
            else:
                yield start, table

    def _tables_in(self, expansion: Expansion, has_rows: bool = False) -> list[tuple[int, Table]]:
        """Each with its start. Rows that no template opened after all are a table nonetheless."""
        text = without_spare_openers("".join(expansion.pieces))
        check_limit(len(text), MAX_PAGE_CHARACTERS, "characters in a table")
        if text.startswith("{|") and not _OPENER.search(text, 2):
            return [(0, parse_table(text, self._dialect))]
        extents = [each for each in self._extents(text) if _OPENER.match(text, each[0])]
        return [
            (start, parse_table(text[start:end], self._dialect))
            for start, end in extents or [[0, len(text)]] * has_rows
        ]


@lru_cache(maxsize=2)
def _runner(dialect: Dialect, templates: WikiTemplates) -> _Runner:
    return _Runner(dialect, templates)


def _lines_above(source: str, pieces: list[str]) -> list[int]:
    """For each call among the pieces, at its own index. Marking tags has moved them."""
    lines, at = [0, 0], 0
    for call in pieces[1::2]:
        start = max(source.find(_FIRST_WORDS.findall(call)[0], at), at)
        lines += [lines[-1] + source.count("\n", at, start)] * 2
        at = start + 1
    return lines[2:] + lines[-2:]


@lru_cache(maxsize=4)
def visible_text(dialect: Dialect) -> Callable[[str], str]:
    """Renders the headings and paragraphs around tables."""
    return Memo(partial(_visible, dialect), 1_000_000).__getitem__


def _visible(dialect: Dialect, wikitext: str) -> str:
    """A pathological heading or paragraph is no reason to lose the table."""
    try:
        return render_cell(wikitext, dialect)[0]
    except LimitError:
        return ""
