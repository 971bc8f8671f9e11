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

_WEIGHTS = np.array([0.0, 1.0, 0.22, 2.5])
"""Of 1, both models' log-odds and the share of agreeing rows, fitted on Wikipedia's tables."""
_FLOOR = 0.002
_CONFIRMED = 0.7
"""With this share of agreeing rows, the graph's model is heard whatever the other says."""
_OWN_SHARE, _OWN_THRESHOLD = 0.7, 0.32
"""For tables from elsewhere, which are what the graph's model was fitted to."""
_SHARED = 100
"""A graph that shares this many relations with DBpedia is about what Wikipedia is about."""
_UNSHARED = 0.05
"""The share of the shipped model's belief in a pair that goes to a relation it does not know."""
_SUBJECTS = 3
_LIKELY_SUBJECT = 0.15
_LINKED_ROWS = 20


class Opinions(NamedTuple):
    """What both models say of one pair of columns, for each relation that either considers."""

    subject: int
    object: int
    relations: np.ndarray
    shipped: np.ndarray
    own: np.ndarray
    agreeing: np.ndarray

    @property
    def joint(self) -> np.ndarray:
        chances = np.clip([self.shipped, self.own], _FLOOR, 1 - _FLOOR)
        evidence = [np.ones(len(self.own)), *np.log(chances / (1 - chances)), self.agreeing]
        joint = 1 / (1 + np.exp(-_WEIGHTS @ evidence))
        return joint / max(joint.sum(), 1)


class CombinedModel:
    """The shipped model knows tables, and the graph's model knows the graph and its facts."""

    needs_keys = True

    def __init__(self, own: RelationModel, shipped: PairModel) -> None:
        self.own, self._shipped = own, shipped
        self.id, self.ranges = own.id, own.ranges
        self._is_dbpedia = not set(own.iris).isdisjoint(shipped.iris)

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

    def _opinions(self, table: Table, main: int | None, pairs: Pairs) -> Iterator[Opinions]:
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
        every, is_from_wiki = list(self._opinions(table, main, pairs)), _is_from_wiki(table)
        confirmed: dict[int, float] = {}
        for opinions in every:
            best = opinions.agreeing.max(initial=0)
            confirmed[opinions.object] = max(best, confirmed.get(opinions.object, 0))
        for opinions in every:
            # A subject loses where the facts side with another.
            doubt = (confirmed[opinions.object] - opinions.agreeing.max(initial=0)) / 2
            opinions = opinions._replace(own=opinions.own * (1 - doubt))
            chances, threshold = self._weighed(opinions, opinions.subject == main, is_from_wiki)
            for at in np.flatnonzero(chances >= threshold):
                iri = self.own.iris[opinions.relations[at]]
                yield Relation(opinions.subject, opinions.object, iri, rounded(chances[at]))
        for option in self._shipped.options(pairs):
            if option.is_of_page and (relation := self._shared.get(option.relation)) is not None:
                yield option._replace(relation=self.own.iris[relation])

    def _weighed(
        self, opinions: Opinions, is_main: bool, is_from_wiki: bool
    ) -> tuple[np.ndarray, float]:
        """Probabilities and their threshold. The shipped model counts as far as it is at home."""
        joint, own = opinions.joint, opinions.own
        if len(self._shared) < _SHARED:
            return np.maximum(joint, own * (1 if is_main else 0.9)), self.own.threshold
        own = own * (_OWN_SHARE if is_main else _OWN_SHARE / 2)
        if is_from_wiki and self._is_dbpedia:
            return np.maximum(joint, own * (opinions.agreeing >= _CONFIRMED)), THRESHOLD
        return own + (1 - _OWN_SHARE) * joint, _OWN_THRESHOLD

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
        if self._is_dbpedia:
            own = {iri: relation for relation, iri in enumerate(self.own.iris)}
            return {iri: own[iri] for iri in self._shipped.iris if iri in own}
        shared = {}
        for iri in self._shipped.iris:
            is_alike = knowledge.relation_labels.match(iri.rpartition("/")[2])[2] > 0.99
            if is_alike.any():
                shared[iri] = int((knowledge.fact_counts * is_alike).argmax())
        return shared

    @cached_property
    def _counterparts(self) -> np.ndarray:
        """For each of the shipped model's relations, the graph's, or one past its last."""
        return np.array([self._shared.get(iri, len(self.own.iris)) for iri in self._shipped.iris])


def _is_from_wiki(table: Table) -> bool:
    cells = (cell for row in table.markup or () for cell in row)
    return table.revision_id is not None or any(cell and cell.links for cell in cells)
