"""Synthetic tables that look like the web's: several columns, some of them no relation at all."""

import random
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from natkey_dagster.relations.default import spelling
from natkey_dagster.relations.default.alignment import Column
from natkey_dagster.relations.default.evidence import Hidden
from natkey_dagster.relations.default.values import DATE, YEAR
from natkey_dagster.relations.default.web_headers import WebHeaders, grouped
from natkey_dagster.relations.graph import Graph
from natkey_dagster.tables.table import Markup, Table

_POOL = 150
"""Entities of a class that are looked at to fill one table."""
_UNRECORDED = 0.2
"""The share of columns whose relation the graph seldom or never records for their class."""
_USUAL = 0.85
"""The share that go by the commonest of the relations that hold their values."""
_RENAMED = 0.15
"""The share whose relation it records only for other things, with other values."""
_SHOWN = 0.22
"""The share of tables with a class, relations and headers that a large corpus shows together."""
_STRANGE_NAMES = 0.12
"""The share of tables whose subjects' names say nothing of their class."""


class WebTable(NamedTuple):
    """The subjects are in column 0."""

    table: Table
    subject_class: int
    relations: dict[int, int]
    """By column. The other columns have none."""
    hidden: Hidden


class _Drawn(NamedTuple):
    header: str
    cells: list[str]
    relation: int | None = None


