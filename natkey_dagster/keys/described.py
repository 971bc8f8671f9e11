"""The frame from `describe`, read back as tables, columns and candidates."""

from functools import cached_property

import numpy as np
import polars as pl

from natkey_dagster.keys.measures.context import column_names
from natkey_dagster.keys.ragged import ABSENT, Ragged


class Described:
    def __init__(self, features: pl.DataFrame) -> None:
        order = ("subject", "column_distance", "arity", pl.col("columns").list.first())
        self.frame = features.sort(order)
        """One row per candidate: table by table, and single columns first."""
        subjects = self.frame["subject"].to_numpy()
        self.subjects, sizes = np.unique(subjects, return_counts=True)
        self.candidates = Ragged(sizes)
        """The candidates of each table."""
        self.arity = self.frame["arity"].to_numpy().astype(np.int64)
        self.singles = np.flatnonzero(self.arity == 1)
        """For each column, its row in `frame`."""
        self.columns = Ragged(self.candidates.sum(self.arity == 1))
        """The columns of each table."""

    def of_candidates(self, name: str) -> np.ndarray:
        return self.frame[name].to_numpy()

    def of_columns(self, name: str) -> np.ndarray:
        return self._single_rows[name].to_numpy()

    def of_tables(self, name: str) -> pl.Series:
        return self.frame[name].gather(self.candidates.starts)

    def marks(self, name: str, size: int) -> np.ndarray:
        """A list feature as a matrix with one row per column."""
        return self._single_rows[name].list.to_array(size).to_numpy().astype(np.uint64)

    @cached_property
    def histories(self) -> np.ndarray:
        """For each table, a hash of its history's id and its page's title."""
        return self.of_tables("history").to_numpy()

    @cached_property
    def positions(self) -> np.ndarray:
        """For each candidate, the positions of its columns, padded with ABSENT."""
        places = Ragged(self.arity)
        positions = np.full((len(self.arity), self.arity.max()), ABSENT)
        positions[places.run, places.place] = self.frame["columns"].explode().to_numpy()
        return positions

    @cached_property
    def members(self) -> np.ndarray:
        """Like `positions`, but counting the columns of all the tables."""
        first = self.candidates.spread(self.columns.starts)[:, None]
        return np.where(self.positions == ABSENT, ABSENT, self.positions + first)

    @cached_property
    def names(self) -> list[str]:
        """The header of each column."""
        tables = zip(self.of_tables("header"), self.columns.sizes.tolist(), strict=True)
        return [name for header, width in tables for name in column_names(header, width)]

    @cached_property
    def distinct_names(self) -> tuple[list[str], np.ndarray]:
        """The different headers, and for each column which of them it has."""
        known = {name: index for index, name in enumerate(dict.fromkeys(self.names))}
        return list(known), np.array([known[name] for name in self.names])

    def in_any(self, flagged: np.ndarray) -> np.ndarray:
        """For each column, whether it is in one of the flagged candidates."""
        members = self.members[flagged]
        return np.bincount(members[members != ABSENT], minlength=len(self.singles)) > 0

    def columns_of(self, candidate: int) -> tuple[int, ...]:
        return tuple(self.positions[candidate, : self.arity[candidate]].tolist())

    @cached_property
    def _single_rows(self) -> pl.DataFrame:
        return self.frame[self.singles]
