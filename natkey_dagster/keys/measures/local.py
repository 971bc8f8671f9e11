"""Local features: what one version of a table shows of its columns."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from natkey_dagster.keys.measures.codes import as_lists, encode
from natkey_dagster.keys.measures.grids import Grids, row_by_row
from natkey_dagster.keys.measures.rows import with_rows
from natkey_dagster.keys.measures.texts import Texts
from natkey_dagster.keys.ragged import (
    Ragged,
    count_by_run,
    distinct,
    factorized,
    mixed,
    run_of,
    tagged,
)
from natkey_dagster.tables.table import Markup, Table

Measures = dict[str, np.ndarray]

PROFILED_ROWS = 2_000
"""Counts in a longer table are scaled up from this many rows. Uniqueness always uses all rows."""

MARKUP = ("links", "linked", "images", "templates", "bold", "italic", "other_style", "row_headers")
SAMPLED_CELLS = 4


class Profile:
    """Many tables without their stray rows, ready to be measured."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables = [_profiled_part(table) for table in tables]
        widths = [table.width for table in tables]
        self.grids = Grids([table.rows for table in self.tables], widths)
        self.codes = _codes_of(tables, self.grids)
        """For each column, of all its rows."""
        self.cells = self.grids.cells
        first, self.text = factorized(self.grids.hashes)
        self.texts = Texts(self.grids.texts.gather(self.grids.reading_index[first]))
        self.filled = ~self.texts.counts["blanks"][self.text]

    def of_columns(self) -> Measures:
        counts = self._contents() | self._markup() | self._order() | self._repeats()
        rows = self.codes.list.len().to_numpy()
        exact = {"rows": rows, "distinct": self.codes.list.count_matches(0).to_numpy()}
        scale = rows / self.cells.sizes
        return {name: count * scale for name, count in counts.items()} | self._spread() | exact

    def value_marks(self) -> np.ndarray:
        """For each column, 16-bit hashes of the shape, beginning and ending of a few cells."""
        marks = (self.texts.shapes, self.texts.beginnings, self.texts.endings)
        return np.hstack([mixed(mark[self._sampled]).astype(np.uint16) for mark in marks])

    @cached_property
    def _sampled(self) -> np.ndarray:
        places = (self.cells.sizes[:, None] * (np.arange(SAMPLED_CELLS) + 0.5)) // SAMPLED_CELLS
        return self.text[self.cells.starts[:, None] + places.astype(np.int64)]

    def _contents(self) -> Measures:
        return {name: self.cells.sum(each[self.text]) for name, each in self.texts.counts.items()}

    def _markup(self) -> Measures:
        """NaN for a table whose source has no markup."""
        known = np.array([table.markup is not None for table in self.tables])
        cells = row_by_row(
            table.markup or [[None] * table.width] * len(table.rows) for table in self.tables
        )
        first, index = factorized(np.fromiter(map(id, cells), np.int64, len(cells)))
        counts = _counts_of([cells[each] or Markup() for each in first.tolist()])
        sums = self.cells.sum(counts[index[self.grids.reading_index]]).astype(np.float64)
        sums[~self.grids.columns.spread(known)] = np.nan
        return dict(zip(MARKUP, sums.T, strict=True))

    def _order(self) -> Measures:
        """How each cell stands to the one above it."""
        cells, below_another = self.cells, self.cells.place > 0
        step = np.diff(self.texts.numbers[self.text], prepend=np.nan)
        alphabet = np.sign(np.diff(self.texts.beginnings[self.text], prepend=0))
        shapes, hashes = self.texts.shapes[self.text], self.grids.hashes
        steps = {
            "ranking_steps": step == 1,
            "rising": step > 0,
            "falling": step < 0,
            "alphabet_rising": alphabet > 0,
            "alphabet_falling": alphabet < 0,
            "same_shape_as_above": shapes == np.roll(shapes, 1),
            "same_as_above": (hashes == np.roll(hashes, 1)) & self.filled,
        }
        return {name: cells.sum(flags & below_another) for name, flags in steps.items()}

    def _repeats(self) -> Measures:
        """Values that recur in their column, beside it, or elsewhere in the table."""
        cells, hashes, columns = self.cells, self.grids.hashes, len(self.cells)
        column_of = cells.run[self.filled]
        values = tagged(column_of, hashes[self.filled])
        own = distinct(values)
        in_table = tagged(self.grids.columns.run[run_of(own)], own)
        _, value = factorized(in_table)
        same_as_left = cells.sum(self._same_as_left() & self.filled)
        return {
            "distinct_filled": count_by_run(own, columns),
            "in_other_columns": count_by_run(own[np.bincount(value)[value] > 1], columns),
            "distinct_shapes": count_by_run(
                distinct(tagged(column_of, self.texts.shapes[self.text][self.filled])), columns
            ),
            "same_as_left": same_as_left,
        }

    def _spread(self) -> Measures:
        cells = self.cells
        lengths = self.texts.lengths[self.text].astype(np.float64)
        mean = cells.sum(lengths) / cells.sizes
        numbers = self.texts.numbers[self.text]
        return {
            "position": self.grids.columns.place,
            "longest": cells.max(lengths),
            "shortest": cells.reduce(np.minimum, lengths),
            "length_deviation": np.sqrt(
                cells.sum((lengths - cells.spread(mean)) ** 2) / cells.sizes
            ),
            "first_number": numbers[cells.starts],
            "greatest_number": cells.max(numbers),
        }

    def _same_as_left(self) -> np.ndarray:
        left = np.arange(len(self.text)) - self.cells.spread(self.cells.sizes)
        has_left = self.cells.spread(self.grids.columns.place > 0)
        return has_left & (self.text == self.text[left.clip(min=0)])


def _codes_of(tables: Sequence[Table], profiled: Grids) -> pl.Series:
    """Long tables go column by column, which bounds the memory."""
    codes = as_lists(profiled.cells, encode(profiled.cells, profiled.hashes))
    if all(len(table.rows) <= PROFILED_ROWS for table in tables):
        return codes
    parts = []
    for table, first in zip(tables, profiled.columns.starts.tolist(), strict=True):
        if len(table.rows) <= PROFILED_ROWS:
            parts.append(codes.slice(first, table.width))
            continue
        for column in range(table.width):
            hashes = pl.Series([row[column] for row in table.rows], dtype=pl.String).hash()
            parts.append(pl.Series(encode(Ragged([len(hashes)]), hashes.to_numpy())).implode())
    return pl.concat(parts)


def _profiled_part(table: Table) -> Table:
    is_long = len(table.rows) > PROFILED_ROWS
    return with_rows(table, list(range(PROFILED_ROWS))) if is_long else table


def _counts_of(cells: list[Markup]) -> np.ndarray:
    """A row for each cell and a column for each of MARKUP."""
    targets, *others, _anchors, _items = zip(*cells, strict=True)
    links = np.fromiter(map(len, targets), np.int64, len(cells))
    return np.stack([links, links > 0, *(np.fromiter(each, np.int64) for each in others)], axis=1)
