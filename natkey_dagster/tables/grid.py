"""Cells as written, laid out on a grid as a browser does it (HTML's "forming a table")."""

import re
from collections.abc import Sequence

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
_MAX_OVERHANG = 30
_SPAN = re.compile(r"\s*\+?0*([0-9]{1,9})")


class Row:
    """One row of cells. Tables that have a row in common share it, so it never changes."""

    __slots__ = ("cells", "heads", "is_footer", "markup", "spans", "texts", "written")

    def __init__(self, cells: Sequence[Cell], is_footer: bool = False) -> None:
        texts, markup, heads, spans = zip(*cells, strict=False) if cells else ((),) * 4
        self.cells = cells
        self.texts: list[str] = list(texts)
        self.markup: list[Markup | None] = list(markup)
        self.heads: int = heads.count(True)
        self.spans = any(spans)
        self.is_footer = is_footer
        self.written = cells
        """The cells that begin in this row, once each."""


def read_span(rowspan: str | None, colspan: str | None) -> tuple[int, int] | None:
    """The rows and columns that these attributes cover. Browsers read "2px" as 2 and "x" as 1."""
    down, across = (int(m[1]) if (m := _SPAN.match(v or "")) else 1 for v in (rowspan, colspan))
    span = min(down or MAX_ROWSPAN, MAX_ROWSPAN), min(across or 1, MAX_COLSPAN)
    return None if span == (1, 1) else span


def lay_out(rows: Sequence[Row]) -> list[Row]:
    """Expand spans and fill short rows. A row in which no cell begins has no height, and goes."""
    if any(row.spans for row in rows):
        grid, width = _expand_spans(rows)
    else:
        grid = [row for row in rows if row.cells]
        width = max([len(row.cells) for row in grid], default=0)
    check_limit(width * len(grid), MAX_CELLS, "cells in a table")
    return [
        row if len(row.cells) == width else _moved(row, [*row.cells, *[EMPTY] * width][:width])
        for row in grid
    ]


def _moved(row: Row, cells: list[Cell]) -> Row:
    moved = Row(cells, row.is_footer)
    moved.written = row.written
    return moved


def _expand_spans(rows: Sequence[Row]) -> tuple[list[Row], int]:
    """The rows with a cell at each position that it covers, and the table's width.

    Editors write colspan=99 for "all the rest". Such a span adds no columns.
    """
    grid = []
    hanging: dict[int, tuple[Cell, int]] = {}
    width = positions = characters = 0
    for index, row in enumerate(rows):
        if not row.cells:
            continue
        if hanging:
            hanging = {column: held for column, held in hanging.items() if held[1] > index}
        begun = len(row.cells)
        if row.spans or hanging:
            cells, begun = _place(row.cells, index, hanging)
            row = _moved(row, cells)
            positions += len(cells)
            characters += sum(map(len, row.texts))
            if positions > MAX_CELLS or characters > MAX_TEXT:
                check_limit(positions, MAX_CELLS, "cells in a table")
                check_limit(characters, MAX_TEXT, "characters in a table with its spans expanded")
        if begun > width:
            width = begun
        grid.append(row)
    reaches = [len(row.cells) for row in grid if len(row.cells) <= width + _MAX_OVERHANG]
    return grid, max([width, *reaches])


def _place(
    written: Sequence[Cell], index: int, hanging: dict[int, tuple[Cell, int]]
) -> tuple[list[Cell], int]:
    """Put a row's cells between those hanging from above; also count columns to its last start."""
    cells: list[Cell] = []
    column = begun = 0
    for cell in written:
        while column in hanging:
            cells.append(hanging[column][0])
            column += 1
        begun = column + 1
        if not cell[3]:
            cells.append(cell)
            column += 1
            continue
        down, across = cell[3]
        cells += [cell] * across
        if down > 1:
            hanging.update(dict.fromkeys(range(column, column + across), (cell, index + down)))
        column += across
        check_limit(column, MAX_CELLS, "cells in a table")
    if hanging:
        rest = range(column, max(hanging) + 1)
        cells += [hanging[at][0] if at in hanging else EMPTY for at in rest]
    return cells, begun
