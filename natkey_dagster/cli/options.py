"""Arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"


HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        metavar="DIR",
        help="The folder for all that natkey stores. Default: $NATKEY_HOME, or ./natkey-home.",
    ),
]
FormatOption = Annotated[
    Format, typer.Option("--format", help="A table to read, or one JSON object a line.")
]
FilesArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        help="Dumps, wikitext, HTML, CSV, .xlsx, Parquet or JSON; a folder; - for standard input.",
    ),
]
TemplatesOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--templates",
        metavar="DUMP",
        help="Read only this file's templates and modules. Repeatable.",
    ),
]
WikiOption = Annotated[str | None, typer.Option("--wiki", help="The wiki, such as enwiki.")]


def date_option(help: str) -> Any:
    """A dump date, spelled either way that dumps' names spell it."""
    return typer.Option(formats=["%Y-%m-%d", "%Y%m%d"], metavar="YYYY-MM-DD", help=help)
