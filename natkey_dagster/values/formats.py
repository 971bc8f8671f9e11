"""The formats of a table's columns. Versions share most columns, and each is surveyed once."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple

from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.orientation import is_transposed
from natkey_dagster.tables.table import Table
from natkey_dagster.values.cells import readings_in
from natkey_dagster.values.columns import Counts, Format, decimal_marks, judge
from natkey_dagster.values.headers import header_cells, read_header, starts_with_years
from natkey_dagster.values.language import Language
from natkey_dagster.values.value import TEXT, Form, Reading

_Cells = tuple[str, ...]


class Formats(NamedTuple):
    by_row_from: int | None
    """An infobox or a transposed table has an attribute in each row, and so a format for each.
    This is then the first column that holds values and not names."""
    formats: list[Format]
    texts: Sequence[frozenset[str]]
    """For each format, the texts that may be values."""


class _Survey(NamedTuple):
    """Of one column, or of one row that is an attribute."""

    texts: frozenset[str]
    counts: Counts
    marks: frozenset[str]
    has_space_groups: bool


def formats_of(table: Table, language: Language, is_upright: bool = False) -> Formats:
    """`is_upright` says that the table is known to have an attribute in each column."""
    first = None if is_upright else _first_of_row(table)
    lines: Iterable[_Cells]
    if first is None:
        headers = header_cells(table)
        lines = zip(*table.rows, strict=True) if table.rows else [()] * table.width
    else:
        headers = [tuple(row[:first]) if row[0] != row[-1] else () for row in table.rows]
        lines = [tuple(row[first:]) for row in table.rows]
    if not headers:
        return Formats(first, [], [])
    surveys = map(_surveys_in(language).__getitem__, lines)
    texts, counts, marks, has_lists = zip(*surveys, strict=True)
    if any(has_lists):
        has_lists = tuple(
            may_have and _has_lists(table, at, first is not None, language)
            for at, may_have in enumerate(has_lists)
        )
    hints, table_marks = map(read_header, headers, repeat(language)), frozenset().union(*marks)
    formats = map(judge, counts, hints, repeat(table_marks), has_lists, repeat(language))
    return Formats(first, list(formats), texts)


def _first_of_row(table: Table) -> int | None:
    if starts_with_years(table):
        return 0 if table.rows[0][0].isdecimal() else 1
    return 1 if (table.kind == "infobox" and table.width > 1) or is_transposed(table) else None


@lru_cache(maxsize=4)
def _surveys_in(language: Language) -> Memo[_Cells, _Survey]:
    return Memo(partial(_survey, readings_in(language)), capacity=2_000_000)


def _survey(readings: Memo[str, Reading], cells: _Cells) -> _Survey:
    distinct = set(cells)
    found = {text: read.form for text in distinct if (read := readings[text]) is not TEXT}
    forms = list(found.values())
    counts = frozenset(
        [(TEXT.form, len(distinct) - len(forms)), *[(own, forms.count(own)) for own in set(forms)]]
    )
    return _Survey(frozenset(found), counts, decimal_marks(counts), Form.SPACE_GROUPS in forms)


def _has_lists(table: Table, at: int, is_by_row: bool, language: Language) -> bool:
    """Whether a text such as "256 512" is two lines there."""
    if not table.markup:
        return False
    texts = table.rows[at] if is_by_row else map(itemgetter(at), table.rows)
    markup = table.markup[at] if is_by_row else map(itemgetter(at), table.markup)
    readings = readings_in(language)
    return any(
        readings[text].form is Form.SPACE_GROUPS
        for text, cell in zip(texts, markup, strict=True)
        if cell and cell.items
    )
