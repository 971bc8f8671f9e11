"""The cells of many tables as flat arrays, column by column."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import TypeVar

import numpy as np
import polars as pl

from natkey_dagster.keys.ragged import ABSENT, Ragged, count_by_run, distinct, tagged

T = TypeVar("T")

CELLS_AT_ONCE = 100_000
"""Work is cut into pieces of about this many cells, which bounds its memory."""

_ODD = np.uint64(0x9E3779B97F4A7C15)


def row_by_row(grids: Iterable[Iterable[Iterable[T]]]) -> list[T]:
    return list(chain.from_iterable(chain.from_iterable(grids)))


class Grids:
    def __init__(self, grids: Sequence[list[list[str]]], widths: Sequence[int]) -> None:
        self.rows = Ragged([len(grid) for grid in grids])
        """The rows of each table."""
        self.columns = Ragged(widths)
        """The columns of each table."""
        self.cells = Ragged(self.columns.spread(self.rows.sizes))
        """The cells of each column."""
        self.texts = pl.Series(row_by_row(grids), dtype=pl.String)
        """In reading order; `reading_index` finds a cell here."""
        self.hashes = self.texts.hash().to_numpy()[self.reading_index]

    @cached_property
    def reading_index(self) -> np.ndarray:
        """For each cell, its index when the tables are read row by row."""
        tables = Ragged(self.rows.sizes * self.columns.sizes)
        top = self.cells.spread(self.columns.spread(tables.starts) + self.columns.place)
        return top + self.cells.place * self.cells.spread(self.columns.spread(self.columns.sizes))

    @cached_property
    def row(self) -> np.ndarray:
        """For each cell, its row among the rows of all the tables."""
        return self.cells.spread(self.columns.spread(self.rows.starts)) + self.cells.place

    def heights(self, members: np.ndarray) -> Ragged:
        """The rows of each of the column sets in `members`."""
        return Ragged(self.cells.sizes[members[:, 0]])

    def values(self, members: np.ndarray) -> np.ndarray:
        """The value of each column set in each of its rows, tagged with the set's index."""
        rows = self.heights(members)
        hashes = np.zeros(len(rows.run), dtype=np.uint64)
        for columns in members.T:
            cells = self.hashes.take(
                rows.spread(self.cells.starts[columns]) + rows.place, mode="clip"
            )
            hashes = (hashes + cells * rows.spread(columns != ABSENT)) * _ODD
        return tagged(rows.run, hashes)

    def count_distinct(self, members: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
        """How many different values each column set has, in all rows or in those flagged."""
        counts = np.zeros(len(members), dtype=np.int64)
        for part in self.heights(members).slices(CELLS_AT_ONCE):
            values = self.values(members[part])
            if among is not None:
                rows = self.heights(members[part])
                first = self.rows.starts[self.columns.run[members[part, 0]]]
                values = values[among[rows.spread(first) + rows.place]]
            counts[part] = count_by_run(distinct(values), len(members[part]))
        return counts
