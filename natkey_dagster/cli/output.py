"""Results on standard output. Text from a wiki stays text: no markup, no control characters."""

import json
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import typer

from natkey_dagster.errors import UnconfirmedError
from natkey_dagster.progress import TERMINAL_CONTROL, say, without_controls
from natkey_dagster.tables.table import Table

T = TypeVar("T")

_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str).encode


def printable(value: object) -> str:
    return "" if value is None else without_controls(str(value))


def print_record(record: dict[str, Any]) -> None:
    print(TERMINAL_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", _as_json(record)))


def print_grid(
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    title: str = "",
    highlight: Collection[int] = (),
) -> None:
    """A readable table, with the columns of `highlight` in colour."""
    from natkey_dagster.cli.grid import grid_lines

    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    cells = [list(map(printable, row)) for row in chain([header] if any(header) else [], rows)]
    if title:
        typer.secho(printable(title), bold=True)
    sys.stdout.writelines(f"{line}\n" for line in grid_lines(cells, any(header), room, highlight))
    print()


def confirm(question: str) -> None:
    """Ask on a terminal. Anywhere else, the question is an error that points to --yes."""
    if not sys.stdin.isatty():
        raise UnconfirmedError(question)
    typer.confirm(printable(question), abort=True, err=True)


def identity(table: Table) -> dict[str, Any]:
    """The fields with which every JSON line about a table begins."""
    place = {"line": table.line, "revision_id": table.revision_id}
    return {
        "id": table.id,
        "page_title": table.page_title,
        "section": table.section,
        "caption": table.caption,
        **{name: value for name, value in place.items() if value is not None},
    }


def heading(table: Table) -> str:
    """Where a table is, in words."""
    where = " › ".join(filter(None, [table.page_title, table.section, table.caption]))
    return f"{where or table.id}" + (f" (line {table.line})" if table.line else "")


def column_labels(names: Sequence[str], columns: Iterable[int]) -> str:
    return " + ".join(names[column] or f"column {column}" for column in columns)


def noting_empty(path: Path, tables: Iterable[T]) -> Iterator[T]:
    """Pass a file's tables on, and say so if there are none."""
    empty = True
    for table in tables:
        empty = False
        yield table
    if empty:
        say(f"{path}: no tables found.")
