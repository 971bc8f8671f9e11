"""Find the indexed columns that contain a query: candidates from buckets, then an exact check.

Values such as 1, 2, 3 put a large share of all columns into one bucket, and checking them all
against each other would take quadratic time. So a crowded bucket is sampled. Each column has a
level, drawn from its id, that is at least `k` with probability `2**-k`. A bucket that is `2**k`
times too full offers only its columns of level `k` or more, and each stands for `2**k`. Crowding
is counted over all shards first, so the result does not depend on how the index is divided.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from natkey_dagster.corpus import ensemble
from natkey_dagster.corpus.value_sets import ValueSets, blocks, hash_texts, ranges

BUCKET_LIMIT = 256
"""Up to this many columns in a bucket are all checked. Time per query grows with it."""
SHARD_COLUMNS = 1 << 18
SHARD_VALUES = 1 << 23
"""A shard in memory has at most about this many columns and values, however it was stored."""

_ROW_BITS, _LEVEL_BITS = 18, 5
_MAX_LEVEL = (1 << _LEVEL_BITS) - 1
_BLOCK = 1 << 17


def sample_levels(names: Iterable[str]) -> np.ndarray:
    """For each column's name, the number of trailing zeros of its hash."""
    hashes = hash_texts(names) | (1 << _MAX_LEVEL)
    return np.bitwise_count((hashes & -hashes) - 1).astype(np.int8)


