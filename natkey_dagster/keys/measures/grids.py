"""The cells of many tables as flat arrays, column by column."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import TypeVar

import numpy as np
import polars as pl

from natkey_dagster.keys.ragged import Ragged

T = TypeVar("T")

CELLS_AT_ONCE = 100_000
"""Work is cut into pieces of about this many cells, which bounds its memory."""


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
