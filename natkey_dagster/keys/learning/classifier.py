"""Trees and networks that answer one question together, and the calibration of their answer."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from natkey_dagster.keys.learning.network import Network, Scale
from natkey_dagster.keys.learning.trees import Trees


class Lesson(NamedTuple):
    """What a classifier learns from, with one item for each candidate."""

    inputs: np.ndarray
    is_true: np.ndarray
    weights: np.ndarray
    folds: np.ndarray

    def where(self, kept: np.ndarray) -> "Lesson":
        return Lesson(*(each[kept] for each in self))


class Effort(NamedTuple):
    """How long each member of a classifier learns."""

    trees: int
    learning_rate: float
    epochs: int
    decay: float


@dataclass(frozen=True)
class Classifier:
    trees: Trees
    scale: Scale
    network: Network

    @classmethod
    def fit(cls, lesson: Lesson, effort: Effort) -> tuple["Classifier", np.ndarray]:
        """The average of one member per fold, each fitted without that fold, and each row's
        log-odds from the member that did not see it."""
        inputs, is_true, weights, folds = lesson
        scale = Scale.fit(inputs)
        scaled, held_out = scale(inputs), np.zeros(len(inputs))
        forests, networks = [], []
        for fold in np.unique(folds).tolist():
            seen, unseen = folds != fold, folds == fold
            answers = is_true[seen], weights[seen]
            forests.append(
                Trees.fit(inputs[seen], *answers, effort.trees, effort.learning_rate, fold)
            )
            networks.append(Network.fit(scaled[seen], *answers, effort.epochs, effort.decay, fold))
            held_out[unseen] = cls(forests[-1], scale, networks[-1]).log_odds(inputs[unseen])
        return cls(Trees.average(forests), scale, Network.average(networks)), held_out

    def log_odds(self, inputs: np.ndarray) -> np.ndarray:
        return (self.trees.log_odds(inputs) + self.network.log_odds(self.scale(inputs))) / 2


@dataclass(frozen=True)
class Calibration:
    """A logistic regression from held-out scores to probabilities."""

    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, is_true: np.ndarray, weights: np.ndarray) -> "Calibration":
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(solver="newton-cholesky").fit(scores, is_true, weights)
        return cls(model.coef_[0], model.intercept_)

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        """Rounded, so that the last bits of a sum never decide anything."""
        return logistic(scores @ self.weights + self.bias).round(6)


def logistic(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
