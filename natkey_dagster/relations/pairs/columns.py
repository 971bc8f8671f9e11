"""A sample of the cells in each column of a batch of tables, as arrays.

The page counts as one more column, before the others, with its title in every row.
"""

from collections.abc import Sequence
from itertools import count

import numpy as np

from natkey_dagster.keys.ragged import Ragged
from natkey_dagster.relations.pairs.tokens import (
    MAX_LENGTH,
    Header,
    read_cells,
    read_header,
    read_surroundings,
)
from natkey_dagster.relations.relation import JUDGED_COLUMNS, judged_rows
from natkey_dagster.tables.table import Table
from natkey_dagster.values.headers import header_cells

_ROWS = 20
_CELLS = 8
"""The distinct cells of a column that are read."""


class Columns:
    """The arrays have a row for each column. Each table must have rows."""

    def __init__(self, tables: Sequence[Table], subjects: Sequence[int | None]) -> None:
        sampled: list[tuple[str, str]] = []
        self.headers: list[Header] = []
        widths, heights = [], []
        for table, subject in zip(tables, subjects, strict=True):
            rows = judged_rows(table, _ROWS)
            headers, cells = _sample(table, subject, rows)
            self.headers += headers
            sampled += cells
            widths.append(len(headers))
            heights.append(len(rows))
        self.tables = Ragged(widths)
        runs = Ragged(self.tables.spread(np.array(heights)))
        self.heights = runs.sizes

        distinct = {("", ""): 0}
        codes = np.array([distinct.setdefault(cell, len(distinct)) for cell in sampled])
        # A short column repeats its last cell, which adds nothing distinct.
        grid = codes[np.minimum(runs.starts[:, None] + np.arange(_ROWS), runs.ends[:, None] - 1)]
        texts = [text if text > link else link for text, link in distinct]
        numbers = dict(zip(texts, count()))
        self.texts = np.array(list(map(numbers.__getitem__, texts)))[grid]
        """Equal numbers for equal texts."""
        self.distinct = count_distinct(self.texts)
        lengths = np.array(list(map(len, texts)))[codes]
        self.length, self.empty = runs.sum(lengths), runs.sum(lengths == 0)
        has_links = np.array([link != "" for _, link in distinct])[grid].any(axis=1)
        self.are_linked = has_links | (self.tables.place == 0)

        first = _first_distinct(grid)
        is_read = np.bincount(np.append(0, first)) > 0
        cells = list(distinct)
        self.read = read_cells([cells[code] for code in np.flatnonzero(is_read).tolist()])
        self.cells = (is_read.cumsum() - 1)[first]
        """Indexes of `read`, padded with 0."""
        self.cell_counts = np.count_nonzero(first, axis=1)
        names = self.read.are_names[self.cells].sum(axis=1)
        self.hold_names = 2 * names >= self.cell_counts.clip(min=1)


def count_distinct(rows: np.ndarray) -> np.ndarray:
    return 1 + np.count_nonzero(np.diff(np.sort(rows)), axis=1)


def padded(items: Sequence[float] | np.ndarray, counts: np.ndarray, dtype: type) -> np.ndarray:
    """Runs of items as the rows of a matrix, filled up with 0."""
    is_filled = np.arange(counts.max()) < counts[:, None]
    matrix: np.ndarray = np.zeros(is_filled.shape, dtype)
    matrix[is_filled] = items
    return matrix


def _sample(
    table: Table, subject: int | None, rows: list[int]
) -> tuple[list[Header], list[tuple[str, str]]]:
    """The headers, and column by column each cell's text and first link."""
    wanted = [*range(min(table.width, JUDGED_COLUMNS))]
    if subject is not None and subject >= JUDGED_COLUMNS:
        wanted.append(subject)
    title, names = table.page_title[:MAX_LENGTH], header_cells(table)
    headers = [read_surroundings(title, f"{table.section} {table.caption}")]
    headers += [read_header(names[at]) for at in wanted]
    markup = table.markup or [[None] * table.width] * len(table.rows)
    marked = [(table.rows[row], markup[row]) for row in rows]
    return headers, [(title, "")] * len(rows) + [
        (texts[at], own.links[0] if (own := marks[at]) and own.links else "")
        for at in wanted
        for texts, marks in marked
    ]


def _first_distinct(grid: np.ndarray) -> np.ndarray:
    is_first = (grid[:, :, None] == grid[:, None]).argmax(axis=2) == np.arange(_ROWS)
    is_first &= grid > 0
    is_first &= is_first.cumsum(axis=1) <= _CELLS
    return padded(grid[is_first], is_first.sum(axis=1), np.int64)
