"""Boosted trees over named features, held to the direction in which each feature must count."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from natkey_dagster.keys.learning.trees import LEAVES, Trees
from natkey_dagster.relations.default.knowledge import Features

_AGAINST = {"disagreeing", "counting"}
_EITHER_WAY = {"class_certainty", "header_seen", "has_header", "variety", "numeric", "temporal"}


@dataclass(frozen=True)
class Ranker:
    features: list[str]
    trees: Trees

    @classmethod
    def fit(cls, groups: Sequence[Features], truths: Sequence[np.ndarray], trees: int) -> "Ranker":
        """More evidence never lowers a score, which keeps quirks of synthetic tables out."""
        from sklearn.ensemble import HistGradientBoostingClassifier

        names = list(groups[0])
        booster = HistGradientBoostingClassifier(
            max_iter=trees,
            max_leaf_nodes=LEAVES,
            max_features=0.2,
            max_bins=63,
            l2_regularization=10,
            monotonic_cst=[0 if n in _EITHER_WAY else -1 if n in _AGAINST else 1 for n in names],
            early_stopping=False,
            random_state=0,
        )
        inputs = np.concatenate([_matrix(group, names) for group in groups])
        return cls(names, Trees.of(booster.fit(inputs, np.concatenate(truths))))

    def probabilities(self, groups: Sequence[Features]) -> list[np.ndarray]:
        """At most one candidate of a group is right, so theirs add up to 1 or less."""
        if not groups:
            return []
        matrices = [_matrix(group, self.features) for group in groups]
        scores = 1 / (1 + np.exp(-self.trees.log_odds(np.concatenate(matrices))))
        ends = np.cumsum([len(matrix) for matrix in matrices])[:-1]
        return [own / max(own.sum(), 1) for own in np.split(scores, ends)]


def _matrix(group: Features, names: list[str]) -> np.ndarray:
    matrix = np.empty((len(names), np.size(group[names[0]])), dtype=np.float32)
    for row, name in zip(matrix, names, strict=True):
        row[:] = group[name]
    return matrix.T
