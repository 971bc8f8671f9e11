"""Micro precision, recall and F1 over columns. A wrong relation is both a miss and a false find."""

from collections.abc import Iterable
from typing import NamedTuple


class Score(NamedTuple):
    right: int
    predicted: int
    labelled: int

    @classmethod
    def of(cls, outcomes: Iterable[tuple[str | None, str | None]]) -> "Score":
        """From each column's predicted and true relation, None being no relation."""
        right = predicted = labelled = 0
        for found, truth in outcomes:
            right += found is not None and found == truth
            predicted += found is not None
            labelled += truth is not None
        return cls(right, predicted, labelled)

    @property
    def precision(self) -> float:
        return self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.labelled, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.predicted + self.labelled, 1)
