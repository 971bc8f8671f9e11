"""Columns as sets of hashed values, many of them in two flat arrays."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

_HASH_BITS = 62
_MARK_WORDS = 4
_SLOTS_PER_VALUE = 2


def value_set(cells: Iterable[str]) -> frozenset[str]:
    """A column's distinct values. Case and outer spaces are ignored, and so are empty cells."""
    return frozenset(map(str.casefold, map(str.strip, set(cells)))) - {""}


def hash_texts(texts: Iterable[str]) -> np.ndarray:
    """Hashes that are the same in every process and release, as non-negative int64."""
    hashes = np.fromiter(map(xxh3_64_intdigest, map(str.encode, texts)), np.uint64)
    return (hashes >> (64 - _HASH_BITS)).astype(np.int64)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The concatenation of `range(start, start + length)` for each pair."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def blocks(costs: np.ndarray, limit: int) -> Iterator[slice]:
    """Consecutive slices that each cost at most `limit` plus their first item."""
    if len(costs):
        cuts = np.flatnonzero(np.diff(np.cumsum(costs) // limit)) + 1
        yield from (slice(start, end) for start, end in pairwise([0, *cuts, len(costs)]))


@dataclass(frozen=True)
class ValueSets:
    """Set `i` is `values[offsets[i] : offsets[i + 1]]`, in ascending order."""

    values: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, sets: list[frozenset[str]]) -> "ValueSets":
        sizes = np.fromiter(map(len, sets), np.int64, len(sets))
        values = hash_texts(chain.from_iterable(sets))
        rank = np.empty_like(values)
        rank[np.argsort(values)] = np.arange(len(values))
        order = np.argsort(np.repeat(np.arange(len(sets)), sizes) * len(values) + rank)
        return cls._sized(values[order], sizes)

    @classmethod
    def from_arrow(cls, lists: pa.ChunkedArray) -> "ValueSets":
        return cls._sized(pc.list_flatten(lists).to_numpy(), pc.list_value_length(lists).to_numpy())

    @classmethod
    def _sized(cls, values: np.ndarray, sizes: np.ndarray) -> "ValueSets":
        return cls(values, np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)]))

    def to_arrow(self) -> pa.Array:
        return pa.ListArray.from_arrays(pa.array(self.offsets, pa.int32()), self.values)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    def take(self, indexes: np.ndarray) -> "ValueSets":
        sizes = self.sizes[indexes]
        return self._sized(self.values[ranges(self.offsets[indexes], sizes)], sizes)

    def most_shared_with(
        self, indexes: np.ndarray, others: "ValueSets", asked: np.ndarray
    ) -> np.ndarray:
        """For each `i`, a quick upper bound on the values of `others[asked[i]]` in `indexes[i]`."""
        absent = others._marks.take(asked, axis=0) & ~self._marks.take(indexes, axis=0)
        lacking = np.bitwise_count(absent) @ np.ones(_MARK_WORDS, np.int16)
        return np.minimum(others.sizes[asked] - lacking, self.sizes[indexes])

    def shared_with(self, indexes: np.ndarray, others: "ValueSets") -> np.ndarray:
        """For each `i`, how many values of the non-empty set `others[i]` are in `indexes[i]`."""
        slots = self._slots(indexes, others)
        at, end = self._slot_starts.take(slots), self._slot_starts[1:].take(slots)
        met = self.values.take(at, mode="clip")
        found = (met == others.values) & (at < end)
        unsure = np.flatnonzero((met < others.values) & (at + 1 < end))
        while len(unsure):
            at[unsure] += 1
            found[unsure] = self.values[at[unsure]] == others.values[unsure]
            unsure = unsure[~found[unsure] & (at[unsure] + 1 < end[unsure])]
        return np.add.reduceat(found, others.offsets[:-1], dtype=np.int64)

    @cached_property
    def _marks(self) -> np.ndarray:
        """A Bloom filter of each set, with one bit for each value."""
        marks = np.zeros(len(self) * _MARK_WORDS, np.uint64)
        words = np.repeat(np.arange(len(self)) * _MARK_WORDS, self.sizes)
        words += (self.values >> 6) % _MARK_WORDS
        np.bitwise_or.at(marks, words, (1 << (self.values & 63)).view(np.uint64))
        return marks.reshape(-1, _MARK_WORDS)

    def _slots(self, indexes: np.ndarray, others: "ValueSets") -> np.ndarray:
        """Where each value of `others[i]` would lie in `indexes[i]`: hashes are evenly spread."""
        first = np.repeat(self.offsets[indexes] * _SLOTS_PER_VALUE, others.sizes)
        count = np.repeat(self.sizes[indexes] * _SLOTS_PER_VALUE, others.sizes)
        return first + ((others.values >> (_HASH_BITS - 30)) * count >> 30)

    @cached_property
    def _slot_starts(self) -> np.ndarray:
        """For each slot, the index of its first value."""
        slots = self._slots(np.arange(len(self)), self)
        counts = np.bincount(slots + 1, minlength=len(slots) * _SLOTS_PER_VALUE + 1)
        return np.cumsum(counts, dtype=np.int32)
