"""A neural network with one hidden layer, fitted by scikit-learn and kept as plain arrays."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from natkey_dagster.keys.learning.inputs import Inputs, as_matrix
from natkey_dagster.keys.learning.linear import TrainingData

HIDDEN = 64
DECAY = 1.0
LEARNING_RATE = 0.002
FEWEST_STEPS = 40
"""An epoch has at least about so many, however few the rows."""


@dataclass(frozen=True)
class Scale:
    """Brings named inputs to about unit size. A missing input becomes the mean."""

    names: list[str]
    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def fit(cls, inputs: Inputs) -> "Scale":
        known = np.ma.masked_invalid(_squashed(as_matrix(inputs, list(inputs))))
        mean, deviation = known.mean(axis=0).filled(0), known.std(axis=0).filled(1) + 0.01
        return cls(list(inputs), mean.astype(np.float32), deviation.astype(np.float32))

    def __call__(self, inputs: Inputs) -> np.ndarray:
        scaled = (_squashed(as_matrix(inputs, self.names)) - self.mean) / self.deviation
        return np.where(np.isnan(scaled), 0, scaled.clip(-4, 4))


@dataclass(frozen=True)
class Network:
    scale: Scale
    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def cross_fit(
        cls, inputs: Inputs, data: TrainingData, epochs: int
    ) -> tuple["Network", np.ndarray]:
        """One member per fold, fitted without that fold: a wide network that gives the mean of
        their log-odds, and each row's log-odds from the member that did not see it."""
        scale = Scale.fit(inputs)
        scaled, held_out, members = (
            np.ascontiguousarray(scale(inputs)),
            np.zeros(len(data.folds)),
            [],
        )
        for fold in np.unique(data.folds).tolist():
            seen = data.folds != fold
            members.append(_fitted(scaled[seen], data.where(seen), epochs, fold))
            held_out[~seen] = cls._of(scale, members[-1:])._log_odds(scaled[~seen])
        return cls._of(scale, members), held_out

    @classmethod
    def _of(cls, scale: Scale, members: list[Any]) -> "Network":
        return cls(
            scale,
            np.hstack([each.coefs_[0] for each in members]),
            np.hstack([each.intercepts_[0] for each in members]),
            np.hstack([each.coefs_[1][:, 0] for each in members]) / len(members),
            np.mean([each.intercepts_[1] for each in members], axis=0),
        )

    def log_odds(self, inputs: Inputs) -> np.ndarray:
        return self._log_odds(self.scale(inputs))

    def _log_odds(self, scaled: np.ndarray) -> np.ndarray:
        """In double precision and rounded, so that no result depends on the size of its batch."""
        hidden = scaled.astype(np.float64) @ self.hidden_weights
        hidden += self.hidden_bias
        return (np.maximum(hidden, 0, out=hidden) @ self.weights + self.bias).round(5)


def _fitted(scaled: np.ndarray, data: TrainingData, epochs: int, seed: int) -> Any:
    """Two last epochs take short steps."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    batch = min(512, len(scaled) // FEWEST_STEPS + 1)
    model = MLPClassifier(
        (HIDDEN,), alpha=DECAY * batch / 512, batch_size=batch, warm_start=True, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for passes, rate in ((epochs, LEARNING_RATE), (2, LEARNING_RATE / 8)):
            model.set_params(max_iter=passes, learning_rate_init=rate)
            model.fit(scaled, data.is_true, sample_weight=data.weights.astype(np.float32))
    return model


def _squashed(inputs: np.ndarray) -> np.ndarray:
    return np.copysign(np.log1p(abs(inputs)), inputs)
