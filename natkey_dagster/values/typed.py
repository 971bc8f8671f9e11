"""The typed values of a table."""

from natkey_dagster.tables.table import Table
from natkey_dagster.values.cells import readings_in
from natkey_dagster.values.columns import settle
from natkey_dagster.values.formats import formats_of
from natkey_dagster.values.language import language_named
from natkey_dagster.values.value import UNTYPED, Value


def type_table(table: Table, language: str = "", is_upright: bool = False) -> list[list[Value]]:
    """A value for each cell, shaped like `table.rows`.

    `language` is a code such as "de". Without it, only the table's own evidence counts.
    An infobox or a transposed table is judged row by row, unless `is_upright`.
    """
    known = language_named(language)
    readings, (first, formats, _) = readings_in(known), formats_of(table, known, is_upright)
    if first is not None:
        return [
            [UNTYPED] * first + [settle(readings[text], own) for text in row[first:]]
            for row, own in zip(table.rows, formats, strict=True)
        ]
    return [
        [settle(readings[text], own) for text, own in zip(row, formats, strict=True)]
        for row in table.rows
    ]
