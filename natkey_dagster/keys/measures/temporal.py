"""Temporal features: what the other versions of a table show of its columns."""

from collections.abc import Sequence
from itertools import accumulate, chain, count
from typing import NamedTuple

import numpy as np
import polars as pl

from natkey_dagster.batches import batches
from natkey_dagster.histories.history import History, Version
from natkey_dagster.keys.measures.codes import as_lists, encode
from natkey_dagster.keys.measures.grids import CELLS_AT_ONCE, Grids
from natkey_dagster.keys.measures.rows import without_strays
from natkey_dagster.keys.ragged import ABSENT, Ragged, in_next_run, is_among, mixed, tagged

TEMPORAL = {
    "version_rows": pl.List(pl.Int32()),
    "version_codes": pl.List(pl.Int32()),
    "position_changes": pl.Float32(),
    "isolated_updates": pl.Float32(),
}
"""All null where only one version is known. `version_codes` has a column's codes through all the
sampled versions, and ABSENT for the rows of a version that lacks the column."""
MOST_VERSIONS = 8
CELLS_OF_A_HISTORY = 20_000
"""Of a large table, fewer versions are sampled: about this many cells, but at least two."""


def sampled_versions(history: History) -> list[Version]:
    """Evenly spaced versions with rows, from the oldest to the newest. A revert adds nothing."""
    first: dict[tuple[int, tuple[int, ...]], Version] = {}
    for version in history.versions:
        if len(version.table.rows) > len(version.table.total_rows):
            first.setdefault((version.content_id or id(version), version.column_ids), version)
    if len(versions := list(first.values())) < 2:
        return []
    cells = max(len(version.table.rows) * version.table.width for version in versions)
    count = min(len(versions), MOST_VERSIONS, max(2, CELLS_OF_A_HISTORY // max(cells, 1)))
    return [versions[step * (len(versions) - 1) // (count - 1)] for step in range(count)]


class _Sample(NamedTuple):
    """Some columns of a history, and the versions in which to look at them."""

    column_ids: tuple[int, ...]
    versions: list[Version]

    def cells(self) -> int:
        return len(self.column_ids) * sum([len(each.table.rows) for each in self.versions])


def measure_over_time(tables: Sequence[tuple[History, tuple[int, ...]]]) -> pl.DataFrame:
    """TEMPORAL for each column of some tables, given each one's history and column ids.

    Those that differ only in their headers are measured once.
    """
    histories = {id(history): history for history, _ in tables}
    sampled = {key: sampled_versions(history) for key, history in histories.items()}
    asked = [(id(history), ids) for history, ids in tables]
    samples = {(key, ids): _Sample(ids, sampled[key]) for key, ids in asked if sampled[key]}
    measured = map(_measure, batches(samples.values(), _Sample.cells, CELLS_AT_ONCE))
    starts = accumulate((len(ids) for _, ids in samples), initial=0)
    rows = {key: range(at, at + len(key[1])) for key, at in zip(samples, starts, strict=False)}
    chosen = [row for key in asked for row in rows.get(key, [None] * len(key[1]))]
    return pl.concat([pl.DataFrame(schema=TEMPORAL), *measured])[pl.Series(chosen, dtype=pl.UInt32)]


def _measure(samples: list[_Sample]) -> pl.DataFrame:
    known = {id(version): version for sample in samples for version in sample.versions}
    grids = Grids(
        [without_strays(version.table).rows for version in known.values()],
        [len(version.column_ids) for version in known.values()],
    )
    numbers = {identity: number for number, identity in enumerate(known)}
    columns = Ragged([len(sample.column_ids) for sample in samples])
    versions = Ragged([len(sample.versions) for sample in samples])
    version_numbers = np.array([numbers[id(each)] for one in samples for each in one.versions])

    # An appearance is one column in one version.
    appearances = Ragged(columns.spread(versions.sizes))
    version = appearances.spread(columns.spread(versions.starts)) + appearances.place
    position = np.array(list(chain.from_iterable(map(_positions, samples))))
    rows = Ragged(grids.rows.sizes[version_numbers])
    cells = Ragged(rows.sizes[version])
    starts = grids.cells.starts[grids.columns.starts[version_numbers[version]] + position.clip(0)]
    is_there = cells.spread(position != ABSENT)
    hashes = grids.hashes.take(cells.counting_from(starts), mode="clip") * is_there
    of_columns = Ragged(appearances.sum(cells.sizes))

    row = cells.counting_from(rows.starts[version])
    placed = mixed(hashes + of_columns.spread(mixed(np.arange(len(of_columns)))))
    measures = (
        as_lists(appearances, cells.sizes),
        as_lists(of_columns, np.where(is_there, encode(of_columns, hashes), ABSENT)),
        _moves(appearances, position),
        of_columns.sum(_isolated_updates(placed, is_there, row, rows)),
    )
    return pl.DataFrame(dict(zip(TEMPORAL, measures, strict=True)), TEMPORAL)


def _positions(sample: _Sample) -> list[int]:
    """Column by column, where it stands in each version."""
    places = [dict(zip(each.column_ids, count())) for each in sample.versions]
    return [place.get(column, ABSENT) for column in sample.column_ids for place in places]


def _moves(appearances: Ragged, position: np.ndarray) -> np.ndarray:
    is_there = position != ABSENT
    present = Ragged(appearances.sum(is_there))
    return present.sum((np.diff(position[is_there], prepend=0) != 0) & (present.place > 0))


def _isolated_updates(
    cells: np.ndarray, is_there: np.ndarray, row: np.ndarray, rows: Ragged
) -> np.ndarray:
    """Whether each cell alone sets its row apart from one that the version before had, and this
    one has not. `cells` are hashes of column and text, and `rows` has a run for each version."""
    sums = np.zeros(len(rows.run), dtype=np.uint64)
    np.add.at(sums, row, cells)
    tags = tagged(rows.run, sums)
    came = ~is_among(tags, in_next_run(tags))[row] & is_there & (sums[row] != cells)
    went = ~is_among(in_next_run(tags), tags)[row] & is_there
    rest = tagged(rows.run[row], sums[row] - cells)
    came[came] = is_among(rest[came], in_next_run(rest[went]))
    return came
