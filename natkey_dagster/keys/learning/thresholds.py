"""From what probability on a candidate is given as the key."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from natkey_dagster.errors import InputError
from natkey_dagster.keys.scoring import KINDS, Picks, scores

STEPS = np.arange(1, 200) / 200
NEVER = 2.0
SMALLEST_SET = 200
"""A label set with fewer tables has no say of its own in a threshold."""
FEWEST_ANSWERS = 20
"""A precision counts only if it was measured on this many answers."""


@dataclass(frozen=True)
class Thresholds:
    best: np.ndarray
    """For each of KINDS, the threshold with the best strict F1, averaged over the label sets."""
    precisions: np.ndarray
    """For each of KINDS and STEPS, the precision on the label set where it is lowest."""

    @classmethod
    def fit(cls, held_out: Mapping[str, Picks], sources: np.ndarray) -> "Thresholds":
        names, sizes = np.unique(sources, return_counts=True)
        sets = [sources == name for name in names[sizes >= SMALLEST_SET]] or [sources == sources]
        best, precisions = [], []
        for kind in KINDS:
            outcomes = np.array([held_out[kind].outcomes(step) for step in STEPS])
            counts = np.array([outcomes[:, :, each].sum(axis=2) for each in sets]).T
            precision, _, f1 = scores(counts)
            smoothed = np.convolve(f1.mean(axis=1), np.hanning(31), mode="same")
            best.append(STEPS[smoothed.argmax()])
            precisions.append((precision * (counts[0] + counts[1] >= FEWEST_ANSWERS)).min(axis=1))
        return cls(np.array(best), np.array(precisions))

    def of(self, kind: str, min_precision: float | None = None) -> float:
        if not 0 <= (min_precision or 0) <= 1:
            raise InputError(f"A precision lies between 0 and 1, and {min_precision} does not.")
        index = KINDS.index(kind)
        enough = (self.best[index] <= STEPS) & (self.precisions[index] >= (min_precision or 0))
        return float(STEPS[enough].min(initial=NEVER))
