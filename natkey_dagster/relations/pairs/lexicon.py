"""Vectors for tokens, found by their hashes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Vocabulary:
    hashes: np.ndarray
    """In order. The first is 0, which stands for every unknown token."""

    def rows(self, tokens: Sequence[int]) -> np.ndarray:
        wanted = np.array(tokens, dtype=np.uint64)
        rows = self.hashes.searchsorted(wanted, "right") - 1
        return np.where(self.hashes[rows] == wanted, rows, 0)


@dataclass(frozen=True)
class Lexicon:
    """For names and their words, the kinds of column in which they are usually found."""

    vocabulary: Vocabulary
    vectors: np.ndarray
    """Bytes, with zeros for the unknown token."""

    def means(self, tokens: Sequence[int], counts: Sequence[int]) -> np.ndarray:
        """For each run of tokens, none of which is empty: the mean vector, and the share known."""
        rows, sizes = self.vocabulary.rows(tokens), np.array(counts)
        starts = sizes.cumsum() - sizes
        sums = np.add.reduceat(self.vectors[rows], starts, dtype=np.float32)
        known = np.add.reduceat(rows > 0, starts, dtype=np.float32)
        return np.column_stack([sums / (32 * known[:, None] + 16), known / sizes])
