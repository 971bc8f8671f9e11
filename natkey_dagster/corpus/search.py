"""Find the keys that hold a column: candidates from buckets, then an exact check.

A value such as Germany is in thousands of keys and columns, and checking them all against each
other would take quadratic time. So a bucket offers only its first keys by `rank`. What a column
finds thus depends on the keys that exist, not on their files, their order or what else is asked.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from natkey_dagster.corpus.index import MIN_PERCENT
from natkey_dagster.corpus.value_sets import ValueSets, blocks, ranges

BUCKET_LIMIT = 64
"""How many keys a bucket offers. The time for a column of crowded values grows with it."""

_BLOCK = 1 << 19
_OFFERS = pl.Schema({"bucket": pl.UInt32(), "rank": pl.UInt64()})
_PAIRS = pl.Schema({"query": pl.UInt32(), "rank": pl.UInt64(), "shared_values": pl.Int32()})


class Scan(Protocol):
    """Reads the rows of one dataset of the index, a bounded number at a time."""

    def __call__(
        self, columns: Sequence[str] | None = None, *, where: pl.Expr | None = None
    ) -> Iterable[pl.DataFrame]: ...


class Matches(NamedTuple):
    pairs: pl.DataFrame
    """The position of a column asked about, a key's rank, and the number of values in both."""
    keys: list[pl.DataFrame]
    """Those keys, with their `size` in place of their values."""


def search(columns: pl.DataFrame, keys: Scan) -> Matches:
    """The keys that hold MIN_PERCENT of each of these rows of the index. It scans twice."""
    queries, probes = (ValueSets.from_lists(columns[name]) for name in ("values", "probes"))
    offered = offers(probes.values, keys)
    pairs, found = [pl.DataFrame(schema=_PAIRS)], []
    for some in keys(where=pl.col("rank").is_in(offered["rank"].unique().implode())):
        pairs += _matches(queries, probes, some, offered)
        found.append(some.with_columns(size=pl.col("values").list.len()).drop("values", "bands"))
    return Matches(pl.concat(pairs), found)


def offers(buckets: np.ndarray, keys: Scan) -> pl.DataFrame:
    """The `rank` of each key that each `bucket` offers, in that order."""
    offered, place = pl.DataFrame(schema=_OFFERS), pl.int_range(pl.len())
    first = pl.when(pl.col("bucket").diff().ne_missing(0)).then(place).forward_fill()
    for some in keys(["rank", "values", "bands"]):
        entries = [offered]
        for name in ("values", "bands"):
            held, rows = ValueSets.from_lists(some[name]).among(buckets)
            entries.append(pl.DataFrame([held, some["rank"][rows]], _OFFERS, orient="col"))
        offered = pl.concat(entries).sort("bucket", "rank").filter(place - first < BUCKET_LIMIT)
    return offered


def _matches(
    queries: ValueSets, probes: ValueSets, keys: pl.DataFrame, offered: pl.DataFrame
) -> Iterator[pl.DataFrame]:
    sets, ranks = ValueSets.from_lists(keys["values"]), keys["rank"].to_numpy()
    needed = -(-queries.sizes * MIN_PERCENT // 100)
    own = offered.join(keys.select("rank").with_row_index("row"), "rank", maintain_order="left")
    for row, query in _candidates(probes, own):
        may_hold = sets.most_shared(row, queries, query) >= needed[query]
        row, query = row[may_hold], query[may_hold]
        for block in blocks(queries.sizes[query], _BLOCK):
            shared = sets.shared(row[block], queries, query[block])
            holds = shared >= needed[query[block]]
            found = [query[block][holds], ranks[row[block][holds]], shared[holds]]
            yield pl.DataFrame(found, _PAIRS, orient="col")


def _candidates(probes: ValueSets, offered: pl.DataFrame) -> Iterator[tuple[np.ndarray, ...]]:
    """Blocks of distinct pairs of a key's row and a query, by row so as to read memory in order."""
    buckets, rows = offered["bucket"].to_numpy(), offered["row"].to_numpy().astype(np.int64)
    starts = np.searchsorted(buckets, probes.values)
    lengths = np.searchsorted(buckets, probes.values, side="right") - starts
    for block in blocks(np.bincount(probes.owners, lengths), _BLOCK):
        its = slice(probes.offsets[block.start], probes.offsets[block.stop])
        met = rows[ranges(starts[its], lengths[its])] << 32
        met = np.sort(met | np.repeat(probes.owners[its], lengths[its]))
        met = met[np.diff(met, prepend=-1) != 0]
        yield met >> 32, met & 0xFFFFFFFF
