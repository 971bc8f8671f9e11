"""The pair network with all that it needs to label tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import compress, pairwise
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
_COLUMNS_AT_ONCE = 500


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
            decide(self.options(pairs), table.column_names) if pairs.objects else []
            for table, pairs in zip(tables, self.score(tables, THRESHOLD), strict=True)
        ]

    def score(self, tables: Sequence[Table], least: float = 0) -> Iterator[Pairs]:
        """An object may be left out if no relation to it has the probability `least`."""
        unrelated = Pairs([], [], np.zeros((0, len(self.iris))))
        for batch in batches(tables, lambda table: table.width, _COLUMNS_AT_ONCE):
            are_judged = list(map(has_relations, batch))
            scored = self._score(list(compress(batch, are_judged)), least)
            yield from (next(scored) if is_judged else unrelated for is_judged in are_judged)

    def _score(self, tables: Sequence[Table], least: float) -> Iterator[Pairs]:
        inputs = read_inputs(tables, [table.subject_column for table in tables], self.lexicon)
        inputs = inputs._replace(tokens=self.vocabulary.rows(inputs.tokens))
        related, unrelated = log_odds(self._single_weights, inputs)
        # Odds are greater than their probability.
        best = _odds(related.max(axis=1) - unrelated[inputs.objects])
        is_kept = np.bincount(inputs.objects, best >= least)[inputs.objects] > 0
        subjects, objects = inputs.subjects[is_kept], inputs.objects[is_kept]
        odds = _odds(related[is_kept] - unrelated[objects, None])
        odds /= 1 + np.bincount(objects, odds.sum(axis=1)).astype(np.float32)[objects, None]
        names = [
            name
            for table, width in zip(tables, inputs.widths.tolist(), strict=True)
            for name in [None, *range(min(width - 1, JUDGED_COLUMNS)), table.subject_column][:width]
        ]
        named = [[names[at] for at in own.tolist()] for own in (subjects, objects)]
        for start, end in pairwise([0, *objects.searchsorted(inputs.widths.cumsum()).tolist()]):
            yield Pairs(named[0][start:end], named[1][start:end], odds[start:end])

    @cached_property
    def _single_weights(self) -> Weights:
        """Half precision keeps the file small, but is slow to compute with."""
        return replace(self.weights, tokens=self.weights.tokens.astype(np.float32))

    def options(self, pairs: Pairs) -> list[Relation]:
        """Each pair's likeliest relation, if it is likely enough."""
        subjects, objects, chances = pairs
        best = chances.argmax(axis=1)
        likely = np.flatnonzero(chances[np.arange(len(best)), best] >= THRESHOLD).tolist()
        return [
            Relation(subjects[at], objects[at], self.iris[best[at]], rounded(chances[at, best[at]]))
            for at in likely
        ]


def _odds(logarithms: np.ndarray) -> np.ndarray:
    return np.exp(logarithms.clip(-30, 30))


@cache
def shipped_model() -> PairModel:
    return storage.load(PairModel, SHIPPED)
