"""The facts that a table states by its relations."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from natkey_dagster.relations.facts.fact import KNOWN, Fact
from natkey_dagster.relations.facts.literals import Literal, literal_of
from natkey_dagster.relations.facts.mentions import column_mentions
from natkey_dagster.relations.ranges import ANY, ENTITY, TEXT, Range
from natkey_dagster.relations.relation import Relation
from natkey_dagster.tables.table import Item, Table
from natkey_dagster.values.typed import type_table
from natkey_dagster.values.value import Value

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
        own = list(reader.facts(relation, wanted))
        facts += checker.checked(own, wanted) if checker else own
    return [
        own for own in facts if not (own.literal and own.literal.lacks_unit) or own.status == KNOWN
    ]


class _Reader:
    def __init__(self, table: Table, language: str) -> None:
        self._table, self._language = table, language
        self._totals = set(table.total_rows)

    def facts(self, relation: Relation, wanted: Range) -> Iterator[Fact]:
        """Where both cells are lists, nothing says which items go together."""
        rows = zip(
            self._mentions(relation.subject, at_commas=False),
            self._objects(relation.object, wanted),
            strict=True,
        )
        for row, (named, objects) in enumerate(rows):
            subjects = _subjects(named, self._table.rows[row][relation.subject or 0])
            if min(len(subjects), len(objects)) == 1 and self._is_stated(row, relation):
                yield from (
                    Fact(row, relation, subject, item, literal)
                    for subject in subjects
                    for item, literal in objects
                    if item != subject
                )

    def _is_stated(self, row: int, relation: Relation) -> bool:
        """Not in a total, nor by a note that spans several columns."""
        cells = self._table.rows[row]
        columns = [at for at in relation[:2] if at is not None]
        spans = (cells[max(at - 2, 0) : at + 3].count(cells[at]) > 2 for at in columns if cells[at])
        return row not in self._totals and not any(spans)

    def _mentions(self, column: int | None, at_commas: bool) -> list[tuple[Item, ...]]:
        if column is None:
            return [(Item(self._table.page_title, self._table.page_title),)] * len(self._table.rows)
        return column_mentions(self._table, column, at_commas)

    def _objects(self, column: int | None, wanted: Range) -> list[_Objects]:
        rows = self._table.rows
        if column is None or wanted.kind in (ENTITY, TEXT, ANY):
            named: list[_Objects] = [
                [(Item(item.text) if wanted.kind == TEXT else item, None) for item in items]
                for items in self._mentions(column, not wanted.has_commas)
            ]
            if column is None or wanted.kind != ANY:
                return named
        else:
            named = [()] * len(rows)
        literals = (literal_of(row[column], wanted) for row in self._values)
        return [
            [(Item(row[column]), literal)] if literal else others
            for row, literal, others in zip(rows, literals, named, strict=True)
        ]

    @cached_property
    def _values(self) -> list[list[Value]]:
        return type_table(self._table, self._language, is_upright=True)


def _subjects(items: tuple[Item, ...], cell: str) -> Sequence[Item]:
    """Beside a link, other lines are remarks. Of `Albany, New York` only Albany is the subject."""
    linked = [item for item in items if item.link]
    is_qualified = len(linked) == 2 and f"{linked[0].text}, {linked[1].text}" in cell
    return linked[:1] if is_qualified else linked or items[:1]
