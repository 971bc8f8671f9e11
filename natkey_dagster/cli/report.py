"""natkey report"""

from pathlib import Path
from typing import Annotated

import typer

from natkey_dagster.cli.export import PagesOption
from natkey_dagster.cli.options import HomeOption, WikiOption
from natkey_dagster.progress import say


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write into.")],
    wiki: WikiOption = None,
    pages: PagesOption = None,
    home: HomeOption = None,
) -> None:
    """Write a report that opens from disk: figures, search, and each table with its key."""
    from natkey_dagster.outputs.report.site import INDEX, write_report
    from natkey_dagster.outputs.selection import Selection
    from natkey_dagster.store.home import Home

    figures = write_report(Selection.of(Home.at(home), wiki, pages or ()), folder)
    say(f"Wrote the report. Pages: {figures.pages:,}, tables: {figures.histories:,}. Open:")
    print((folder / INDEX).resolve().as_uri())
