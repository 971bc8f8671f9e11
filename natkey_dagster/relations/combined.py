"""A graph's model and the shipped one together, on every likely pair of columns."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from natkey_dagster.relations.default.evidence import Hidden
from natkey_dagster.relations.default.model import Ranked, RelationModel
from natkey_dagster.relations.facts.checking import Checker
from natkey_dagster.relations.pairs.model import THRESHOLD, PairModel, Pairs
from natkey_dagster.relations.relation import Relation, decide, has_relations, judged_rows, rounded
from natkey_dagster.tables.table import Table

WEIGHTS = np.array([0.0, 0.7, 0.4, 2.0])
"""Of 1, the shipped model's log-odds, the graph model's, and the share of agreeing rows."""
_FLOOR = 0.002
_SUBJECTS = 3
_LIKELY_SUBJECT = 0.15
_LINKED_ROWS = 20
_SHARED = 100
"""A graph that shares this many relations with DBpedia is about what Wikipedia is about."""
_UNSHARED = 0.05
"""The share of the shipped model's belief in a pair that goes to a relation it does not know."""
_FURTHER_SUBJECT = 0.9


class Opinions(NamedTuple):
    """What both models say of one pair of columns, for each relation that either considers."""

    subject: int
    object: int
    relations: np.ndarray
    shipped: np.ndarray
    own: np.ndarray
    agreeing: np.ndarray

    @property
    def evidence(self) -> np.ndarray:
        chances = np.clip([self.shipped, self.own], _FLOOR, 1 - _FLOOR)
        log_odds = np.log(chances / (1 - chances))
        return np.column_stack([np.ones(len(self.own)), *log_odds, self.agreeing])


class CombinedModel:
    """The shipped model knows tables, and the graph's model knows the graph and its facts."""

    needs_keys = True

    def __init__(self, own: RelationModel, shipped: PairModel) -> None:
        self.own, self._shipped = own, shipped
        self.id, self.ranges = own.id, own.ranges

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.own.knowledge.lookup, self.own.iris, self.own.sampled)

    def predict(
        self, tables: Sequence[Table], subjects: Sequence[int | None]
    ) -> list[list[Relation]]:
        return [
            decide(self._options(table, subject, pairs), table.column_names)
            for table, subject, pairs in zip(
                tables, subjects, self._shipped.score(tables), strict=True
            )
        ]

    def opinions(self, table: Table, main: int | None, pairs: Pairs) -> Iterator[Opinions]:
        rows = {
            pair: row for row, pair in enumerate(zip(pairs.subjects, pairs.objects, strict=True))
        }
        for subject in self._subjects(table, main, pairs):
            hidden = Hidden(not self.own.looks_up)
            for column, ranked in self.own.ranked(table, subject, hidden).items():
                row = rows.get((subject, column))
                beliefs = (
                    np.zeros(len(self._shipped.iris)) if row is None else pairs.probabilities[row]
                )
                yield Opinions(subject, column, *self._side_by_side(ranked, beliefs))

    def _options(self, table: Table, main: int | None, pairs: Pairs) -> Iterator[Relation]:
        is_like_dbpedia = len(self._shared) >= _SHARED
        every = list(self.opinions(table, main, pairs))
        confirmed: dict[int, float] = {}
        for opinions in every:
            best = opinions.agreeing.max(initial=0)
            confirmed[opinions.object] = max(best, confirmed.get(opinions.object, 0))
        for opinions in every:
            subject, column, relations, _, own, agreeing = opinions
            chances = 1 / (1 + np.exp(-opinions.evidence @ WEIGHTS))
            chances /= max(chances.sum(), 1)
            is_kept = chances >= THRESHOLD
            if not is_like_dbpedia:
                # The main subject wins, unless the facts side with another.
                own = own * (1 if subject == main else _FURTHER_SUBJECT)
                own *= 1 - (confirmed[column] - agreeing.max(initial=0)) / 2
                chances, is_kept = np.maximum(chances, own), is_kept | (own >= self.own.threshold)
            for relation, chance in zip(relations[is_kept], chances[is_kept].tolist(), strict=True):
                yield Relation(subject, column, self.own.iris[relation], rounded(chance))
        for option in self._shipped.options(pairs):
            if option.is_of_page and (relation := self._shared.get(option.relation)) is not None:
                yield option._replace(relation=self.own.iris[relation])

    def _subjects(self, table: Table, main: int | None, pairs: Pairs) -> list[int]:
        """The main one, those that the shipped model expects, and those that the graph knows."""
        if table.subject_column is not None or not has_relations(table):
            return [] if table.subject_column is None else [table.subject_column]
        beliefs: dict[int | None, float] = {}
        for subject, belief in zip(
            pairs.subjects, pairs.probabilities.sum(axis=1).tolist(), strict=True
        ):
            beliefs[subject] = max(belief, beliefs.get(subject, 0))
        likely = [
            subject
            for subject in sorted(beliefs, key=beliefs.__getitem__, reverse=True)
            if subject is not None
            and (beliefs[subject] >= _LIKELY_SUBJECT or self._is_in_graph(table, subject))
        ]
        return list(dict.fromkeys(likely if main is None else [main, *likely]))[:_SUBJECTS]

    def _is_in_graph(self, table: Table, column: int) -> bool:
        names = {table.rows[row][column] for row in judged_rows(table, _LINKED_ROWS)} - {""}
        links = self.own.knowledge.lookup.link([[name] for name in names])
        return self.own.looks_up and 2 * len(links.linked_rows) > len(names) > 1

    def _side_by_side(self, ranked: Ranked, beliefs: np.ndarray) -> list[np.ndarray]:
        shipped = np.full(len(self.own.iris) + 1, _UNSHARED * beliefs.sum())
        shipped[self._counterparts] = 0
        shipped = (shipped + np.bincount(self._counterparts, beliefs, len(shipped)))[:-1]
        own, agreeing = np.zeros((2, len(shipped)))
        own[ranked.relations], agreeing[ranked.relations] = ranked.probabilities, ranked.agreeing
        relations = np.flatnonzero((shipped > 2 * _UNSHARED) | (own > 0))
        return [relations, shipped[relations], own[relations], agreeing[relations]]

    @cached_property
    def _shared(self) -> Mapping[str, int]:
        """By DBpedia's IRI: the graph's relation with it, or the commonest that has its label."""
        knowledge = self.own.knowledge
        own = {iri: relation for relation, iri in enumerate(self.own.iris)}
        shared = {iri: own[iri] for iri in self._shipped.iris if iri in own}
        for iri in () if shared else self._shipped.iris:
            is_alike = knowledge.relation_labels.match(iri.rpartition("/")[2])[2] > 0.99
            if is_alike.any():
                shared[iri] = int((knowledge.fact_counts * is_alike).argmax())
        return shared

    @cached_property
    def _counterparts(self) -> np.ndarray:
        """For each of the shipped model's relations, the graph's, or one past its last."""
        return np.array([self._shared.get(iri, len(self.own.iris)) for iri in self._shipped.iris])
