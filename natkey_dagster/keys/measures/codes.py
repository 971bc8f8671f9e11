"""Which cells of a column are equal, without their text. That is enough to tell for any set of
columns how many rows it tells apart.

A cell's code is 0 if its value is new in its column. Otherwise it is the number, from 1, of the
first row with that value.
"""

import numpy as np
import polars as pl

from natkey_dagster.keys.measures.grids import CELLS_AT_ONCE
from natkey_dagster.keys.ragged import (
    ABSENT,
    Ragged,
    count_by_run,
    distinct,
    factorized,
    mixed,
    tagged,
)

_ODD = np.uint64(0x9E3779B97F4A7C15)


def encode(cells: Ragged, hashes: np.ndarray) -> np.ndarray:
    """The code of each cell. `cells` has a run for each column."""
    first, value = factorized(hashes + cells.spread(mixed(np.arange(len(cells)))))
    earliest = cells.place[first[value]]
    return np.where(earliest == cells.place, 0, earliest + 1).astype(np.int32)


def as_lists(runs: Ragged, items: np.ndarray) -> pl.Series:
    """A list for each run; null for an empty one."""
    frame = pl.DataFrame({"run": runs.run, "items": items}).set_sorted("run")
    filled = frame.group_by("run", maintain_order=True).agg("items")["items"]
    return filled.gather(
        pl.Series(np.cumsum(runs.sizes > 0) - 1).set(pl.Series(runs.sizes == 0), None)
    )


class Codes:
    """The codes of many columns, end to end."""

    def __init__(self, lists: pl.Series) -> None:
        self.cells = Ragged(lists.list.len().fill_null(0).to_numpy())
        self.codes = lists.explode().drop_nulls().to_numpy()
        numbers = np.arange(1, len(self.codes) + 1, dtype=np.int32)
        numbers -= self.cells.spread(self.cells.starts.astype(np.int32))
        self._values = np.where(self.codes == 0, numbers, self.codes).astype(np.uint32)

    def values(self, starts: np.ndarray, rows: Ragged) -> np.ndarray:
        """The different values of column sets, sorted and tagged with their set's index.

        `starts` has a row for each set: where each of its columns begins, or ABSENT.
        """
        hashes = np.zeros(len(rows.run), dtype=np.uint64)
        for start in starts.T:
            if (is_there := start != ABSENT).any():
                cells = self._values.take(rows.spread(start) + rows.place, mode="clip")
                hashes += cells if is_there.all() else cells * rows.spread(is_there)
                hashes *= _ODD
        return distinct(tagged(rows.run, hashes))

    def starts(self, members: np.ndarray) -> np.ndarray:
        return np.where(members == ABSENT, ABSENT, self.cells.starts[members])

    def count_distinct(self, members: np.ndarray) -> np.ndarray:
        """How many different values each set has. A row of `members` is padded with ABSENT."""
        counts = np.zeros(len(members), dtype=np.int64)
        starts, rows = self.starts(members), self.cells.sizes[members[:, 0]]
        for part in Ragged(rows).slices(CELLS_AT_ONCE):
            values = self.values(starts[part], Ragged(rows[part]))
            counts[part] = count_by_run(values, len(rows[part]))
        return counts
