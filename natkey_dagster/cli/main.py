"""The commands, and how a failure reaches the user."""

import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from natkey_dagster.cli import (
    changes,
    collect,
    demo,
    evaluate,
    export,
    fetch,
    keys,
    label,
    relations,
    report,
    run,
    status,
    tables,
    train,
    ui,
    upkeep,
)
from natkey_dagster.cli.groups import with_default
from natkey_dagster.errors import NatkeyError
from natkey_dagster.interrupts import stopping_quietly
from natkey_dagster.memory import COMMAND_ENVIRONMENT, few_collections
from natkey_dagster.progress import say

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"natkey {version('natkey')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Natural keys, relations and row histories for the tables in Wikipedia dumps."""


def _add(panel: str, *commands: Callable[..., None]) -> None:
    for command in commands:
        app.command(rich_help_panel=panel)(command)


_add("Start", demo.demo, run.run, status.status, ui.ui)
_add("Files", tables.tables, keys.keys, relations.relations)
_add("Results", changes.changes, collect.collect, report.report, export.export)
_add("Models", label.label)
_add("Upkeep", upkeep.forget, upkeep.check, upkeep.compact)
app.add_typer(fetch.app, name="fetch", rich_help_panel="Start")
app.add_typer(
    with_default(keys=train.train_keys, relations=relations.train_relations),
    name="train",
    help="Train the key model on labels, or the relation model on a knowledge graph.",
    rich_help_panel="Models",
)
app.add_typer(
    with_default(keys=evaluate.evaluate, relations=relations.evaluate_relations),
    name="evaluate",
    help="Score the key model or the relation model, and log the runs to MLflow.",
    rich_help_panel="Models",
)


@few_collections()
def main() -> None:
    os.environ.update(COMMAND_ENVIRONMENT | dict(os.environ))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        with stopping_quietly():
            app()
    except (NatkeyError, OSError) as error:
        say(f"natkey: {error}")
        sys.exit(1)
    finally:
        gc.freeze()  # The process ends, and need not look for garbage first.
