"""The formats of a table's columns, kept up to date from one version to the next."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain, compress
from operator import attrgetter, itemgetter
from typing import NamedTuple

from natkey_dagster.tables.orientation import orientation_of
from natkey_dagster.tables.table import Table
from natkey_dagster.values.cells import readings_in
from natkey_dagster.values.columns import Format, Forms, decimal_marks, judge
from natkey_dagster.values.headers import Hints, header_cells, read_header, starts_with_years
from natkey_dagster.values.language import Language
from natkey_dagster.values.value import Form

_form_of = attrgetter("form")


class Formats(NamedTuple):
    by_row_from: int | None
    """An infobox or a transposed table has an attribute in each row, and so a format for each.
    This is then the first column that holds values and not names."""
    formats: list[Format]
    fresh: list[tuple[Format, Collection[str]]]
    """At least the texts that no earlier version had in this format."""


class _Line:
    """The texts of one column, or of one row that is an attribute."""

    __slots__ = ("basis", "format", "forms", "fresh", "hints", "marks", "texts")
    format: Format

    def __init__(self, texts: Iterable[str], hints: Hints, language: Language) -> None:
        self.texts, self.hints = Counter(texts), hints
        self.forms: Forms = Counter(
            map(_form_of, map(readings_in(language).__getitem__, self.texts))
        )
        self.marks = decimal_marks(self.forms)
        self.fresh: Collection[str] = self.texts
        self.basis: object = None
        """What its format was judged on, beside its forms."""

    def change(self, added: Iterable[str], removed: Iterable[str], language: Language) -> None:
        texts, forms, readings = self.texts, self.forms, readings_in(language)
        before = dict(forms)
        self.fresh = fresh = []
        for text in added:
            if text not in texts:
                fresh.append(text)
                forms[readings[text].form] += 1
            texts[text] += 1
        for text in removed:
            texts[text] -= 1
            if not texts[text]:
                texts.pop(text)
                forms[readings[text].form] -= 1
        if before != dict(forms):
            self.forms, self.basis = +forms, None
            self.marks = decimal_marks(self.forms)


class Survey:
    """Give it the versions of a table in turn. They share most rows, and only the others cost."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._header: list[list[str]] | None = None
        self._rows: dict[int, list[str]] = {}
        self._columns: list[_Line] = []
        self._attribute_rows: dict[tuple[object, ...], _Line] = {}

    def formats(self, table: Table) -> Formats:
        if starts_with_years(table):
            first = 0 if table.rows[0][0].isdecimal() else 1
        elif table.width > 1 and (table.kind == "infobox" or orientation_of(table) == "transposed"):
            first = 1
        else:
            return self.column_formats(table)
        return self._judge([self._attribute_row(row, first) for row in table.rows], table, first)

    def column_formats(self, table: Table) -> Formats:
        """For a table that is known to have an attribute in each column."""
        rows = dict(zip(map(id, table.rows), table.rows, strict=True))
        added = [rows[each] for each in rows.keys() - self._rows.keys()]
        is_same = table.header == self._header and table.width == len(self._columns)
        if is_same and 3 * len(added) < len(rows):
            removed = [self._rows[each] for each in self._rows.keys() - rows.keys()]
            for at, column in enumerate(self._columns):
                new, old = [row[at] for row in added], [row[at] for row in removed]
                if new != old:
                    column.change(new, old, self._language)
        else:
            columns = zip(*rows.values(), strict=True) if rows else [()] * table.width
            self._columns = [
                _Line(texts, read_header(cells, self._language), self._language)
                for texts, cells in zip(columns, header_cells(table), strict=True)
            ]
        self._header, self._rows = table.header, rows
        return self._judge(self._columns, table, None)

    def _attribute_row(self, row: list[str], first: int) -> _Line:
        key = first, *row
        if not (line := self._attribute_rows.get(key)):
            hints = read_header(tuple(row[:first]) if row[0] != row[-1] else (), self._language)
            line = self._attribute_rows[key] = _Line(row[first:], hints, self._language)
        return line

    def _judge(self, lines: list[_Line], table: Table, by_row_from: int | None) -> Formats:
        is_by_row = by_row_from is not None
        marks = frozenset(chain.from_iterable(map(attrgetter("marks"), lines)))
        fresh = []
        for at, line in enumerate(lines):
            has_lists = Form.SPACE_GROUPS in line.forms and self._has_lists(table, at, is_by_row)
            if line.basis != (marks, has_lists):
                old = getattr(line, "format", None)
                line.basis = marks, has_lists
                line.format = judge(line.forms, line.hints, marks, has_lists, self._language)
                line.fresh = line.fresh if line.format == old else line.texts
            if line.fresh:
                fresh.append((line.format, line.fresh))
                line.fresh = ()
        return Formats(by_row_from, [line.format for line in lines], fresh)

    def _has_lists(self, table: Table, at: int, is_by_row: bool) -> bool:
        """Whether a text such as "256 512" is two lines there."""
        if not table.markup:
            return False
        texts = table.rows[at] if is_by_row else map(itemgetter(at), table.rows)
        markup = table.markup[at] if is_by_row else list(map(itemgetter(at), table.markup))
        readings = readings_in(self._language)
        return any(
            cell.items and readings[text].form is Form.SPACE_GROUPS
            for text, cell in zip(compress(texts, markup), filter(None, markup), strict=True)
        )
