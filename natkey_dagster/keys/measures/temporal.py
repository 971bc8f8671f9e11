"""Temporal features: how the candidates fare in the other versions of their table."""

from collections.abc import Sequence

import numpy as np

from natkey_dagster.histories.history import History, Version
from natkey_dagster.keys.candidates import Candidates, set_hashes
from natkey_dagster.keys.measures.grids import CELLS_AT_ONCE, Grids
from natkey_dagster.keys.ragged import (
    ABSENT,
    Ragged,
    count_by_run,
    distinct,
    in_next_run,
    indexes_in,
    is_among,
    mixed,
    tagged,
)

TEMPORAL = (
    "versions",
    "other_occurrences",
    "unique_versions",
    "values_over_time",
    "inserts",
    "deletes",
    "isolated_updates",
    "position_changes",
)
CELLS_OF_A_HISTORY = 1_000_000
"""A history with more cells is measured on evenly spaced versions that hold about this many."""


def distinct_versions(history: History) -> list[Version]:
    """The history's versions with rows, oldest first. A revert adds nothing."""
    first: dict[tuple[int, tuple[int, ...]], Version] = {}
    for version in history.versions:
        if len(version.table.rows) > len(version.table.total_rows):
            first.setdefault((version.content_id or id(version), version.column_ids), version)
    versions = list(first.values())
    cells = sum(len(version.table.rows) * version.table.width for version in versions)
    return versions[:: max(1, min(-(-cells // CELLS_OF_A_HISTORY), len(versions) - 1))]


def measure_over_time(
    histories: Sequence[list[Version]],
    history_of: np.ndarray,
    column_ids: np.ndarray,
    candidates: Candidates,
) -> dict[str, np.ndarray]:
    """The TEMPORAL features of each candidate; NaN where only one version is known.

    `history_of` says which of `histories` each table is from, and `column_ids` has the ids of all
    the tables' columns, end to end.
    """
    measures = np.full((len(TEMPORAL), len(candidates.members)), np.nan)
    histories = [versions if len(versions) > 1 else [] for versions in histories]
    if any(histories):
        timeline = Timeline(histories)
        lineages = timeline.lineages_of(candidates.columns.spread(history_of), column_ids)
        members = candidates.members
        known = ((lineages[members] != ABSENT) | (members == ABSENT)).all(axis=1)
        sets = np.where(members == ABSENT, ABSENT, lineages[members])[known]
        _, first, which = np.unique(set_hashes(sets), return_index=True, return_inverse=True)
        measures[:, known] = timeline.measure(sets[first])[:, which]
    return dict(zip(TEMPORAL, measures, strict=True))


class Timeline:
    """The versions of many histories. A lineage is one column followed through its history."""

    def __init__(self, histories: Sequence[list[Version]]) -> None:
        versions = [version for history in histories for version in history]
        self.versions = Ragged([len(history) for history in histories])
        self.grids = Grids(
            [version.table.entity_rows for version in versions],
            [len(version.column_ids) for version in versions],
        )
        self._version = self.grids.columns.run
        ids = np.array([each for version in versions for each in version.column_ids])
        names = _lineage_names(self.versions.run[self._version], ids)
        self._names, self._lineage = np.unique(names, return_inverse=True)
        self._appearances = Ragged(np.bincount(self._lineage))
        self._columns = np.argsort(self._lineage, kind="stable")
        """The columns of each lineage, oldest first."""
        self._isolated_updates = self._count_isolated_updates(ids)

    def lineages_of(self, histories: np.ndarray, column_ids: np.ndarray) -> np.ndarray:
        return indexes_in(self._names, _lineage_names(histories, column_ids))

    def measure(self, sets: np.ndarray) -> np.ndarray:
        """One row per TEMPORAL feature, one column per set of lineages."""
        owner, members = self._occurrences(sets)
        occurrences = Ragged(np.bincount(owner, minlength=len(sets)))
        follows = occurrences.place > 0
        values, kept = self._count_values(members, occurrences)
        positions = np.where(members == ABSENT, ABSENT, self.grids.columns.place[members])
        per_occurrence = (
            values == self.grids.heights(members).sizes,
            values,
            (values - kept) * follows,
            (np.roll(values, 1) - kept) * follows,
            (self._isolated_updates[members] * (members != ABSENT)).sum(axis=1),
            (positions != np.roll(positions, 1, axis=0)).any(axis=1) & follows,
        )
        versions = self.versions.sizes[self._names[sets[:, 0]] >> 32]
        others = (occurrences.sizes - 1).clip(min=0)
        return np.array([versions, others, *map(occurrences.sum, per_occurrence)])

    def _occurrences(self, sets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each version that holds all of a set, oldest first: the set, and its columns there."""
        tries = Ragged(self._appearances.sizes[sets[:, 0]])
        first = self._columns[tries.spread(self._appearances.starts[sets[:, 0]]) + tries.place]
        stride = len(self.grids.columns)
        addresses = (self._lineage * stride + self._version)[self._columns]
        wanted = tries.spread(sets)
        found = indexes_in(addresses, wanted * stride + self._version[first, None])
        whole = ((found != ABSENT) | (wanted == ABSENT)).all(axis=1)
        return tries.run[whole], np.where(wanted == ABSENT, ABSENT, self._columns[found])[whole]

    def _count_values(self, members: np.ndarray, occurrences: Ragged) -> np.ndarray:
        """For each occurrence, its distinct values, and those that the one before it also has."""
        counts = np.zeros((2, len(members)), dtype=np.int64)
        rows_of_sets = Ragged(occurrences.sum(self.grids.heights(members).sizes))
        for sets in rows_of_sets.slices(CELLS_AT_ONCE):
            part = slice(occurrences.starts[sets.start], occurrences.ends[sets.stop - 1])
            values = distinct(self.grids.values(members[part]))
            kept = values[1:][values[1:] == in_next_run(values[:-1])]
            counts[:, part] = [count_by_run(each, len(members[part])) for each in (values, kept)]
        return counts

    def _count_isolated_updates(self, column_ids: np.ndarray) -> np.ndarray:
        """For each column, its cells that alone set their row apart from one that just went."""
        grids = self.grids
        cells = mixed(grids.hashes + grids.cells.spread(mixed(column_ids)))
        rows = np.zeros(len(grids.rows.run), dtype=np.uint64)
        np.add.at(rows, grids.row, cells)
        row_tags = tagged(grids.rows.run, rows)
        follows = self.versions.place[grids.rows.run] > 0
        came = (follows & ~is_among(row_tags, in_next_run(np.sort(row_tags))))[grids.row]
        went = ~is_among(in_next_run(row_tags), np.sort(row_tags))[grids.row]
        rest = rows[grids.row] - cells
        rest_tags = tagged(grids.cells.spread(self._version), rest)
        came &= rest != 0
        updated = is_among(rest_tags[came], in_next_run(np.sort(rest_tags[went])))
        return np.bincount(grids.cells.run[came][updated], minlength=len(grids.cells))


def _lineage_names(histories: np.ndarray, column_ids: np.ndarray) -> np.ndarray:
    return (histories.astype(np.int64) << 32) | (column_ids & 0xFFFFFFFF)
