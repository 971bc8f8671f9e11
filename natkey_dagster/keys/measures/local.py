"""Local features: what one version of a table shows of its columns and candidates."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.measures.grids import Grids, row_by_row
from natkey_dagster.keys.measures.texts import Texts
from natkey_dagster.keys.ragged import count_by_run, distinct, mixed, run_of, tagged
from natkey_dagster.tables.table import Markup, Table

Measures = dict[str, np.ndarray]

PROFILED_ROWS = 2_000
"""Counts in a longer table are scaled up from this many rows. Uniqueness always uses all rows."""

MARKUP = ("links", "linked", "images", "templates", "bold", "italic", "other_style", "row_headers")
SAMPLED_CELLS = 4
LONG_ROWS = 12


class Profile:
    """The entity rows of many tables, ready to be measured."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables = [_profiled_part(table) for table in tables]
        widths = [table.width for table in tables]
        self.grids = self.whole = Grids([table.rows for table in self.tables], widths)
        if any(len(table.rows) > PROFILED_ROWS for table in tables):
            self.whole = Grids([table.entity_rows for table in tables], widths)
        self.cells = self.grids.cells
        first, self.text = _factorized(self.grids.hashes)
        self.texts = Texts(self.grids.texts.gather(self.grids.reading_index[first]))
        self.filled = ~self.texts.counts["blanks"][self.text]

    def is_long(self) -> np.ndarray:
        """For each table, whether it is in long form: each first value heads several rows."""
        rows = self.whole.rows.sizes
        first_values = self.whole.count_distinct(self.whole.columns.starts[:, None])
        return (rows >= LONG_ROWS) & (first_values > 1) & (first_values * 2 <= rows)

    def of_columns(self) -> Measures:
        counts = self._contents() | self._markup() | self._order() | self._repeats()
        scale = self.whole.cells.sizes / self.cells.sizes
        return {name: count * scale for name, count in counts.items()} | self._spread()

    def of_candidates(self, candidates: Candidates) -> Measures:
        tables, members = candidates.of_tables, candidates.members
        rows = tables.spread(self.whole.rows.sizes)
        values = self.whole.count_distinct(members)
        unique_columns = tables.sum((values == rows) & (candidates.arity == 1))
        regular = self._regular_rows()
        regular_rows = tables.spread(self.grids.rows.sum(regular))
        regular_values = np.minimum(values, regular_rows)
        recount = regular_rows < rows
        regular_values[recount] = self.grids.count_distinct(members[recount], regular)
        return {
            "rows": rows,
            "width": tables.spread(candidates.columns.sizes),
            "unique_columns": tables.spread(unique_columns),
            "arity": candidates.arity,
            "column_distance": candidates.positions.max(axis=1) - candidates.positions[:, 0],
            "distinct": values,
            "regular_rows": regular_rows,
            "regular_distinct": regular_values,
        }

    def value_marks(self) -> np.ndarray:
        """For each column, 16-bit hashes of the shape, beginning and ending of a few cells."""
        marks = (self.texts.shapes, self.texts.beginnings, self.texts.endings)
        return np.hstack([mixed(mark[self._sampled]).astype(np.uint16) for mark in marks])

    def word_marks(self) -> np.ndarray:
        """For each column, hashes of the first and last words of those cells, in no order."""
        sampled = self._sampled.ravel()
        first, which = _factorized(sampled)
        marks = self.texts.outer_words(sampled[first])[which]
        return np.sort(marks.reshape(len(self.cells), -1))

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
        first, index = _factorized(np.fromiter(map(id, cells), np.int64, len(cells)))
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
        _, value = _factorized(in_table)
        same_as_left = cells.sum(self._same_as_left() & self.filled)
        return {
            "distinct_filled": count_by_run(own, columns),
            "in_other_columns": count_by_run(own[np.bincount(value)[value] > 1], columns),
            "distinct_shapes": count_by_run(
                distinct(tagged(column_of, self.texts.shapes[self.text][self.filled])), columns
            ),
            "same_as_left": same_as_left,
            "same_as_right": self.grids.columns.shifted(same_as_left, 1, 0),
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

    def _regular_rows(self) -> np.ndarray:
        """False for a row with far less in it than the table's others: a divider or a note."""
        rows = self.grids.rows
        own_text = self.filled & ~self._same_as_left()
        content = np.bincount(self.grids.row[own_text], minlength=rows.sizes.sum())
        return content * 2 > rows.spread(rows.sum(content) / rows.sizes)


def _profiled_part(table: Table) -> Table:
    if not table.total_rows and len(table.rows) <= PROFILED_ROWS:
        return table
    totals = set(table.total_rows)
    kept = [row for row in range(len(table.rows)) if row not in totals][:PROFILED_ROWS]
    markup = table.markup and [table.markup[row] for row in kept]
    return replace(table, rows=[table.rows[row] for row in kept], markup=markup, total_rows=[])


def _counts_of(cells: list[Markup]) -> np.ndarray:
    """A row for each cell and a column for each of MARKUP."""
    targets, *others, _anchors, _items = zip(*cells, strict=True)
    links = np.fromiter(map(len, targets), np.int64, len(cells))
    return np.stack([links, links > 0, *(np.fromiter(each, np.int64) for each in others)], axis=1)


def _factorized(items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An index of each distinct item, and for each item which of those it is."""
    order = np.argsort(items)
    ordered = items[order]
    is_new = np.append(True, ordered[1:] != ordered[:-1])[: len(items)]
    which = np.empty(len(items), dtype=np.int64)
    which[order] = np.cumsum(is_new) - 1
    return order[is_new], which
