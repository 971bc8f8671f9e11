"""A graph's model: infer the subjects' class, and score the relations of each other column."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from natkey_dagster.relations import storage
from natkey_dagster.relations.default.evidence import Candidates, Evidence, Hidden
from natkey_dagster.relations.default.knowledge import Knowledge
from natkey_dagster.relations.default.ranker import Ranker
from natkey_dagster.relations.relation import Relation, check_subject, decide
from natkey_dagster.tables.table import Table

_NO_CLASS = 0.05


class Ranked(NamedTuple):
    """The likeliest relations of one pair of columns."""

    relations: np.ndarray
    probabilities: np.ndarray
    agreeing: np.ndarray
    """The share of the rows that have the relation in the graph, with the cell's value."""


@dataclass(frozen=True)
class RelationModel:
    iris: list[str]
    knowledge: Knowledge
    class_ranker: Ranker
    relation_ranker: Ranker
    threshold: float
    ablation: dict[str, Sequence[int]]
    """By the evidence allowed, the counts of a `Score` on held-out synthetic tables."""
    looks_up: bool = True
    """If not, it predicts as if the graph held none of a table's entities."""
    id: str = ""
    """A hash of everything else."""
    ranges: dict[str, Sequence] = field(default_factory=dict)
    """By IRI, the fields of a `Range`. Older models have none."""
    sampled: list[int] = field(default_factory=list)
    """The relations of which the graph has more facts than were kept."""

    @classmethod
    def load(cls, path: Path) -> "RelationModel":
        return storage.load(cls, path)

    def save(self, path: Path) -> None:
        storage.save(self, path)

    def predict(
        self, tables: Sequence[Table], subjects: Sequence[int | None]
    ) -> list[list[Relation]]:
        """Each table's relations, in column order. A table whose subject is None has none."""
        return [
            [] if subject is None else self.relations(table, subject, Hidden(not self.looks_up))
            for table, subject in zip(tables, subjects, strict=True)
        ]

    def relations(self, table: Table, subject: int, hidden: Hidden) -> list[Relation]:
        options = [
            Relation(subject, column, self.iris[relation], probability)
            for column, own in self.ranked(table, subject, hidden).items()
            for relation, probability in zip(
                own.relations.tolist(), own.probabilities.tolist(), strict=True
            )
            if probability >= self.threshold
        ]
        return decide(options, table.column_names)

    def ranked(self, table: Table, subject: int, hidden: Hidden) -> dict[int, Ranked]:
        """By object column."""
        if not table.rows:
            return {}
        check_subject(table, subject)
        columns = candidates(Evidence(self.knowledge, table, subject, hidden), self.class_ranker)
        scores = self.relation_ranker.probabilities([own.features for own in columns.values()])
        return {
            column: Ranked(own.relations, probabilities, own.features["agreeing"])
            for (column, own), probabilities in zip(columns.items(), scores, strict=True)
        }


def candidates(evidence: Evidence, class_ranker: Ranker) -> dict[int, Candidates]:
    (classes,) = class_ranker.probabilities([evidence.of_classes()])
    # The subjects are nearly always of some class, even if none is likely by itself.
    return evidence.of_relations(classes / (classes.sum() + _NO_CLASS))
