"""Key candidates: the column sets of section 3.1, O(m) per arity for a table of m columns."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from natkey_dagster.keys.ragged import ABSENT, Ragged, mixed

FARTHEST_PARTNER = 7


def candidates_of(width: int, max_arity: int, is_long: bool = False) -> list[tuple[int, ...]]:
    """Single columns, adjacent runs up to `max_arity`, and pairs with one column between.

    Beyond the paper, the first column of a table in long form also pairs with later ones, as a
    country does with a year that stands after its code and region.
    """
    runs = [
        tuple(range(first, first + arity))
        for arity in range(1, max_arity + 1)
        for first in range(width - arity + 1)
    ]
    pairs = [(first, first + 2) for first in range(width - 2)]
    pairs += [(0, last) for last in range(3, min(width, FARTHEST_PARTNER + 1)) if is_long]
    return runs + pairs if max_arity > 1 else runs


def set_hashes(sets: np.ndarray) -> np.ndarray:
    """One number for each row of columns, however far it is padded."""
    return (mixed(mixed(sets) + np.arange(sets.shape[1], dtype=np.uint64)) * (sets != ABSENT)).sum(
        axis=1
    )


@dataclass(frozen=True)
class Candidates:
    """The candidates of many tables, table by table, single columns first."""

    of_tables: Ragged
    positions: np.ndarray
    """For each candidate, the positions of its columns in the schema, padded with ABSENT."""
    columns: Ragged
    """The columns of all the tables, end to end."""

    @classmethod
    def of(cls, widths: np.ndarray, is_long: np.ndarray, max_arity: int) -> "Candidates":
        tables = zip(widths.tolist(), is_long.tolist(), strict=True)
        padded = [_padded(width, max_arity, long) for width, long in tables]
        return cls(Ragged([len(each) for each in padded]), np.concatenate(padded), Ragged(widths))

    @cached_property
    def members(self) -> np.ndarray:
        """Like `positions`, but counting the columns of all the tables."""
        first = self.of_tables.spread(self.columns.starts)[:, None]
        return np.where(self.positions == ABSENT, ABSENT, self.positions + first)

    @cached_property
    def arity(self) -> np.ndarray:
        return (self.positions != ABSENT).sum(axis=1)


@cache
def _padded(width: int, max_arity: int, is_long: bool) -> np.ndarray:
    candidates = candidates_of(width, max_arity, is_long)
    rows = [each + (ABSENT,) * (max_arity - len(each)) for each in candidates]
    return np.array(rows, dtype=np.int64).reshape(-1, max_arity)
