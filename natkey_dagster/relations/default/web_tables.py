"""Synthetic tables that look like the web's: several columns, some of them no relation at all."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from natkey_dagster.relations.default import spelling
from natkey_dagster.relations.default.alignment import Column
from natkey_dagster.relations.default.evidence import Hidden
from natkey_dagster.relations.default.labels import header_key
from natkey_dagster.relations.graph import Graph
from natkey_dagster.tables.table import Table

_POOL = 150
"""Entities of a class that are looked at to fill one table."""

_Facts = dict[int, list[str]]
_Filled = tuple[str, list[str], int | None]
"""A column's header, cells and relation."""


class WebTable(NamedTuple):
    """The subjects are in column 0."""

    table: Table
    subject_class: int
    relations: dict[int, int]
    """By column. The other columns have none."""
    hidden: Hidden


class WebTables:
    """Draws tables about `subjects`, with headers and unrelated columns from a corpus."""

    def __init__(
        self,
        graph: Graph,
        subjects: np.ndarray,
        corpus: Sequence[Column],
        votes: Sequence[tuple[str, int]],
        seed: int,
    ) -> None:
        self._rng = random.Random(seed)
        self._names = graph.entities["labels"].list.first()
        self._labels = graph.relations["labels"].to_list()
        self._range_labels = graph.relations["range_labels"].to_list()
        self._class_labels = graph.classes["labels"].to_list()
        self._facts: dict[int, _Facts] = defaultdict(lambda: defaultdict(list))
        for subject, relation, value in graph.facts.filter(
            subjects[graph.facts["subject"].to_numpy()]
        ).iter_rows():
            self._facts[subject][relation].append(value)
        classes = graph.entities["class"].to_list()
        self._members = _grouped([(entity, classes[entity]) for entity in self._facts])
        self._voted = _grouped(votes)
        self._aligned = _grouped([(c.header, relation) for c in corpus for relation in c.relations])
        self._subject_headers = _grouped([(c.header, c.subject_class) for c in corpus])
        self._unrelated = [c for c in corpus if not c.relations and c.subject_class is None]
        words = [word for column in corpus for word in column.header.split()]
        self._words = words or [spelling.made_up_word(self._rng) for _ in range(100)]

    def draw(self) -> WebTable:
        rng = self._rng
        subject_class = self._draw_class()
        entities, relations = self._draw_rows(subject_class)
        columns = [self._related(entities, relation, subject_class) for relation in relations]
        expected = {relation for entity in entities for relation in self._facts[entity]}
        others = (
            self._other(len(entities), expected) for _ in range(rng.choice([0, 1, 1, 2, 2, 3, 4]))
        )
        columns += filter(None, others)
        rng.shuffle(columns)
        names = list(map(spelling.name_speller(rng), self._names.gather(entities)))
        headers, cells, truth = zip(
            (self._subject_header(subject_class), names, None), *columns, strict=True
        )
        table = Table(
            [list(row) for row in zip(*cells, strict=True)],
            [list(headers)] if rng.random() > 0.06 else [],
            caption=self._caption(subject_class),
        )
        in_graph = rng.choice([0, rng.random() ** 2, rng.random()])
        hidden = Hidden(
            [entity for entity in entities if rng.random() >= in_graph],
            [relation for relation in relations if rng.random() < 0.15],
        )
        related = {
            column: relation for column, relation in enumerate(truth) if relation is not None
        }
        return WebTable(table, subject_class, related, hidden)

    def _draw_class(self) -> int:
        weights = [len(members) ** 0.7 for members in self._members.values()]
        return self._rng.choices(list(self._members), weights)[0]

    def _draw_rows(self, subject_class: int) -> tuple[list[int], list[int]]:
        """Some relations of the class, and the entities that have most of them."""
        rng, members = self._rng, self._members[subject_class]
        pool = rng.sample(members, min(len(members), _POOL))
        counts = Counter(relation for entity in pool for relation in self._facts[entity])
        # Tables favour the relations that many entities have, and those that the corpus shows.
        weights = {
            r: count**0.7 * (1 + len(self._aligned.get(r, ()))) ** 0.3
            for r, count in counts.items()
        }
        drawn = rng.choices(list(weights), list(weights.values()), k=rng.randint(1, 5))
        relations = list({header_key(self._labels[r][0]): r for r in drawn}.values())
        pool.sort(
            key=lambda entity: -sum(1 / counts[r] for r in relations if r in self._facts[entity])
        )
        entities = pool[: rng.choice([5, 8, 12, 20, 40])]
        rng.shuffle(entities)
        return entities, [r for r in relations if any(r in self._facts[e] for e in entities)]

    def _related(self, entities: list[int], relation: int, subject_class: int) -> _Filled:
        """Where the graph has no value, or the table disagrees with it, another row's will do."""
        rng = self._rng
        own = [self._facts[entity].get(relation) for entity in entities]
        known = [values for values in own if values]
        spell = spelling.column_speller([value for values in known for value in values], rng)
        wrong, blank = rng.choice([0, 0.1, 0.3, 0.6]), rng.choice([0, 0, 0, 0, 0.2, 0.8])
        chosen = [
            values if values and rng.random() >= wrong else rng.choice(known) for values in own
        ]
        cells = [spell(values) if rng.random() >= blank else "" for values in chosen]
        return self._header(relation, subject_class), cells, relation

    def _header(self, relation: int, subject_class: int) -> str:
        rng, labels = self._rng, self._labels[relation]
        words = [*self._class_labels[subject_class][0].split(), *rng.choices(self._words, k=3)]
        sources = [
            (8, [spelling.header_from(labels[0], words, rng)]),
            (1, [spelling.header_from(rng.choice(labels), words, rng)]),
            (min(len(self._aligned.get(relation, ())), 6), self._aligned.get(relation)),
            (1, self._voted.get(relation)),
            (0.5, self._range_labels[relation][:1]),
            (1.5, [spelling.made_up_word(rng)]),
        ]
        return self._from_one_of(sources)

    def _subject_header(self, subject_class: int) -> str:
        labels = self._class_labels[subject_class]
        return self._from_one_of(
            [
                (4, [spelling.header_from(labels[0], ["name"], self._rng)]),
                (0.5, labels),
                (3, self._subject_headers.get(subject_class)),
                (3, ["Name", "", spelling.made_up_word(self._rng)]),
            ]
        )

    def _caption(self, subject_class: int) -> str:
        about = self._rng.choice([subject_class, subject_class, self._draw_class()])
        return f"List of {self._class_labels[about][0]}" if self._rng.random() < 0.3 else ""

    def _from_one_of(self, sources: Sequence[tuple[float, Sequence[str] | None]]) -> str:
        weights, pools = zip(*((weight, pool) for weight, pool in sources if pool), strict=True)
        return self._rng.choice(self._rng.choices(pools, weights)[0])

    def _other(self, rows: int, expected: set[int]) -> _Filled | None:
        """A column with no relation, unless its header names one that these subjects do have."""
        rng = self._rng
        source = rng.random()
        if source < 0.1:
            header, cells = self._mismatched(rows, expected)
        elif source < 0.65 and self._unrelated:
            header, own, *_ = rng.choice(self._unrelated)
            cells = [own[row % len(own)] for row in range(rows)]
        else:
            header, cells = spelling.unrelated_column(rows, rng)
        key = header_key(header)
        names = (
            name for r in expected for name in (self._labels[r][0], *self._aligned.get(r, ())[:5])
        )
        return None if key and key in map(header_key, names) else (header, cells, None)

    def _mismatched(self, rows: int, expected: set[int]) -> tuple[str, list[str]]:
        """The paper's negative: a column about other subjects, of a relation that these lack."""
        subject_class = self._draw_class()
        entities, relations = self._draw_rows(subject_class)
        if relations[0] in expected:
            return spelling.unrelated_column(rows, self._rng)
        header, cells, _ = self._related(entities, relations[0], subject_class)
        return header, self._rng.choices(cells, k=rows)


def _grouped(pairs: Sequence[tuple]) -> dict:
    """The first items of the pairs, by their second."""
    groups = defaultdict(list)
    for item, group in pairs:
        groups[group].append(item)
    return dict(groups)
