"""Logistic regressions, fitted by scikit-learn and kept as plain arrays."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from natkey_dagster.keys.learning.tokens import BUCKETS, NOTHING

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_STEP = 1 / 64
"""Tokens' weights are kept as bytes, in these units."""


class TrainingData(NamedTuple):
    """The answers that a part of the model learns, with an item for each column or candidate."""

    is_true: np.ndarray
    weights: np.ndarray
    folds: np.ndarray

    def where(self, kept: np.ndarray) -> "TrainingData":
        return TrainingData(*(each[kept] for each in self))


class Wording(NamedTuple):
    """What a linear model reads, with a row for each column or candidate."""

    tokens: np.ndarray
    numbers: np.ndarray

    @classmethod
    def of(cls, *tokens: np.ndarray) -> "Wording":
        return cls(np.hstack(tokens), np.zeros((len(tokens[0]), 0)))

    def where(self, kept: np.ndarray) -> "Wording":
        return Wording(self.tokens[kept], self.numbers[kept])


@dataclass(frozen=True)
class Linear:
    token_weights: np.ndarray
    number_weights: np.ndarray
    """The last is the constant."""

    @classmethod
    def fit(cls, wording: Wording, is_true: np.ndarray, strength: float) -> "Linear":
        """`strength` is the inverse of the penalty."""
        matrix, used = _matrix(wording)
        return cls._of(_fitted(matrix, is_true, np.ones(len(is_true)), strength), used)

    @classmethod
    def cross_fit(
        cls, wording: Wording, data: TrainingData, strength: float
    ) -> tuple["Linear", np.ndarray]:
        """The average of one model per fold, each fitted without that fold, and each row's
        log-odds from the one that did not see it."""
        matrix, used = _matrix(wording)
        held_out, members = np.zeros(len(data.folds)), []
        for fold in np.unique(data.folds):
            unseen = data.folds == fold
            seen = ~unseen & (data.weights > 0)
            members.append(_fitted(matrix[seen], data.is_true[seen], data.weights[seen], strength))
            held_out[unseen] = (matrix @ members[-1])[unseen]
        return cls._of(np.mean(members, axis=0), used), held_out

    @classmethod
    def _of(cls, weights: np.ndarray, used: np.ndarray) -> "Linear":
        steps = np.zeros(BUCKETS, dtype=np.int8)
        steps[used] = (weights[: len(used)] / _STEP).round().clip(-127, 127)
        return cls(steps, weights[len(used) :])

    def log_odds(self, wording: Wording) -> np.ndarray:
        """Rounded, so that a row's result does not depend on the size of its batch."""
        numbers = wording.numbers.astype(np.float64) @ self.number_weights[:-1]
        return (self.of_tokens(wording.tokens) + numbers + self.number_weights[-1]).round(5)

    def of_tokens(self, tokens: np.ndarray) -> np.ndarray:
        """What they add to each row's log-odds."""
        return self.token_weights.take(tokens).sum(axis=1, dtype=np.int32) * _STEP


def _matrix(wording: Wording) -> tuple["csr_array", np.ndarray]:
    """A column for each bucket that is used more than once, then the numbers and a constant."""
    from scipy.sparse import csr_array, hstack

    tokens, numbers = wording
    is_used = np.bincount(tokens.ravel(), minlength=BUCKETS) > 1
    is_used[NOTHING] = False
    present, column = is_used[tokens], np.cumsum(is_used, dtype=np.int32) - 1
    starts = np.append(0, np.cumsum(present.sum(axis=1))).astype(np.int32)
    entries = np.ones(starts[-1]), column[tokens[present]], starts
    counts = csr_array(entries, (len(tokens), is_used.sum()))
    counts.sum_duplicates()
    dense = csr_array(np.column_stack([numbers, np.ones(len(tokens))]))
    return hstack([counts, dense], "csr"), np.flatnonzero(is_used)


def _fitted(
    matrix: "csr_array", is_true: np.ndarray, weights: np.ndarray, strength: float
) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    if is_true.all() or not is_true.any():
        return np.zeros(matrix.shape[1])
    model = LogisticRegression(
        C=strength, fit_intercept=False, solver="liblinear", dual=True, tol=1, random_state=0
    )
    return model.fit(matrix, is_true, weights).coef_[0]


@dataclass(frozen=True)
class Calibration:
    """From held-out scores to probabilities."""

    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, data: TrainingData) -> "Calibration":
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(solver="newton-cholesky").fit(scores, data.is_true, data.weights)
        return cls(model.coef_[0], model.intercept_)

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        """Rounded, so that the last bits of a sum never decide anything."""
        return logistic(scores @ self.weights + self.bias).round(6)


def logistic(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
