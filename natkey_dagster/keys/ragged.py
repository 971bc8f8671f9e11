"""Runs of unequal length laid end to end, so that one NumPy call serves many tables."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

ABSENT = -1
"""An index that points to nothing, as in the padding of a short candidate."""

_RUN_BITS = np.uint64((1 << 24) - 1)


class Ragged:
    """The layout of a flat array whose items belong to consecutive runs, such as table columns."""

    def __init__(self, sizes: ArrayLike) -> None:
        self.sizes = np.asarray(sizes, dtype=np.int64)
        self.ends = np.cumsum(self.sizes)
        self.starts = self.ends - self.sizes

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def run(self) -> np.ndarray:
        """For each item, the run that it is in."""
        return self.spread(np.arange(len(self)))

    @cached_property
    def place(self) -> np.ndarray:
        """For each item, its place in its run."""
        return self.counting_from(0)

    def counting_from(self, firsts: np.ndarray | int) -> np.ndarray:
        """For each item, its run's first number plus its place."""
        numbers = self.spread(firsts - self.starts)
        return np.add(numbers, np.arange(len(numbers)), out=numbers)

    def spread(self, per_run: np.ndarray) -> np.ndarray:
        return per_run.repeat(self.sizes, axis=0)

    def reduce(self, how: np.ufunc, items: np.ndarray) -> np.ndarray:
        """One result per run, 0 for an empty run."""
        result = np.zeros((len(self), *items.shape[1:]), dtype=items.dtype)
        filled = self.sizes > 0
        result[filled] = how.reduceat(items, self.starts[filled], axis=0)
        return result

    def sum(self, items: np.ndarray) -> np.ndarray:
        return self.reduce(np.add, items.astype(np.int32) if items.dtype == bool else items)

    def max(self, items: np.ndarray) -> np.ndarray:
        return self.reduce(np.fmax, items)

    def argmax(self, items: np.ndarray) -> np.ndarray:
        """The index in `items` of each run's first greatest item. No run may be empty."""
        is_best = items == self.spread(self.max(items))
        return self.reduce(np.minimum, np.where(is_best, np.arange(len(items)), len(items)))

    def sum_before(self, counts: np.ndarray) -> np.ndarray:
        """For each item, the sum of the earlier items of its run."""
        before = np.cumsum(counts) - counts
        return before - before[self.starts[self.run]]

    def rank(self, scores: np.ndarray) -> np.ndarray:
        """For each item, its place in its run by falling score."""
        ranks = np.empty(len(scores), dtype=np.int64)
        ranks[np.lexsort((-scores, self.run))] = self.place
        return ranks

    def shifted(self, items: np.ndarray, by: int, fill: float) -> np.ndarray:
        """For each item, the one `by` places later in its run, or `fill`."""
        place = self.place + by
        result = np.roll(items, -by, axis=0)
        result[(place < 0) | (place >= self.spread(self.sizes))] = fill
        return result

    def slices(self, budget: int) -> Iterator[slice]:
        """Cut the runs into groups of about `budget` items; a longer run is a group of its own."""
        first = 0
        while first < len(self):
            fitting = int(np.searchsorted(self.ends, self.starts[first] + budget, side="right"))
            yield slice(first, last := max(fitting, first + 1))
            first = last


def tagged(runs: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """Hashes with their run in place of their last 24 bits. Sorting brings equal ones together."""
    return (hashes & ~_RUN_BITS) | runs.astype(np.uint64)


def run_of(tags: np.ndarray) -> np.ndarray:
    return (tags & _RUN_BITS).astype(np.int64)


def in_next_run(tags: np.ndarray) -> np.ndarray:
    return tags + np.uint64(1)


def distinct(tags: np.ndarray) -> np.ndarray:
    """Sorted and without repeats. Several times faster than `np.unique`, which hashes."""
    tags = np.sort(tags)
    return tags[np.append(True, tags[1:] != tags[:-1])[: len(tags)]]


def indexes_in(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each wanted item is in a sorted array, or ABSENT."""
    if not len(ordered):
        return np.full(wanted.shape, ABSENT)
    found = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    return np.where(ordered[found] == wanted, found, ABSENT)


def is_among(tags: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Several times faster than `np.isin`, which sorts."""
    import polars as pl  # `natkey relations` starts without it.

    return pl.Series(tags).is_in(pl.Series(others).implode()).to_numpy(writable=True)


def count_by_run(tags: np.ndarray, runs: int) -> np.ndarray:
    return np.bincount(run_of(tags), minlength=runs)


def factorized(items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first index of each distinct item, and for each item which of those it is."""
    order = np.argsort(items)
    ordered = items[order]
    is_new = np.append(True, ordered[1:] != ordered[:-1])[: len(items)]
    which = np.empty(len(items), dtype=np.int64)
    which[order] = np.cumsum(is_new) - 1
    return np.minimum.reduceat(order, np.flatnonzero(is_new)), which


def mixed(numbers: np.ndarray) -> np.ndarray:
    """SplitMix64's finalizer: a hash that is the same in every library version."""
    bits = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
