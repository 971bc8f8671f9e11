"""Kernel ridge regression: an answer from the training rows that are most like a row.

Rows are rounded to small integers. Their products are then exact in single precision, so a result
does not depend on how the linear algebra library divides a batch.
"""

from dataclasses import dataclass

import numpy as np

STEPS_PER_UNIT = 16
GAMMA = 0.012 / STEPS_PER_UNIT**2
PENALTY = 0.5
LOG_ODDS_OF_TRUE = 3.0
_ROWS_AT_ONCE = 128


@dataclass(frozen=True)
class Kernel:
    rows: np.ndarray
    weights: np.ndarray

    @classmethod
    def fit(cls, scaled: np.ndarray, is_true: np.ndarray, weights: np.ndarray) -> "Kernel":
        """Takes time cubic in the rows, and memory quadratic."""
        from sklearn.kernel_ridge import KernelRidge

        rows = _rounded(scaled)
        targets = np.where(is_true, LOG_ODDS_OF_TRUE, -LOG_ODDS_OF_TRUE).astype(np.float32)
        model = KernelRidge(PENALTY, kernel="rbf", gamma=GAMMA)
        model.fit(rows, targets, weights.astype(np.float32))
        return cls(rows.astype(np.int8), model.dual_coef_.astype(np.float32))

    def log_odds(self, scaled: np.ndarray) -> np.ndarray:
        """exp(-γ‖x - r‖²) is a factor for x, times one for r, times exp(2γ x·r)."""
        asked, rows = _rounded(scaled), self.rows.astype(np.float32)
        weights = self.weights * np.exp(-GAMMA * (rows**2).sum(axis=1))
        result = np.exp(-GAMMA * (asked**2).sum(axis=1))
        for first in range(0, len(asked), _ROWS_AT_ONCE):
            part = slice(first, first + _ROWS_AT_ONCE)
            result[part] *= (np.exp(2 * GAMMA * (asked[part] @ rows.T)) * weights).sum(axis=1)
        return result


def _rounded(scaled: np.ndarray) -> np.ndarray:
    return (scaled * STEPS_PER_UNIT).round().astype(np.float32)
