"""Columns as sets of hashed values, many of them in two flat arrays."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import polars as pl
import pyarrow as pa
from xxhash import xxh32_intdigest

_MARK_WORDS = 4


def value_set(cells: Iterable[str]) -> set[str]:
    """A column's distinct values. Case, outer spaces and quotes are ignored, as are empty cells."""
    return {cell.strip().strip('"“”„«»').casefold() for cell in set(cells)} - {""}


def hash_texts(texts: Iterable[str]) -> np.ndarray:
    """Hashes that are the same in every process and release."""
    return np.fromiter(map(xxh32_intdigest, map(str.encode, texts)), np.uint32)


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
    """Set `i` is the next `sizes[i]` of `values`, in ascending order."""

    values: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, sets: Sequence[Collection[str]]) -> "ValueSets":
        sizes = np.fromiter(map(len, sets), np.int64, len(sets))
        members = _members(np.arange(len(sets)), sizes, hash_texts(chain.from_iterable(sets)))
        return cls(np.sort(members).astype(np.uint32), sizes)

    @classmethod
    def from_lists(cls, lists: pl.Series) -> "ValueSets":
        array = lists.to_arrow()
        return cls(array.flatten().to_numpy(), np.diff(array.offsets.to_numpy()))

    def to_lists(self) -> pl.Series:
        return pl.Series(pa.LargeListArray.from_arrays(self.offsets, self.values))

    @cached_property
    def offsets(self) -> np.ndarray:
        return np.append(0, np.cumsum(self.sizes))

    @cached_property
    def owners(self) -> np.ndarray:
        """For each of `values`, the index of its set."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def among(self, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values that are `wanted`, and the set of each. First bits rule most others out."""
        bits = min(len(wanted).bit_length() + 12, 24)
        is_possible, shift = np.zeros(1 << bits, bool), 32 - bits
        is_possible[wanted >> shift] = True
        at = np.flatnonzero(is_possible.take(self.values >> shift))
        at = at[pl.Series(self.values[at]).is_in(pl.Series(wanted).implode()).to_numpy()]
        return self.values[at], np.searchsorted(self.offsets, at, side="right") - 1

    def most_shared(
        self, indexes: np.ndarray, others: "ValueSets", asked: np.ndarray
    ) -> np.ndarray:
        """A quick upper bound on `shared`."""
        absent = others._marks.take(asked, axis=0) & ~self._marks.take(indexes, axis=0)
        lacking = np.bitwise_count(absent) @ np.ones(_MARK_WORDS, np.int16)
        return np.minimum(others.sizes[asked] - lacking, self.sizes[indexes])

    def shared(self, indexes: np.ndarray, others: "ValueSets", asked: np.ndarray) -> np.ndarray:
        """For each `i`, how many values of the non-empty `others[asked[i]]` are in `indexes[i]`."""
        sizes = others.sizes[asked]
        wanted = _members(indexes, sizes, others.values[ranges(others.offsets[asked], sizes)])
        found = self._members.take(np.searchsorted(self._members, wanted), mode="clip") == wanted
        return np.add.reduceat(found, np.cumsum(sizes) - sizes, dtype=np.int64)

    @cached_property
    def _members(self) -> np.ndarray:
        return self.owners << 32 | self.values

    @cached_property
    def _marks(self) -> np.ndarray:
        """A Bloom filter of each set, with one bit for each value."""
        marks = np.zeros(len(self.sizes) * _MARK_WORDS, np.uint64)
        words = self.owners * _MARK_WORDS + (self.values >> 6) % _MARK_WORDS
        np.bitwise_or.at(marks, words, np.uint64(1) << (self.values & 63))
        return marks.reshape(-1, _MARK_WORDS)


def _members(indexes: np.ndarray, sizes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each value with its set's index, as one number."""
    return np.repeat(indexes.astype(np.int64), sizes) << 32 | values
