"""Whether a key is global or local."""

from dataclasses import dataclass

import numpy as np

from natkey_dagster.keys.learning.classifier import Calibration, Classifier, Effort, Lesson
from natkey_dagster.keys.learning.kernel import Kernel
from natkey_dagster.keys.ragged import mixed


@dataclass(frozen=True)
class Kinds:
    """Labels disagree about the kind far more than about the columns. So this model is held back
    more than the one for keys, and half of its answer comes from similar labelled keys."""

    classifier: Classifier
    kernel: Kernel
    calibration: Calibration

    @classmethod
    def fit(
        cls, lesson: Lesson, is_key: np.ndarray, effort: Effort, kernel_rows: int
    ) -> tuple["Kinds", np.ndarray]:
        """Learn from the rows that are keys. Also gives each row's chance without its own fold."""
        inputs, is_global, weights, folds = lesson
        classifier, log_odds = Classifier.fit(lesson, effort, among=is_key)
        scaled = classifier.scale(inputs)
        weightiest = np.lexsort((mixed(np.arange(len(weights))), -weights, ~is_key))
        kept = weightiest[: min(kernel_rows, is_key.sum())]

        def kernel_of(rows: np.ndarray) -> Kernel:
            return Kernel.fit(scaled[rows], is_global[rows], weights[rows])

        for fold in np.unique(folds):
            kernel = kernel_of(kept[folds[kept] != fold])
            log_odds[folds == fold] += kernel.log_odds(scaled[folds == fold])
        calibration = Calibration.fit(log_odds[is_key, None], is_global[is_key], weights[is_key])
        return cls(classifier, kernel_of(kept), calibration), calibration(log_odds[:, None])

    def chance_of_global(self, inputs: np.ndarray) -> np.ndarray:
        similar = self.kernel.log_odds(self.classifier.scale(inputs))
        return self.calibration((self.classifier.log_odds(inputs) + similar)[:, None])
