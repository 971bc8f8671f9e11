"""The facts that a table states by its relations."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from natkey_dagster.relations.facts.fact import KNOWN, Fact
from natkey_dagster.relations.facts.literals import Literal, literal_of
from natkey_dagster.relations.facts.mentions import column_mentions
from natkey_dagster.relations.ranges import ANY, ENTITY, TEXT, Range
from natkey_dagster.relations.relation import Relation
from natkey_dagster.tables.table import Item, Table
from natkey_dagster.values.cells import readings_in
from natkey_dagster.values.columns import Format, settle
from natkey_dagster.values.formats import formats_of
from natkey_dagster.values.language import language_named

if TYPE_CHECKING:
    from natkey_dagster.relations.facts.checking import Checker

_Objects = Sequence[tuple[Item, Literal | None]]


def facts_of(
    table: Table,
    relations: Sequence[Relation],
    ranges: Mapping[str, Sequence],
    language: str = "",
    checker: "Checker | None" = None,
) -> list[Fact]:
    """A number without a unit, where the relation has one, is a fact only if the graph has it."""
    reader = _Reader(table, language)
    facts = []
    for relation in relations:
        wanted = Range(*ranges.get(relation.relation, ()))
        own = reader.facts(relation, wanted)
        facts += checker.checked(own, wanted) if checker else own
    return [
        own for own in facts if not (own.literal and own.literal.lacks_unit) or own.status == KNOWN
    ]


class _Reader:
    def __init__(self, table: Table, language: str) -> None:
        self._table, self._language = table, language_named(language)
        self._subjects: dict[int | None, dict[int, Sequence[Item]]] = {}

    def facts(self, relation: Relation, wanted: Range) -> list[Fact]:
        """Where both cells are lists, nothing says which items go together."""
        objects, silent = self._objects(relation.object, wanted), self._silent(relation.object)
        return [
            Fact(row, relation, subject, item, literal)
            for row, subjects in self._subjects_in(relation.subject).items()
            if (len(subjects) == 1 or len(objects[row]) == 1) and row not in silent
            for subject in subjects
            for item, literal in objects[row]
            if item != subject
        ]

    def _silent(self, column: int | None) -> set[int]:
        """The rows of totals, and those in which a note spans this column and two more."""
        if column is None:
            return set(self._table.total_rows)
        near = slice(max(column - 2, 0), column + 3)
        return set(self._table.total_rows).union(
            [
                row
                for row, cells in enumerate(self._table.rows)
                if cells[column] and cells[near].count(cells[column]) > 2
            ]
        )

    def _subjects_in(self, column: int | None) -> dict[int, Sequence[Item]]:
        """By row."""
        if column not in self._subjects:
            rows, silent = self._table.rows, self._silent(column)
            self._subjects[column] = {
                row: items if len(items) == 1 else _subjects(items, rows[row][column or 0])
                for row, items in enumerate(self._mentions(column, at_commas=False))
                if row not in silent
            }
        return self._subjects[column]

    def _mentions(self, column: int | None, at_commas: bool) -> list[tuple[Item, ...]]:
        if column is None:
            return [(Item(self._table.page_title, self._table.page_title),)] * len(self._table.rows)
        return column_mentions(self._table, column, at_commas)

    def _objects(self, column: int | None, wanted: Range) -> list[_Objects]:
        rows, kind = self._table.rows, wanted.kind
        if column is None or kind in (ENTITY, TEXT, ANY):
            named: list[_Objects] = [
                [(Item(item.text) if kind == TEXT else item, None) for item in items]
                for items in self._mentions(column, not wanted.has_commas)
            ]
            if column is None or kind != ANY:
                return named
        else:
            named = [()] * len(rows)
        texts, readings = [row[column] for row in rows], readings_in(self._language)
        literals = {
            text: [(Item(text), literal)]
            for text in set(texts)
            if (literal := literal_of(settle(readings[text], self._formats[column]), wanted))
        }
        return list(map(literals.get, texts, named))

    @cached_property
    def _formats(self) -> list[Format]:
        return formats_of(self._table, self._language, is_upright=True).formats


def _subjects(items: tuple[Item, ...], cell: str) -> Sequence[Item]:
    """Beside a link, other lines are remarks. Of `Albany, New York` only Albany is the subject."""
    linked = [item for item in items if item.link]
    is_qualified = len(linked) == 2 and f"{linked[0].text}, {linked[1].text}" in cell
    return linked[:1] if is_qualified else linked or items[:1]