class WebTables:
    """Draws tables about `subjects`. `kinds` holds each relation's usual kind of value."""

    def __init__(
        self,
        graph: Graph,
        subjects: np.ndarray,
        kinds: Sequence[int],
        headers: WebHeaders,
        corpus: Sequence[Column],
        rng: random.Random,
    ) -> None:
        self._rng, self._headers, self._kinds = rng, headers, kinds
        self._names = graph.entities["labels"].list.first()
        self._facts: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        facts = graph.facts.filter(subjects[graph.facts["subject"].to_numpy()])
        for subject, relation, value in facts.iter_rows():
            self._facts[subject][relation].append(value)
        classes = graph.entities["class"].to_list()
        self._members = grouped((entity, classes[entity]) for entity in self._facts)
        self._of_kind = grouped((r, kinds[r]) for r in facts["relation"].unique().sort())
        self._years = {headers.key(relation): relation for relation in self._of_kind.get(YEAR, ())}
        self._used = {
            own: Counter(relation for entity in members for relation in self._facts[entity])
            for own, members in self._members.items()
        }
        aligned = grouped((c, c.subject_class) for c in corpus if c.relations)
        self._shown = {own: aligned[own] for own in self._members if own in aligned}
        self._unrelated = [c for c in corpus if not c.relations and not c.is_subject]
        self._unrelated_by_class = grouped((c, c.subject_class) for c in self._unrelated)

    def draw(self) -> WebTable:
        rng = self._rng
        has_header = rng.random() > 0.1
        subject_class, shown = self._draw_shown() or (self._draw_class(), {})
        entities, relations = self._draw_rows(subject_class, list(shown))
        columns = list(self._unrelated_columns(len(entities), subject_class))
        # Cells from the corpus are about other subjects, so they cannot be looked up.
        borrows = bool(shown) and rng.random() < 0.5
        in_graph = 0 if borrows else rng.choice([0, rng.random() ** 2, rng.random()])
        unrecorded = {}
        for relation in relations:
            if real := shown.get(relation):
                cells = _fill(real, len(entities)) if borrows else self._cells(entities, relation)
                column = _Drawn(real.header, cells, relation)
            else:
                relation, column = self._related(entities, relation, subject_class, has_header)
            if rng.random() < (_UNRECORDED if column.relation == relation else 0.8):
                unrecorded[relation] = rng.choice([0, 0.02, 0.1]) * (column.relation == relation)
            if all(column.relation != other.relation for other in columns):
                columns.append(column)
        rng.shuffle(columns)
        table = self._table(entities, subject_class, columns)
        return WebTable(
            table if has_header else replace(table, header=[]),
            subject_class,
            {at: own.relation for at, own in enumerate(columns, 1) if own.relation is not None},
            Hidden([entity for entity in entities if rng.random() >= in_graph], unrecorded),
        )

    def _related(
        self, entities: list[int], relation: int, subject_class: int, has_header: bool
    ) -> tuple[int, _Drawn]:
        """The relation that the graph has a column's values under, and the column.

        The column's own relation is another if it was renamed.
        """
        rng, uses = self._rng, self._used[subject_class]
        cells = self._cells(entities, relation)
        as_years = self._kinds[relation] == DATE and all(len(cell) <= 4 for cell in cells)
        if as_years or rng.random() < _USUAL:
            relation = self._usual(entities, relation, as_years, uses)
        column = _Drawn(self._headers.of_relation(relation, subject_class), cells, relation)
        if has_header and rng.random() < _RENAMED:
            column = self._renamed(column, self._kinds[relation], uses)
        return relation, column

    def _table(self, entities: list[int], subject_class: int, columns: list[_Drawn]) -> Table:
        rng = self._rng
        labels = self._names.gather(entities).to_list()
        names, markup = list(map(spelling.name_speller(rng), labels)), None
        if rng.random() < _STRANGE_NAMES:
            names = [spelling.made_up_word(rng).title() for _ in labels]
            markup = [[Markup(links=(label,)), *[None] * len(columns)] for label in labels]
        rows = zip(names, *(column.cells for column in columns), strict=True)
        header = [self._headers.of_subjects(subject_class), *(column.header for column in columns)]
        about = rng.choice([subject_class, subject_class, self._draw_class()])
        return Table(
            list(map(list, rows)),
            [header],
            markup=markup,
            caption=self._headers.caption(about) if rng.random() < 0.3 else "",
        )

    def _draw_class(self) -> int:
        weights = [len(members) ** 0.5 for members in self._members.values()]
        return self._rng.choices(list(self._members), weights)[0]

    def _draw_shown(self) -> tuple[int, dict[int, Column]] | None:
        """At times, a class and some relations with their headers, as often as the corpus has."""
        rng = self._rng
        weights = list(map(len, self._shown.values()))
        if rng.random() >= _SHOWN * sum(weights) / (sum(weights) + 100):
            return None
        (subject_class,) = rng.choices(list(self._shown), weights)
        columns = rng.choices(self._shown[subject_class], k=rng.randint(1, 4))
        uses = self._used[subject_class]
        return subject_class, {max(c.relations, key=uses.__getitem__): c for c in columns}

    def _draw_rows(self, subject_class: int, wanted: list[int]) -> tuple[list[int], list[int]]:
        """Some relations of the class, the `wanted` if it can, and entities that have most."""
        rng, members = self._rng, self._members[subject_class]
        pool = rng.sample(members, min(len(members), _POOL))
        counts = Counter(relation for entity in pool for relation in self._facts[entity])
        # Tables favour the relations that many entities have, and those that the corpus shows.
        weights = [n * (1 + self._headers.popularity(r)) ** 0.3 for r, n in counts.items()]
        drawn = [relation for relation in wanted if relation in counts]
        drawn = drawn or rng.choices(list(counts), weights, k=rng.randint(1, 5))
        relations = list({self._headers.key(r): r for r in drawn}.values())
        pool.sort(key=lambda e: -sum(1 / counts[r] for r in relations if r in self._facts[e]))
        entities = pool[: rng.choice([5, 8, 12, 20, 40])]
        rng.shuffle(entities)
        return entities, [r for r in relations if any(r in self._facts[e] for e in entities)]

    def _cells(self, entities: list[int], relation: int) -> list[str]:
        """Where the graph has no value, or the table disagrees with it, another row's will do."""
        rng = self._rng
        own = [self._facts[entity].get(relation) for entity in entities]
        known = [values for values in own if values]
        spell = spelling.column_speller([value for values in known for value in values], rng)
        wrong, blank = rng.choice([0, 0.1, 0.3, 0.6, 0.9]), rng.choice([0, 0, 0, 0, 0.2, 0.8])
        if self._kinds[relation] in (DATE, YEAR):
            wrong /= 2  # Dates do not go stale.
        chosen = [
            values if values and rng.random() >= wrong else rng.choice(known) for values in own
        ]
        return [spell(values) if rng.random() >= blank else "" for values in chosen]

    def _usual(self, entities: list[int], relation: int, as_years: bool, uses: Counter[int]) -> int:
        """Of the relations that hold the column's values, the one that the class `uses` most.

        Years that were cut from dates belong to a relation of years, if there is one.
        """
        if as_years and (twin := self._years.get(self._headers.key(relation))) is not None:
            return twin
        rows = [facts for facts in map(self._facts.__getitem__, entities) if relation in facts]
        same = Counter(
            other
            for facts in rows
            for other, values in facts.items()
            if facts[relation][0][: 4 if as_years else None] in values
        )
        holding = [other for other, count in same.items() if count >= 0.7 * len(rows)]
        return max(holding, key=uses.__getitem__, default=relation)

    def _renamed(self, column: _Drawn, kind: int, expected: Container[int]) -> _Drawn:
        """The cells as values of another relation of their kind, which only the header tells."""
        relation = self._rng.choice(self._of_kind[kind])
        if relation in expected:
            return column
        return _Drawn(self._headers.label(relation), column.cells, relation)

    def _unrelated_columns(self, rows: int, subject_class: int) -> Iterator[_Drawn]:
        rng = self._rng
        for _ in range(rng.choice([0, 1, 2, 2, 3, 4, 5])):
            source = rng.random()
            if source < 0.15:
                column = self._mismatched(rows, rng.choice([subject_class, self._draw_class()]))
            elif source < 0.75 and self._unrelated:
                alike = self._unrelated_by_class.get(subject_class, [])
                pool = alike if source < 0.45 and len(alike) > 20 else self._unrelated
                real = rng.choice(pool)
                column = _Drawn(real.header, _fill(real, rows))
            elif source < 0.96:
                column = _Drawn(*spelling.unrelated_column(rows, rng))
            else:
                yield self._links(rows)
                continue
            if rng.random() >= self._headers.doubt(column.header, self._used[subject_class]):
                yield column

    def _links(self, rows: int) -> _Drawn:
        """One text in every row, such as `View profile`, under a header that is a label."""
        label = self._headers.any_label()
        texts = [label, f"{spelling.made_up_word(self._rng)} {label}", self._headers.unrelated()]
        return _Drawn(label, [self._rng.choice(texts)] * rows)

    def _mismatched(self, rows: int, other_class: int) -> _Drawn:
        """The paper's negative: values that belong to other subjects, under an unrelated header."""
        entities, relations = self._draw_rows(other_class, [])
        cells = self._rng.choices(self._cells(entities, relations[0]), k=rows)
        return _Drawn(self._headers.unrelated(), cells)


def _fill(column: Column, rows: int) -> list[str]:
    return [column.cells[row % len(column.cells)] for row in range(rows)]
