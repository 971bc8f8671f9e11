"""Rows laid out in columns. Rich's tables take a minute for what a large file holds."""

import textwrap
from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest

import typer
from rich.cells import cell_len

GAP = "   "
NARROWEST = 10
WIDEST_PADDING = 80


def grid_lines(
    rows: Sequence[Sequence[str]], has_header: bool, room: int | None, highlight: Collection[int]
) -> Iterator[str]:
    """Cells wrap to fit a terminal with `room` characters. Without one, a row is one line."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    widest = WIDEST_PADDING if room is None else _widest(widths, room)
    widths = [min(width, widest) for width in widths]
    for index, row in enumerate(rows):
        lines = [[cell] if room is None else _wrapped(cell, widest) for cell in row]
        for line in zip_longest(*lines, fillvalue=""):
            cells = [
                typer.style(text, fg="cyan", bold=True) if room and column in highlight else text
                for column, text in enumerate(line)
            ]
            padding = (
                " " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)
            )
            yield GAP.join(map(str.__add__, cells, padding)).rstrip()
        if has_header and index == 0:
            yield GAP.join("─" * width for width in widths)


def _widest(widths: list[int], room: int) -> int:
    """The greatest width for a column at which all of them fit."""
    room -= len(GAP) * (len(widths) - 1)
    limits = range(room, NARROWEST, -1)
    fitting = (limit for limit in limits if sum(min(each, limit) for each in widths) <= room)
    return next(fitting, NARROWEST)


def _wrapped(cell: str, width: int) -> list[str]:
    if (length := cell_len(cell)) <= width:
        return [cell]
    return textwrap.wrap(cell, max(1, width * len(cell) // length))
