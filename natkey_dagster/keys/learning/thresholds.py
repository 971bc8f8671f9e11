"""From what probability on a candidate is given as the key."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from natkey_dagster.errors import InputError
from natkey_dagster.keys.scoring import KINDS, Picks, scores

STEPS = np.arange(20, 200) / 200
NEVER = 2.0
NEGLIGIBLE = 0.003
SMALLEST_SET = 200
"""A label set with fewer tables has no say of its own in a threshold."""


@dataclass(frozen=True)
class Thresholds:
    best: np.ndarray
    """For each of KINDS, half the best strict F1 of the average label set. An answer with a
    calibrated probability raises F1 from just there on, and the curve's own peak is noisier. For
    any key it is lower as long as that costs a NEGLIGIBLE part of F1: a guess beats no key."""
    precisions: np.ndarray
    """For each of KINDS and STEPS, a precision that every label set is likely to reach."""

    @classmethod
    def fit(
        cls, held_out: Mapping[str, Picks], sources: np.ndarray, teaches_kinds: np.ndarray
    ) -> "Thresholds":
        """Only the tables that teach the kinds have a say in those thresholds."""
        names, sizes = np.unique(sources, return_counts=True)
        large = names[sizes >= SMALLEST_SET]
        best, precisions = [], []
        for kind in KINDS:
            judges = teaches_kinds | (kind == "any") | ~teaches_kinds.any()
            sets = [each for name in large if (each := judges & (sources == name)).any()] or [
                judges
            ]
            outcomes = np.array([held_out[kind].outcomes(step) for step in STEPS])
            counts = np.array([outcomes[:, :, each].sum(axis=2) for each in sets]).T
            f1 = scores(counts)[2].mean(axis=1)
            is_as_good = f1 >= f1.max() - NEGLIGIBLE
            best.append(min(f1.max() / 2, STEPS[is_as_good][0] if kind == "any" else 1))
            precisions.append(_likely_precision(counts[0], counts[1]).min(axis=1))
        return cls(np.array(best), np.array(precisions))

    def of(self, kind: str, min_precision: float | None = None) -> float:
        if not 0 <= (min_precision or 0) <= 1:
            raise InputError(f"A precision lies between 0 and 1, and {min_precision} does not.")
        index = KINDS.index(kind)
        enough = (self.best[index] <= STEPS) & (self.precisions[index] >= (min_precision or 0))
        return float(STEPS[enough].min(initial=NEVER))


def _likely_precision(right: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    """Calibrated answers are right at least as often as their threshold says. That is believed
    as far as it lies within one standard error of the estimate by Laplace's rule."""
    answers = right + wrong + 2
    precision = (right + 1) / answers
    error = np.sqrt(precision * (1 - precision) / answers)
    return STEPS[:, None].clip(precision - error, precision + error)
