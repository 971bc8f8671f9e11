"""natkey collect"""

import shutil
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from natkey_dagster.cli.options import HomeOption
from natkey_dagster.cli.output import print_grid, print_record
from natkey_dagster.progress import say

if TYPE_CHECKING:
    import polars as pl

SHOWN_ROWS, MIN_SHOWN_COLUMNS, COLUMN_WIDTH = 20, 7, 18


class DatasetFormat(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"


def collect(
    table_id: Annotated[
        str | None,
        typer.Argument(metavar="[TABLE_ID]", help="Without it, the families are listed."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write a .parquet or .csv file."),
    ] = None,
    form: Annotated[
        DatasetFormat,
        typer.Option("--format", help="What to print: a table to read, JSON Lines or CSV."),
    ] = DatasetFormat.table,
    home: HomeOption = None,
) -> None:
    """Gather a table and all like it into one typed dataset."""
    from natkey_dagster.outputs import datasets
    from natkey_dagster.store.home import Home

    if output:
        datasets.check_suffix(output)
    opened = Home.at(home)
    frame = datasets.families(opened) if table_id is None else datasets.collected(opened, table_id)
    size = f"{len(frame):,} families"
    if table_id is not None:
        size = f"{len(frame):,} rows of {frame['table_id'].n_unique():,} tables"
    if output:
        datasets.write_dataset(frame, output)
        say(f"Wrote {size} to {output}.")
    elif form is DatasetFormat.csv:
        datasets.write_csv(frame, sys.stdout.buffer)
    elif form is DatasetFormat.jsonl:
        for record in frame.iter_rows(named=True):
            print_record(record)
    else:
        _show(frame, size)


def _show(frame: "pl.DataFrame", size: str) -> None:
    """A terminal gets as much as fits it, without the columns that are empty there."""
    shown = frame
    if sys.stdout.isatty():
        room = max(MIN_SHOWN_COLUMNS, shutil.get_terminal_size().columns // COLUMN_WIDTH)
        shown = frame.head(SHOWN_ROWS)
        shown = shown[[column.name for column in shown if column.count()][:room]]
    print_grid(shown.columns, shown.rows())
    rest = "" if shown.shape == frame.shape else " For all of it, add --output FILE.csv."
    say(f"{size}, in {frame.width} columns.{rest}")
