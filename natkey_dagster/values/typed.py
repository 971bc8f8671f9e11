"""The typed values of a table."""

from collections import Counter
from operator import attrgetter

from natkey_dagster.tables.table import Table
from natkey_dagster.values.cells import readings_in
from natkey_dagster.values.columns import Format, decimal_marks, judge, settle
from natkey_dagster.values.headers import header_cells, read_header
from natkey_dagster.values.language import Language, language_named
from natkey_dagster.values.value import Form, Value

_form_of = attrgetter("form")


def type_table(table: Table, language: str = "") -> list[list[Value]]:
    """A value for each cell, shaped like `table.rows`.

    `language` is a code such as "de". Without it, only the table's own evidence counts.
    """
    known = language_named(language)
    readings, formats = readings_in(known), column_formats(table, known)
    return [
        [settle(readings[text], column) for text, column in zip(row, formats, strict=True)]
        for row in table.rows
    ]


def column_formats(table: Table, language: Language) -> list[Format]:
    read = readings_in(language).__getitem__
    columns = zip(*table.rows, strict=True) if table.rows else [()] * table.width
    surveys = [Counter(map(_form_of, map(read, set(texts)))) for texts in columns]
    marks = frozenset().union(*map(decimal_marks, surveys))
    return [
        judge(
            forms,
            read_header(cells, language),
            marks,
            Form.SPACE_GROUPS in forms and _has_lists(table, at, language),
            language,
        )
        for at, (forms, cells) in enumerate(zip(surveys, header_cells(table), strict=True))
    ]


def _has_lists(table: Table, column: int, language: Language) -> bool:
    readings = readings_in(language)
    return any(
        (cell := markup[column])
        and len(cell.items) > 1
        and readings[row[column]].form is Form.SPACE_GROUPS
        for row, markup in zip(table.rows, table.markup or (), strict=False)
    )
