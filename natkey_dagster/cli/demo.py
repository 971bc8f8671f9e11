"""natkey demo"""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from natkey_dagster.cli.run import show_result
from natkey_dagster.progress import say

NEXT = {
    "ui": "the asset graph and the MLflow runs",
    "changes 'Tessel Islands'": "what happened to a table's rows",
    "report report": "every table, in report/index.html",
}


def demo(
    home: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A new home. Default: $NATKEY_HOME, or ./natkey-demo."),
    ] = None,
) -> None:
    """Run the whole graph, training included, on a small made-up wiki. Needs no network."""
    from natkey_dagster.defs.demo import run_demo
    from natkey_dagster.sample import PARTITION
    from natkey_dagster.store.home import Home

    # A home of its own keeps made-up tables and models apart from real ones.
    folder = home or os.environ.get("NATKEY_HOME") or "natkey-demo"
    opened = Home.at(folder)
    say(f"Reading the sample wiki and training both models in {opened.root} ...")
    run_demo(opened)
    show_result(opened, PARTITION.wiki)
    print("\nThe sample is made up, so these results say nothing about accuracy. Next:\n")
    for command, purpose in NEXT.items():
        print(f"  natkey {command} --home {shlex.quote(str(folder))}  # {purpose}")
    print("  natkey fetch pages 'Game of Thrones'  # keys for a real article")
