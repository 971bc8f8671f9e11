"""The pair network with all that it needs to label tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from natkey_dagster.batches import batches
from natkey_dagster.relations import storage
from natkey_dagster.relations.pairs import SHIPPED
from natkey_dagster.relations.pairs.inputs import read_inputs
from natkey_dagster.relations.pairs.lexicon import Lexicon, Vocabulary
from natkey_dagster.relations.pairs.network import Weights, log_odds
from natkey_dagster.relations.relation import (
    JUDGED_COLUMNS,
    Relation,
    decide,
    has_relations,
    rounded,
)
from natkey_dagster.tables.table import Table

THRESHOLD = 0.4
_COLUMNS_AT_ONCE = 250


class Pairs(NamedTuple):
    """The scored pairs of one table. In `subjects` and `objects`, None is the page."""

    subjects: list[int | None]
    objects: list[int | None]
    probabilities: np.ndarray
    """For each pair and relation. Those of one object add up to 1 or less."""


@dataclass(frozen=True)
class PairModel:
    iris: list[str]
    ranges: dict[str, Sequence]
    """By IRI, the fields of a `Range`."""
    lexicon: Lexicon
    vocabulary: Vocabulary
    weights: Weights
    id: str = ""
    """A hash of everything else."""

    needs_keys = False
    checker = None

    def predict(
        self, tables: Sequence[Table], subjects: Sequence[int | None] = ()
    ) -> list[list[Relation]]:
        """Any column may be a subject, unless the table states one."""
        return [
            decide(self.options(pairs), table.column_names)
            for table, pairs in zip(tables, self.score(tables), strict=True)
        ]

    def score(self, tables: Sequence[Table]) -> Iterator[Pairs]:
        for batch in batches(tables, lambda table: table.width, _COLUMNS_AT_ONCE):
            are_judged = list(map(has_relations, batch))
            judged = [
                table for table, is_judged in zip(batch, are_judged, strict=True) if is_judged
            ]
            scored = self._score(judged)
            for is_judged in are_judged:
                yield next(scored) if is_judged else Pairs([], [], np.zeros((0, len(self.iris))))

    def _score(self, tables: Sequence[Table]) -> Iterator[Pairs]:
        inputs = read_inputs(tables, [table.subject_column for table in tables], self.lexicon)
        inputs = inputs._replace(tokens=self.vocabulary.rows(inputs.tokens))
        related, unrelated = log_odds(self.weights, inputs)
        odds = np.exp((related - unrelated[inputs.objects, None]).clip(-30, 30))
        totals = 1 + np.bincount(inputs.objects, odds.sum(axis=1)).astype(np.float32)
        odds /= totals[inputs.objects, None]
        pages = inputs.widths.cumsum() - inputs.widths
        starts = [*inputs.objects.searchsorted(pages).tolist(), len(odds)]
        for table, page, start, end in zip(tables, pages, starts, starts[1:], strict=False):
            names = [None, *range(min(table.width, JUDGED_COLUMNS)), table.subject_column]
            subjects, objects = (
                [names[at] for at in (own[start:end] - page).tolist()]
                for own in (inputs.subjects, inputs.objects)
            )
            yield Pairs(subjects, objects, odds[start:end])

    def options(self, pairs: Pairs) -> list[Relation]:
        """Each pair's likeliest relation, if it is likely enough."""
        subjects, objects, chances = pairs
        best = chances.argmax(axis=1)
        likely = np.flatnonzero(chances[np.arange(len(best)), best] >= THRESHOLD).tolist()
        return [
            Relation(subjects[at], objects[at], self.iris[best[at]], rounded(chances[at, best[at]]))
            for at in likely
        ]


@cache
def shipped_model() -> PairModel:
    return storage.load(PairModel, SHIPPED)
