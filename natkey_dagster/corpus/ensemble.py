"""Which buckets a column goes into, and which buckets a query looks in.

This is the LSH Ensemble of Zhu et al. (PVLDB 9, 2016). datasketch supplies the MinHash permutations
and tunes the bands for each ratio of sizes. The code departs from `MinHashLSHEnsemble.index` in
three ways:

- A bucket is a number, so that a shard's band tables are one sorted array.
- The size partitions are fixed, not fitted to the columns at hand, so whether two columns meet
  does not depend on the others in their shard.
- MinHash misses small sets inside large ones. A small query has fewer values than a signature has
  bands, so it looks its values up instead: every value has a bucket too.
"""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from natkey_dagster.corpus.value_sets import ValueSets, blocks

if TYPE_CHECKING:
    from datasketch import MinHashLSHEnsemble

PERMUTATIONS = 64
"""The length of a signature. More find more small columns inside very large ones."""
SMALL_QUERY = 16
"""Queries up to this many values look the values up. Larger ones go through the bands."""
MIN_SIGNED = SMALL_QUERY // 2 + 1
"""A smaller column cannot hold half of a large query, so it needs no signature."""
PARTITIONS = np.array([32, 128, 512, 2048, 65536])
"""The upper bounds of the column sizes in each partition. The last one takes larger ones too."""
BUCKET_BITS = 40

Entries = tuple[np.ndarray, np.ndarray]
"""Indexes of value sets, and for each a bucket."""

_SETS_AT_ONCE = 4096
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@cache
def tuned_ensemble() -> "MinHashLSHEnsemble":
    """Tuned for the lowest threshold. A false candidate costs only a check: misses weigh most."""
    from datasketch import MinHashLSHEnsemble

    return MinHashLSHEnsemble(0.5, PERMUTATIONS, num_part=1, m=2, weights=(1 / 32, 31 / 32))


@cache
def _permutations() -> np.ndarray:
    from datasketch import MinHash

    return MinHash(PERMUTATIONS, seed=1, scheme="affine32").permutations.T


def signatures(sets: ValueSets) -> np.ndarray:
    """The MinHash signature of each non-empty set, one per row.

    `MinHash.update_batch` for all sets at once, less its premixing of weak hashes.
    """
    result = np.empty((PERMUTATIONS, len(sets)), np.uint32)
    if len(sets):
        hashes = sets.values.astype(np.uint32)
        for row, (factor, shift) in zip(result, _permutations(), strict=True):
            np.minimum.reduceat(hashes * factor + shift, sets.offsets[:-1], out=row)
    return result.T


def value_entries(sets: ValueSets, indexes: np.ndarray) -> Entries:
    """The bucket of each value of these sets."""
    chosen = sets.take(indexes)
    return np.repeat(indexes, chosen.sizes), chosen.values & ((1 << BUCKET_BITS) - 1)


def band_entries(sizes: np.ndarray, signed: np.ndarray) -> Iterator[Entries]:
    """The buckets of indexed columns, given the signatures of those that have one."""
    indexes = np.flatnonzero(sizes >= MIN_SIGNED)
    partitions = np.searchsorted(PARTITIONS[:-1], sizes[indexes])
    for rows in np.unique(tuned_ensemble().params[:, 1]) if len(indexes) else ():
        for some in blocks(np.ones_like(indexes), _SETS_AT_ONCE):
            yield _bands(indexes[some], signed[some], partitions[some], PERMUTATIONS // rows, rows)


def band_probes(queries: ValueSets, indexes: np.ndarray) -> Iterator[Entries]:
    """The buckets in which these queries look: in each partition, the bands tuned for its sizes."""
    if not len(indexes):
        return
    ensemble, sizes = tuned_ensemble(), queries.sizes[indexes]
    signed = signatures(queries.take(indexes))
    for partition, upper in enumerate(PARTITIONS):
        is_last = upper == PARTITIONS[-1]
        ratios = np.maximum(upper / sizes, 1 if is_last else 0)
        tunings = np.searchsorted(ensemble.xqs[:-1], ratios)
        in_reach = ratios >= ensemble.threshold
        for tuning in np.unique(tunings[in_reach]):
            chosen = in_reach & (tunings == tuning)
            partitions = np.full(chosen.sum(), partition)
            yield _bands(indexes[chosen], signed[chosen], partitions, *ensemble.params[tuning])


def _bands(
    indexes: np.ndarray, signed: np.ndarray, partitions: np.ndarray, bands: int, rows: int
) -> Entries:
    """Hash the first `bands` runs of `rows` values of each signature."""
    table = (partitions[:, None] * PERMUTATIONS + rows) * PERMUTATIONS + np.arange(bands)
    buckets = table.astype(np.uint64) * _MIXER
    for row in range(rows):
        buckets ^= signed[:, row : bands * rows : rows]
        buckets *= _MIXER
    return np.repeat(indexes, bands), (buckets >> (64 - BUCKET_BITS)).view(np.int64).ravel()
