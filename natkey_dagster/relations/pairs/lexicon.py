"""Vectors for tokens, found by their hashes."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Vocabulary:
    hashes: np.ndarray
    """In order. The first is 0, which stands for every unknown token."""

    def rows(self, tokens: np.ndarray) -> np.ndarray:
        rows = self.hashes.searchsorted(tokens, "right") - 1
        return np.where(self.hashes[rows] == tokens, rows, 0)


@dataclass(frozen=True)
class Lexicon:
    """For names and their words, the kinds of column in which they are usually found."""

    vocabulary: Vocabulary
    vectors: np.ndarray
    """Bytes, with zeros for the unknown token."""

    def means(self, tokens: np.ndarray, cells: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """For each column, the mean vector of its `counts` tokens, and the share that is known.

        `tokens` has a row for each cell, and `cells` has for each column the indexes of its cells.
        """
        rows = self.vocabulary.rows(tokens)
        of_cells = self.vectors.take(rows.T, axis=0).sum(axis=0, dtype=np.int16)
        sums = of_cells.take(cells.T, axis=0).sum(axis=0, dtype=np.int16)
        known = np.count_nonzero(rows, axis=1)[cells].sum(axis=1, dtype=np.float32)
        return np.column_stack([sums / (32 * known[:, None] + 16), known / (counts + 1)])
