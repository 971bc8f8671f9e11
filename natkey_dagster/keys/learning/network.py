"""A neural network with one hidden layer, fitted by scikit-learn and kept as plain arrays."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

HIDDEN = 64


@dataclass(frozen=True)
class Scale:
    """Brings inputs to about unit size. A missing input becomes the mean."""

    mean: np.ndarray
    deviation: np.ndarray

    @classmethod
    def fit(cls, inputs: np.ndarray) -> "Scale":
        known = np.ma.masked_invalid(_squashed(inputs))
        mean, deviation = known.mean(axis=0).filled(0), known.std(axis=0).filled(1) + 0.01
        return cls(mean.astype(np.float32), deviation.astype(np.float32))

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        scaled = ((_squashed(inputs) - self.mean) / self.deviation).clip(-4, 4)
        return np.where(np.isnan(scaled), 0, scaled)


@dataclass(frozen=True)
class Network:
    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def fit(
        cls,
        scaled: np.ndarray,
        is_true: np.ndarray,
        weights: np.ndarray,
        epochs: int,
        decay: float,
        seed: int,
    ) -> "Network":
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        batch = min(256, len(scaled))
        model = MLPClassifier(
            (HIDDEN,), alpha=decay, batch_size=batch, max_iter=epochs, random_state=seed
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(scaled, is_true, sample_weight=weights.astype(np.float32))
        return cls(
            model.coefs_[0], model.intercepts_[0], model.coefs_[1][:, 0], model.intercepts_[1]
        )

    @classmethod
    def average(cls, networks: Sequence["Network"]) -> "Network":
        """One wider network that gives the mean of their log-odds."""
        return cls(
            np.hstack([each.hidden_weights for each in networks]),
            np.hstack([each.hidden_bias for each in networks]),
            np.hstack([each.weights for each in networks]) / len(networks),
            np.mean([each.bias for each in networks], axis=0),
        )

    def log_odds(self, scaled: np.ndarray) -> np.ndarray:
        """In double precision, so that a row's result does not depend on the size of its batch."""
        hidden = scaled.astype(np.float64) @ self.hidden_weights + self.hidden_bias
        return np.maximum(hidden, 0, out=hidden) @ self.weights + self.bias


def _squashed(inputs: np.ndarray) -> np.ndarray:
    return np.copysign(np.log1p(abs(inputs)), inputs)
