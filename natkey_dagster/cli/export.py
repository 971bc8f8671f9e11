"""natkey export"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from natkey_dagster.cli.options import HomeOption, WikiOption
from natkey_dagster.progress import say

PagesOption = Annotated[
    list[str] | None,
    typer.Option("--pages", metavar="TITLE", help="Only this page. Repeatable."),
]


class ExportFormat(StrEnum):
    parquet = "parquet"
    jsonl = "jsonl"
    csvw = "csvw"
    ntriples = "ntriples"


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write into.")],
    form: Annotated[
        ExportFormat,
        typer.Option(
            "--format",
            help="parquet, jsonl: every version with its keys. csvw: each current table as CSV "
            "with W3C metadata. ntriples: their keys and facts as RDF.",
        ),
    ] = ExportFormat.parquet,
    min_probability: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            help="Leave out less likely relations and facts. Default: 0.75 for csvw and ntriples, "
            "else 0.",
        ),
    ] = None,
    wiki: WikiOption = None,
    pages: PagesOption = None,
    home: HomeOption = None,
) -> None:
    """Write tables with their keys and relations for other tools."""
    from natkey_dagster.outputs.exports import formats
    from natkey_dagster.outputs.selection import Selection
    from natkey_dagster.store.home import Home

    chosen = formats.FORMATS[form]
    selection = Selection.of(Home.at(home), wiki, pages or ())
    count = formats.export(selection, folder, chosen, min_probability)
    say(f"Wrote {count:,} {chosen.unit} to {folder / chosen.name}.")
