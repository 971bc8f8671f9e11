"""Templates left in the text of tables that came without markup, such as `{{flag|Peru}}`."""

from dataclasses import replace
from functools import lru_cache

from natkey_dagster.errors import LimitError
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.table import Table

LONGEST_CALL = 2_000


def with_templates_shown(table: Table) -> Table:
    """The table as a reader would see it. One from wikitext or HTML already is."""
    if table.markup is not None or not any(
        "{{" in "".join(row) for row in table.header + table.rows
    ):
        return table
    header, rows = ([list(map(_shown, row)) for row in grid] for grid in (table.header, table.rows))
    return replace(table, header=header, rows=rows)


def _shown(text: str) -> str:
    return _rendered(text) if "{{" in text and len(text) <= LONGEST_CALL else text


@lru_cache(maxsize=1 << 14)
def _rendered(text: str) -> str:
    """A call that shows nothing here may still tell rows apart, so its text stays."""
    from natkey_dagster.tables.wikitext.cells import render_cell

    try:
        return render_cell(text, Dialect.of())[0] or text
    except LimitError:
        return text
