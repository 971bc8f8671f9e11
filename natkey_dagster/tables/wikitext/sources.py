"""From a source, a span of a page's wikitext, to the tables that it makes."""

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from natkey_dagster.errors import LimitError
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.cells import render_cell
from natkey_dagster.tables.wikitext.parse import parse_table
from natkey_dagster.templates.pages import NO_TEMPLATES, WikiTemplates


class Reading(NamedTuple):
    tables: list[Table]
    """Each one's `line` counts the lines of the source above it."""
    templates: Collection[str] = ()
    """The canonical titles of the pages that were looked up, found or not."""
    fallbacks: Mapping[tuple[str, str], int] = {}
    """How many calls were not run, by template and reason."""


def read_source(
    source: str,
    dialect: Dialect,
    templates: WikiTemplates = NO_TEMPLATES,
    page_title: str = "",
    timestamp: int = 0,
) -> Reading:
    """Raises LimitError for a pathological source."""
    table = parse_table(source, dialect)
    table.line = 0
    return Reading([table])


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
