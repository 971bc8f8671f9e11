"""Cells as written, laid out on a grid as a browser does it (HTML's "forming a table")."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter, is_

from natkey_dagster.tables.limits import (
    MAX_CELLS,
    MAX_COLSPAN,
    MAX_ROWSPAN,
    MAX_TEXT,
    check_limit,
)
from natkey_dagster.tables.table import Markup

Cell = tuple[str, Markup | None, bool, tuple[int, int] | None]
"""Visible text, markup, whether it is a header cell, and (rows, columns) if it spans.

A bare tuple, because a dump has millions and a named one costs five times as much to make.
"""

EMPTY: Cell = ("", None, False, None)
_MAX_GAP = 30
_MAX_KEPT_WIDTH = 100
"""A short source can span a million columns, which a cache of rows must not hold on to."""
_spans = attrgetter("spans")
_SPAN = re.compile(r"\s*\+?0*([0-9]{1,9})")


class Row:
    """One row of cells. Tables that have a row in common share it, so these never change."""

    __slots__ = ("cells", "heads", "is_footer", "markup", "moved", "spans", "texts", "written")

    def __init__(self, cells: Sequence[Cell], is_footer: bool = False) -> None:
        texts: list[str] = []
        markups: list[Markup | None] = []
        heads, spans = 0, False
        for text, markup, is_header, span in cells:
            texts.append(text)
            markups.append(markup)
            if is_header:
                heads += 1
            if span:
                spans = True
        self.cells, self.texts, self.markup = cells, texts, markups
        self.heads, self.spans, self.is_footer = heads, spans, is_footer
        self.written = cells
        """The cells that begin in this row, once each."""
        self.moved: Row | None = None
        """The row as it was last laid out, which the table's next version will most likely need."""


def read_span(rowspan: str | None, colspan: str | None) -> tuple[int, int] | None:
    """The rows and columns that these attributes cover. Browsers read "2px" as 2 and "x" as 1."""
    down, across = (int(m[1]) if (m := _SPAN.match(v or "")) else 1 for v in (rowspan, colspan))
    span = min(down or MAX_ROWSPAN, MAX_ROWSPAN), min(across or 1, MAX_COLSPAN)
    return None if span == (1, 1) else span


def lay_out(rows: Sequence[Row]) -> list[Row]:
    """Expand spans and fill short rows. A row in which no cell begins has no height, and goes."""
    has_spans = any(map(_spans, rows))
    grid = _expand_spans(rows) if has_spans else [row for row in rows if row.cells]
    widths = {len(row.cells) for row in grid}
    width = max(widths, default=0)
    if has_spans and width > _MAX_GAP:
        grid, width = _close_gaps(grid, width)
    check_limit(width * len(grid), MAX_CELLS, "cells in a table")
    if widths == {width}:
        return grid
    return [
        row
        if len(row.cells) == width
        else _moved(row, [*row.cells, *[EMPTY] * (width - len(row.cells))])
        for row in grid
    ]


def _moved(row: Row, cells: Sequence[Cell]) -> Row:
    moved = row.moved
    if moved is None or len(moved.cells) != len(cells) or not all(map(is_, moved.cells, cells)):
        moved = Row(cells, row.is_footer)
        moved.written = row.written
        row.moved = moved if len(cells) <= _MAX_KEPT_WIDTH else None
    return moved


def _expand_spans(rows: Sequence[Row]) -> list[Row]:
    """The rows with a cell at each position that it covers."""
    grid = []
    hanging: dict[int, tuple[Cell, int]] = {}
    positions = characters = 0
    for index, row in enumerate(rows):
        if not row.cells:
            continue
        if hanging:
            hanging = {column: held for column, held in hanging.items() if held[1] > index}
        if row.spans or hanging:
            row = _moved(row, _place(row.cells, index, hanging))
            positions += len(row.cells)
            characters += sum(map(len, row.texts))
            if positions > MAX_CELLS or characters > MAX_TEXT:
                check_limit(positions, MAX_CELLS, "cells in a table")
                check_limit(characters, MAX_TEXT, "characters in a table with its spans expanded")
        grid.append(row)
    return grid


def _place(written: Sequence[Cell], index: int, hanging: dict[int, tuple[Cell, int]]) -> list[Cell]:
    """Put a row's cells between those that hang from above, and hang up its own."""
    cells: list[Cell] = []
    column = 0
    for cell in written:
        while column in hanging:
            cells.append(hanging[column][0])
            column += 1
        if not cell[3]:
            cells.append(cell)
            column += 1
            continue
        down, across = cell[3]
        cells += [cell] * across
        if down > 1:
            for covered in range(column, column + across):
                hanging[covered] = cell, index + down
        column += across
        if column > MAX_CELLS:
            check_limit(column, MAX_CELLS, "cells in a table")
    if hanging and (last := max(hanging)) >= column:
        cells += [hanging[at][0] if at in hanging else EMPTY for at in range(column, last + 1)]
    return cells


def _close_gaps(grid: list[Row], width: int) -> tuple[list[Row], int]:
    """Drop long runs of columns in which no cell begins, to which a browser gives no width.

    They come from editors who write colspan=99 for "all the rest".
    """
    starts = {width}
    for row in grid:
        column = 0
        while column < len(row.cells):
            starts.add(column)
            column += (row.cells[column][3] or (1, 1))[1]
    kept = [
        column
        for start, end in pairwise(sorted(starts))
        for column in (range(start, end) if end - start <= _MAX_GAP else [start])
    ]
    if len(kept) == width:
        return grid, width
    return [
        _moved(row, [row.cells[at] for at in kept[: bisect_left(kept, len(row.cells))]])
        for row in grid
    ], len(kept)
