"""What key discovery asks of a corpus."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Protocol

import numpy as np
import pyarrow as pa

from natkey_dagster.corpus.index import THRESHOLDS, ContainmentIndex, index_columns
from natkey_dagster.histories.history import History

__all__ = ["THRESHOLDS", "Corpus", "corpus_of"]


class Corpus(Protocol):
    @property
    def size(self) -> int:
        """The number of indexed columns."""

    def reference_counts(self, columns: Sequence[tuple[str, Sequence[str]]]) -> np.ndarray:
        """For each (history id, cells) and each threshold, how many columns hold that percentage
        of the distinct values. The history's own columns do not count."""

    def page_name_counts(self, columns: Sequence[Sequence[str]]) -> np.ndarray:
        """For each column, how many of its cells are the title of a page, ignoring case."""


def corpus_of(histories: Iterable[History], titles: Iterable[str] = ()) -> Corpus:
    """A corpus in memory."""
    shards, names = [index_columns(histories)], [pa.array(list(titles), pa.large_string())]
    return ContainmentIndex(partial(iter, shards), partial(iter, names))