def shard_costs(sizes: np.ndarray) -> np.ndarray:
    """How much of SHARD_VALUES each set takes up, so that SHARD_COLUMNS holds too."""
    return np.maximum(sizes, SHARD_VALUES // SHARD_COLUMNS)


def resharded(tables: Iterable[pa.Table], limit: int) -> Iterator[pa.Table]:
    """The same rows, with small tables joined and large ones split, to `shard_costs` of `limit`."""
    held: list[pa.Table] = []
    held_cost = 0
    for table in tables:
        costs = shard_costs(pc.list_value_length(table["values"]).to_numpy())
        for block in blocks(costs, limit // 8):
            cost = costs[block].sum()
            if held and held_cost + cost > limit:
                yield pa.concat_tables(held)
                held, held_cost = [], 0
            held.append(table[block])
            held_cost += cost
    if held:
        yield pa.concat_tables(held)


class Shard:
    """Rows of the index, with their buckets as one sorted array of (bucket, level, row)."""

    def __init__(self, columns: pa.Table) -> None:
        self.columns = columns
        self.sets = ValueSets.from_arrow(columns["values"])
        signed = pc.list_flatten(columns["signature"]).to_numpy().reshape(-1, ensemble.PERMUTATIONS)
        rows = np.arange(len(columns))
        members = (_MAX_LEVEL - columns["level"].to_numpy().astype(np.int64)) << _ROW_BITS | rows
        bands = ensemble.band_entries(self.sets.sizes, signed)
        entries = bytearray()  # It grows in place, where joining arrays would need twice the room.
        for row, buckets in chain([ensemble.value_entries(self.sets, rows)], bands):
            entries += (buckets << (_LEVEL_BITS + _ROW_BITS) | members[row]).data
        self._entries = np.frombuffer(entries, np.int64)
        self._entries.sort()

    def locate(self, buckets: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each bucket's columns of at least its level start, and how many there are."""
        first = buckets << (_LEVEL_BITS + _ROW_BITS)
        last = first + (((_MAX_LEVEL + 1 - levels) << _ROW_BITS) - 1)
        starts = np.searchsorted(self._entries, first)
        return starts, np.searchsorted(self._entries, last, side="right") - starts

    def rows(self, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        return self._entries[ranges(starts, lengths)] & ((1 << _ROW_BITS) - 1)


class Matches(NamedTuple):
    """Pairs of a query and a row of a shard that contains enough of it."""

    query: np.ndarray
    row: np.ndarray
    shared: np.ndarray
    """The exact number of values in both."""
    weight: np.ndarray
    """How many columns this one stands for: 1 unless it was sampled."""


class _Probes(NamedTuple):
    """Pairs of a query and an index into `buckets`, in the order of the queries."""

    query: np.ndarray
    bucket: np.ndarray
    buckets: np.ndarray
    levels: np.ndarray


def search(
    shards: Callable[[], Iterable[Shard]], queries: ValueSets, percent: int
) -> Iterator[tuple[Shard, Iterator[Matches]]]:
    """For each shard, blocks of its columns that hold `percent` (50 or more) of a query's values.

    The shards are read twice: to measure crowding, then to match.
    """
    needed = -(-queries.sizes * percent // 100)
    probes = _plan(shards, queries, needed)
    for shard in shards():
        yield shard, _matches(shard, probes, queries, needed)


def _matches(
    shard: Shard, probes: _Probes, queries: ValueSets, needed: np.ndarray
) -> Iterator[Matches]:
    for query, row, level in _candidates(shard, probes):
        can_hold = np.flatnonzero(shard.sets.most_shared_with(row, queries, query) >= needed[query])
        by_row = can_hold[np.argsort(row[can_hold])]  # The checks then read memory in order.
        query, row, level = query[by_row], row[by_row], level[by_row]
        shared = np.zeros(len(query), np.int64)
        for block in blocks(queries.sizes[query], _BLOCK):
            shared[block] = shard.sets.shared_with(row[block], queries.take(query[block]))
        holds = shared >= needed[query]
        yield Matches(query[holds], row[holds], shared[holds], 1 << level[holds])


def _plan(shards: Callable[[], Iterable[Shard]], queries: ValueSets, needed: np.ndarray) -> _Probes:
    """Choose each query's buckets, and from their population the level to sample each at."""
    is_small = queries.sizes <= ensemble.SMALL_QUERY
    entries = [
        ensemble.value_entries(queries, np.flatnonzero(is_small)),
        *ensemble.band_probes(queries, np.flatnonzero(~is_small)),
    ]
    query, probed = map(np.concatenate, zip(*entries, strict=True))
    buckets, bucket = np.unique(probed, return_inverse=True)
    population = np.zeros(len(buckets), np.int64)
    for shard in shards():
        population += shard.locate(buckets, np.zeros_like(buckets))[1]

    # A column that lacks all of the rarest `size - needed + 1` values cannot hold enough.
    order = np.argsort(query << 40 | population[bucket], kind="stable")
    query, bucket = query[order], bucket[order]
    rank = np.arange(len(query)) - np.searchsorted(query, query)
    useful = ~is_small[query] | (rank <= (queries.sizes - needed)[query])
    useful &= population[bucket] > 0

    is_used = np.bincount(bucket[useful], minlength=len(buckets)) > 0
    levels = np.searchsorted(BUCKET_LIMIT << np.arange(_MAX_LEVEL), population[is_used])
    return _Probes(query[useful], np.cumsum(is_used)[bucket[useful]] - 1, buckets[is_used], levels)


def _candidates(shard: Shard, probes: _Probes) -> Iterator[tuple[np.ndarray, ...]]:
    """Blocks of distinct (query, row), each with the lowest level at which the two met."""
    starts, lengths = shard.locate(probes.buckets, probes.levels)
    hit = np.flatnonzero(lengths[probes.bucket])
    queries, buckets = probes.query[hit], probes.bucket[hit]
    for block in blocks(np.bincount(queries, lengths[buckets]), _BLOCK):
        whole_queries = slice(*np.searchsorted(queries, [block.start, block.stop]))
        query, bucket = queries[whole_queries], buckets[whole_queries]
        probe = query << (_ROW_BITS + _LEVEL_BITS) | probes.levels[bucket]
        met = np.repeat(probe, lengths[bucket])
        met |= shard.rows(starts[bucket], lengths[bucket]) << _LEVEL_BITS
        met.sort()
        met = met[np.diff(met >> _LEVEL_BITS, prepend=-1) != 0]
        pair = met >> _LEVEL_BITS
        yield pair >> _ROW_BITS, pair & ((1 << _ROW_BITS) - 1), met & _MAX_LEVEL
