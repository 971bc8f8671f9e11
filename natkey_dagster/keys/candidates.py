"""Key candidates: sets of columns of described tables, and what their codes say of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from natkey_dagster.keys.described import Described
from natkey_dagster.keys.measures.grids import CELLS_AT_ONCE
from natkey_dagster.keys.ragged import ABSENT, Ragged, count_by_run, in_next_run, mixed

Columns = tuple[int, ...]


class OverTime(NamedTuple):
    """For each candidate, sums over the sampled versions that have all its columns; NaN for a
    table without a history."""

    versions: np.ndarray
    """All the sampled versions, with its columns or without."""
    occurrences: np.ndarray
    unique_versions: np.ndarray
    rows_over_time: np.ndarray
    values_over_time: np.ndarray
    inserts: np.ndarray
    deletes: np.ndarray


@dataclass(frozen=True)
class Candidates:
    described: Described
    members: np.ndarray
    """A row for each candidate, table by table: its columns among those of all the tables, from
    left to right and padded with ABSENT."""

    @classmethod
    def listed(cls, described: Described, sets: Sequence[Sequence[Columns]]) -> "Candidates":
        """From the positions of each table's candidates."""
        tables = Ragged(list(map(len, sets))).run
        return cls.at(described, tables.tolist(), [columns for each in sets for columns in each])

    @classmethod
    def at(
        cls, described: Described, tables: Sequence[int], sets: Sequence[Columns]
    ) -> "Candidates":
        """From each candidate's table and positions."""
        positions, first = padded(sets), described.columns.starts[list(tables), None]
        return cls(described, np.where(positions == ABSENT, ABSENT, positions + first))

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def tables(self) -> Ragged:
        """The candidates of each table."""
        columns = self.described.columns
        return Ragged(np.bincount(columns.run[self.members[:, 0]], minlength=len(columns)))

    @cached_property
    def arity(self) -> np.ndarray:
        return (self.members != ABSENT).sum(axis=1)

    @cached_property
    def positions(self) -> np.ndarray:
        """Like `members`, but counting from each table's first column."""
        return self.of_members(self.described.columns.place, ABSENT)

    @cached_property
    def rows(self) -> np.ndarray:
        return self.tables.spread(self.described.rows)

    @cached_property
    def distinct(self) -> np.ndarray:
        return self.described.codes.count_distinct(self.members)

    def of_members(self, of_columns: np.ndarray, padding: float) -> np.ndarray:
        return np.where(self.members == ABSENT, padding, of_columns[self.members])

    def columns_of(self, candidate: int) -> Columns:
        return tuple(self.positions[candidate, : self.arity[candidate]].tolist())

    def over_time(self) -> OverTime:
        """How each candidate fares in its table's history."""
        codes, lists = self.described.version_codes, self.described.of_tables("version_rows")
        of_tables = Ragged(lists.list.len().fill_null(0).to_numpy())
        heights = lists.explode().drop_nulls().to_numpy().astype(np.int64)
        tries = Ragged(self.tables.spread(of_tables.sizes))
        version = tries.spread(self.tables.spread(of_tables.starts)) + tries.place
        starts = tries.spread(codes.starts(self.members))
        is_member = starts != ABSENT
        starts += of_tables.sum_before(heights)[version, None] * is_member
        is_whole = heights[version] > 0
        is_whole[is_whole] = ((codes.codes[starts[is_whole]] != ABSENT) | ~is_member[is_whole]).all(
            1
        )
        occurrences = Ragged(tries.sum(is_whole))
        starts, rows = starts[is_whole], heights[version][is_whole]

        values, kept = np.zeros((2, len(rows)), dtype=np.int64)
        for sets in Ragged(occurrences.sum(rows)).slices(CELLS_AT_ONCE):
            part = slice(occurrences.starts[sets.start], occurrences.ends[sets.stop - 1])
            found = codes.values(starts[part], Ragged(rows[part]))
            again = found[1:][found[1:] == in_next_run(found[:-1])]
            values[part], kept[part] = (
                count_by_run(each, len(rows[part])) for each in (found, again)
            )
        follows = occurrences.place > 0
        changes = (values - kept) * follows, (np.roll(values, 1) - kept) * follows
        sums = map(occurrences.sum, (values == rows, rows, values, *changes))
        unknown = np.where(tries.sizes, 0, np.nan)
        return OverTime(*(each + unknown for each in (tries.sizes, occurrences.sizes, *sums)))


def repeated_rows(features: pl.DataFrame, keys: Sequence[Columns | None]) -> dict[int, int]:
    """For each described target with a key, how many of its rows repeat an earlier row's value."""
    if features.is_empty():
        return {}
    described = Described(features.select("target", "position", "codes", "stray_copies"))
    targets = described.targets.tolist()
    sets = Candidates.listed(described, [[keys[target] or (0,)] for target in targets])
    counts = sets.rows - sets.distinct + described.of_tables("stray_copies").to_numpy()
    return {at: count for at, count in zip(targets, counts.tolist(), strict=True) if keys[at]}


def padded(sets: Sequence[Columns], at_least: int = 1) -> np.ndarray:
    """A row for each set, filled up with ABSENT to the length of the longest."""
    places = Ragged(list(map(len, sets)))
    matrix = np.full((len(sets), places.sizes.max(initial=at_least)), ABSENT)
    matrix[places.run, places.place] = [column for each in sets for column in each]
    return matrix


def set_hashes(positions: np.ndarray) -> np.ndarray:
    """One number for each row of positions, however far it is padded."""
    return (mixed(positions) * (positions != ABSENT)).sum(axis=1)
