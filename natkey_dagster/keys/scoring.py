"""Precision, recall and F1 of one pick per table.

Strict scoring counts a wrong pick as a false positive and a false negative. The authors' scoring
counts it as a false positive only.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from natkey_dagster.keys.candidates import Columns

KINDS = ("any", "global", "local")


class Curve(NamedTuple):
    """Scores at each threshold, from the highest down."""

    threshold: np.ndarray
    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray


@dataclass(frozen=True)
class Picks:
    """For each table, a method's best candidate for one kind of key."""

    columns: Sequence[Columns]
    """Empty where the method has no candidate."""
    probability: np.ndarray
    is_right: np.ndarray
    has_key: np.ndarray

    @classmethod
    def judged(
        cls, columns: Sequence[Columns], probability: np.ndarray, keys: Sequence[set[Columns]]
    ) -> "Picks":
        is_right = [pick in right for pick, right in zip(columns, keys, strict=True)]
        return cls(
            columns,
            probability,
            np.array(is_right, dtype=bool),
            np.array([bool(each) for each in keys], dtype=bool),
        )

    @classmethod
    def pooled(cls, parts: Sequence["Picks"]) -> "Picks":
        arrays = np.hstack([(part.probability, part.is_right, part.has_key) for part in parts])
        columns = [pick for part in parts for pick in part.columns]
        return cls(columns, arrays[0], arrays[1] > 0, arrays[2] > 0)

    def where(self, kept: np.ndarray) -> "Picks":
        columns = list(compress(self.columns, kept))
        return Picks(columns, self.probability[kept], self.is_right[kept], self.has_key[kept])

    def answered(self, threshold: float | np.ndarray) -> np.ndarray:
        return (self.probability >= threshold) & (self.probability > 0)

    def outcomes(self, threshold: float | np.ndarray, strict: bool = True) -> np.ndarray:
        """Three rows of flags per table: true positive, false positive and false negative."""
        answered = self.answered(threshold)
        found = answered & self.is_right
        missed = self.has_key & ~(found if strict else answered)
        return np.array([found, answered & ~found, missed])

    def curve(self, strict: bool = True) -> Curve:
        order = np.argsort(-self.probability, kind="stable")[: (self.probability > 0).sum()]
        found = np.cumsum(self.is_right[order])
        missed = self.has_key.sum() - (found if strict else np.cumsum(self.has_key[order]))
        counts = np.array([found, np.arange(len(order)) + 1 - found, missed])
        threshold = self.probability[order]
        is_last = np.diff(threshold, append=0) < 0
        return Curve(threshold[is_last], *scores(counts[:, is_last]))

    def best_threshold(self, strict: bool = True) -> float:
        curve = self.curve(strict)
        return float(curve.threshold[curve.f1.argmax()]) if len(curve.f1) else 0.5

    def recall_at(self, precision: float, strict: bool = True) -> float:
        curve = self.curve(strict)
        return float(curve.recall[curve.precision >= precision].max(initial=0))

    def calibration_error(self) -> float:
        """How far probabilities are from the share of right picks, on average over ten bins."""
        bins = (self.probability * 10).astype(np.int64).clip(max=9)
        return float(abs(np.bincount(bins, self.probability - self.is_right)).sum() / len(bins))


def scores(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Precision, recall and F1 from the counts of the three outcomes."""
    found, wrong, missed = counts
    return (
        found / np.maximum(found + wrong, 1e-9),
        found / np.maximum(found + missed, 1e-9),
        2 * found / np.maximum(2 * found + wrong + missed, 1e-9),
    )


def f1_of(outcomes: np.ndarray) -> float:
    return float(scores(outcomes.sum(axis=1))[2])


def bootstrap_f1(outcomes: np.ndarray, groups: np.ndarray, samples: int = 1000) -> np.ndarray:
    """F1 in resamples of whole groups, such as pages. Equal groups give equal resamples."""
    names, group = np.unique(groups, return_inverse=True)
    counts = np.array([np.bincount(group, each) for each in outcomes])
    draws = np.random.RandomState(0).randint(len(names), size=(samples, len(names)))
    return scores(counts[:, draws].sum(axis=2))[2]
