"""Temporal features: what the other versions of a table show of its columns."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from natkey_dagster.histories.history import History, Version
from natkey_dagster.keys.measures.codes import as_lists, encode
from natkey_dagster.keys.measures.grids import Grids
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


def measure_over_time(
    column_ids: Sequence[tuple[int, ...]], samples: Sequence[list[Version]]
) -> pl.DataFrame:
    """TEMPORAL for each column of some tables, given each table's sampled versions."""
    columns = Ragged(list(map(len, column_ids)))
    if not any(samples):
        return pl.DataFrame(schema=TEMPORAL).clear(len(columns.run))
    known = {id(version): version for sample in samples for version in sample}
    grids = Grids(
        [without_strays(version.table).rows for version in known.values()],
        [len(version.column_ids) for version in known.values()],
    )
    numbers = {identity: number for number, identity in enumerate(known)}
    versions = Ragged(list(map(len, samples)))
    version_numbers = np.array([numbers[id(each)] for sample in samples for each in sample])
    positions = [
        trace for each in zip(column_ids, samples, strict=True) for trace in _positions(*each)
    ]

    # An appearance is one column in one version.
    appearances = Ragged(columns.spread(versions.sizes))
    version = appearances.spread(columns.spread(versions.starts)) + appearances.place
    position = np.array([each for trace in positions for each in trace])
    rows = Ragged(grids.rows.sizes[version_numbers])
    cells = Ragged(rows.sizes[version])
    starts = grids.cells.starts[grids.columns.starts[version_numbers[version]] + position.clip(0)]
    is_there = cells.spread(position != ABSENT)
    hashes = grids.hashes.take(cells.spread(starts) + cells.place, mode="clip") * is_there
    of_columns = Ragged(appearances.sum(cells.sizes))

    row = cells.spread(rows.starts[version]) + cells.place
    placed = mixed(hashes + of_columns.spread(mixed(np.arange(len(of_columns)))))
    is_update = _isolated_updates(placed, is_there, row, rows)
    unknown = np.where(appearances.sizes, 0, np.nan)
    measures = (
        as_lists(appearances, cells.sizes),
        as_lists(of_columns, np.where(is_there, encode(of_columns, hashes), ABSENT)),
        np.array(list(map(_moves, positions))) + unknown,
        of_columns.sum(is_update) + unknown,
    )
    return pl.DataFrame(dict(zip(TEMPORAL, measures, strict=True)), nan_to_null=True).cast(
        pl.Schema(TEMPORAL)
    )


def _positions(column_ids: tuple[int, ...], sample: list[Version]) -> list[list[int]]:
    """For each column, where it stands in each version."""
    places = [{each: at for at, each in enumerate(version.column_ids)} for version in sample]
    return [[place.get(column, ABSENT) for place in places] for column in column_ids]


def _moves(positions: list[int]) -> int:
    return sum(one != other for one, other in pairwise(at for at in positions if at != ABSENT))


def _isolated_updates(
    cells: np.ndarray, is_there: np.ndarray, row: np.ndarray, rows: Ragged
) -> np.ndarray:
    """Whether each cell alone sets its row apart from one that the version before had, and this
    one has not. `cells` are hashes of column and text, and `rows` has a run for each version."""
    sums = np.zeros(len(rows.run), dtype=np.uint64)
    np.add.at(sums, row, cells)
    row_tags = tagged(rows.run, sums)
    ordered = np.sort(row_tags)
    rest = sums[row] - cells
    came = ~is_among(row_tags, in_next_run(ordered))[row] & is_there & (rest != 0)
    went = ~is_among(in_next_run(row_tags), ordered)[row] & is_there
    rest_tags = tagged(rows.run[row], rest)
    came[came] = is_among(rest_tags[came], in_next_run(np.sort(rest_tags[went])))
    return came
