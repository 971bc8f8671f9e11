"""The containment index: its rows, and the counts that it answers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from natkey_dagster.corpus import ensemble
from natkey_dagster.corpus.search import (
    SHARD_VALUES,
    Matches,
    Shard,
    resharded,
    sample_levels,
    search,
    shard_costs,
)
from natkey_dagster.corpus.value_sets import ValueSets, blocks, value_set
from natkey_dagster.histories.history import History

THRESHOLDS = (50, 60, 70, 80, 90, 100)
"""Percentages of a column's values that another column must hold to count as a reference."""

Shards = Callable[[], Iterable[pa.Table]]
"""Gives the rows of `index_columns`, divided in any way, and the same rows at each call."""

# Two letters in a row, one Chinese, Japanese or Korean character, or a code such as an ISBN.
_NAME = re.compile(r"(?<!\d)[^\W\d_]{2}|[\u3040-\ud7af]|[^\W\d_]\W?\d\d|\d{5}")


def index_columns(histories: Iterable[History]) -> pa.Table:
    """One row for each column with values in the newest version of each data table."""
    distinct: dict[frozenset[str], int] = {}
    rows = [
        (history.id, history.page_id, column, distinct.setdefault(values, len(distinct)))
        for history in histories
        if (table := history.versions[-1].table).kind == "data"
        for column, values in enumerate(map(value_set, zip(*table.entity_rows, strict=True)))
        if values
    ]
    table_ids, page_ids, columns, set_indexes = list(zip(*rows, strict=True)) or [()] * 4
    content = _describe(list(distinct)).take(pa.array(set_indexes, pa.int64()))
    return pa.table(
        {
            "table_id": pa.array(table_ids, pa.string()),
            "page_id": pa.array(page_ids, pa.int64()),
            "column": pa.array(columns, pa.int16()),
            "level": sample_levels(map("{}/{}".format, table_ids, columns)),
            **dict(zip(content.column_names, content.columns, strict=True)),
        }
    )


def _describe(columns: list[frozenset[str]]) -> pa.Table:
    sets = ValueSets.of(columns)
    is_signed = sets.sizes >= ensemble.MIN_SIGNED
    signed = ensemble.signatures(sets.take(np.flatnonzero(is_signed)))
    offsets = pa.array(np.append(0, np.cumsum(is_signed)) * ensemble.PERMUTATIONS, pa.int32())
    return pa.table(
        {
            "holds_names": pa.array(map(_holds_names, columns), pa.bool_()),
            "values": sets.to_arrow(),
            "signature": pa.ListArray.from_arrays(offsets, signed.ravel()),
        }
    )


def _holds_names(values: frozenset[str]) -> bool:
    """Whether most values are words or codes: not counters, years, scores or single letters."""
    return 2 * len(list(filter(_NAME.search, values))) > len(values)


class ContainmentIndex:
    """A corpus over stored rows, read one shard at a time.

    Every call reads all shards, so ask about many columns at once. What the callables give must not
    change while the index is in use.
    """

    def __init__(self, shards: Shards, titles: Callable[[], Iterable[pa.Array]] = tuple) -> None:
        self._stored = shards
        self._titles = titles
        self._only_shard: Shard | None = None

    @cached_property
    def size(self) -> int:
        return sum(len(table) for table in self._stored())

    @property
    def worth_asking(self) -> int:
        """Queries of this many `shard_costs` repay a reading of the shards; more waste memory."""
        return min(max(4 * self.size, SHARD_VALUES // 16), SHARD_VALUES)

    def shards(self) -> Iterator[Shard]:
        """The shards, ready to search. An index that fits one shard builds it only once."""
        if self._only_shard:
            yield self._only_shard
            return
        count, shard = 0, None
        for shard in map(Shard, resharded(self._stored(), SHARD_VALUES)):
            count += 1
            yield shard
        self._only_shard = shard if count == 1 else None

    def reference_counts(self, columns: Sequence[tuple[str, Sequence[str]]]) -> np.ndarray:
        counts = np.zeros((len(columns), len(THRESHOLDS)), np.int64)
        sizes = np.array([len(cells) for _, cells in columns], np.int64)
        for block in blocks(shard_costs(sizes), self.worth_asking):
            counts[block] = self._count(columns[block])
        return counts

    def _count(self, columns: Sequence[tuple[str, Sequence[str]]]) -> np.ndarray:
        """Search for each distinct value set once, then take off each asker's own columns."""
        distinct: dict[frozenset[str], int] = {}
        asked = np.array([distinct.setdefault(value_set(c), len(distinct)) for _, c in columns])
        queries = ValueSets.of(list(distinct))
        askers = pa.array(
            [history_id for history_id, _ in columns], pa.string()
        ).dictionary_encode()
        pairs, pair_of_column = np.unique(
            askers.indices.to_numpy().astype(np.int64) * len(queries) + asked, return_inverse=True
        )
        counts = np.zeros((len(queries), len(THRESHOLDS)), np.int64)
        own_counts = np.zeros((len(pairs), len(THRESHOLDS)), np.int64)
        for shard, found in search(self.shards, queries, THRESHOLDS[0]):
            owners = pc.index_in(shard.columns["table_id"], askers.dictionary).fill_null(-1)
            for matches in found:
                highest = _highest_threshold(matches, queries)
                np.add.at(counts, (matches.query, highest), matches.weight)
                pair = (
                    owners.to_numpy()[matches.row].astype(np.int64) * len(queries) + matches.query
                )
                place = np.searchsorted(pairs[:-1], pair)
                is_own = pairs[place] == pair
                np.add.at(own_counts, (place[is_own], highest[is_own]), matches.weight[is_own])
        others = counts[asked] - own_counts[pair_of_column]
        return np.cumsum(others[:, ::-1], axis=1)[:, ::-1]

    def page_name_counts(self, columns: Sequence[Sequence[str]]) -> np.ndarray:
        cells = pa.array(list(chain.from_iterable(columns)), pa.large_string()).dictionary_encode()
        names = _page_names(cells.dictionary)
        is_title = np.zeros(len(names), bool)
        for titles in map(_page_names, self._titles()):
            found = titles.filter(pc.is_in(titles, names))
            is_title |= np.asarray(pc.is_in(names, found))
        column_of_cell = np.repeat(np.arange(len(columns)), [len(column) for column in columns])
        return np.bincount(
            column_of_cell[is_title[cells.indices.to_numpy()]], minlength=len(columns)
        )


def _highest_threshold(matches: Matches, queries: ValueSets) -> np.ndarray:
    percent = 100 * matches.shared // queries.sizes[matches.query]
    return np.searchsorted(THRESHOLDS, percent, side="right") - 1


def _page_names(texts: pa.Array) -> pa.Array:
    return pc.utf8_lower(pc.utf8_trim_whitespace(texts.cast(pa.large_string())))
