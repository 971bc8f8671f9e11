"""An inverted index in three arrays, so that it can be searched where it lies on disk."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from xxhash import xxh3_64_intdigest


def hashed(texts: Iterable[str]) -> np.ndarray:
    digests = (xxh3_64_intdigest(text.encode(errors="replace")) for text in texts)
    return np.fromiter(digests, np.uint64)


def ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every position in the ranges, after the number of the range that it is in."""
    sizes = ends - starts
    which = np.repeat(np.arange(len(sizes)), sizes)
    return which, np.arange(len(which)) + (ends - np.cumsum(sizes))[which]


class Found(NamedTuple):
    query: np.ndarray
    """For each entry found, the place of its text among those asked for."""
    ids: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class Postings:
    """For a text, the entities, classes, labels or relations that it points to, with weights."""

    keys: np.ndarray
    ids: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, keys: ArrayLike, ids: ArrayLike, weights: ArrayLike) -> "Postings":
        """From the hash, id and weight of each entry."""
        keys, ids = np.asarray(keys, np.uint64), np.asarray(ids, np.int32)
        order = np.lexsort((ids, keys))
        return cls(keys[order], ids[order], np.asarray(weights, np.float32)[order])

    @classmethod
    def of_texts(cls, weights: dict[tuple[str, int], float]) -> "Postings":
        keys = hashed(text for text, _ in weights)
        return cls.of(keys, [id_ for _, id_ in weights], list(weights.values()))

    def find(self, texts: Sequence[str]) -> Found:
        keys = hashed(texts)
        query, at = ranges(self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right"))
        return Found(query, self.ids[at], self.weights[at])

    def sums(self, texts: Sequence[str], size: int) -> np.ndarray:
        """For each id below `size`, the sum of its weights under the texts."""
        found = self.find(texts)
        return np.bincount(found.ids, found.weights, size)
