"""natkey label"""

import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from natkey_dagster.cli.export import PagesOption
from natkey_dagster.cli.graph import update_graph
from natkey_dagster.cli.options import HomeOption, WikiOption
from natkey_dagster.cli.output import column_labels, print_grid, printable
from natkey_dagster.errors import InputError
from natkey_dagster.progress import say

if TYPE_CHECKING:
    from natkey_dagster.outputs.standing import Standing
    from natkey_dagster.store.home import Home

ROWS_SHOWN = 12
CELL_WIDTH = 40
HELP = """\
Which columns say what a row stands for?
  1         column 1 is a global key: it names the row's entity without the page
  0+2       columns 0 and 2 together
  0 local   a local key: it needs the page or section too, as a year or a track number does
  1; 0 l    several keys
  y         the key shown is right      n   the table has no key
  Enter     skip                        b   back
  a         show all rows               q   quit
"""


def label(
    count: Annotated[int, typer.Option(min=0, help="How many tables to show at most.")] = 20,
    wiki: WikiOption = None,
    pages: PagesOption = None,
    home: HomeOption = None,
) -> None:
    """Label the tables whose keys settle the most others. Each answer is saved at once."""
    from natkey_dagster.outputs.labelling import apply_labels, worth_labelling
    from natkey_dagster.outputs.selection import Selection
    from natkey_dagster.store.home import Home

    selection = Selection.of(Home.at(home), wiki, pages or ())
    apply_labels(selection.home)
    if not (tables := worth_labelling(selection, count)):
        say("There are no tables to label.")
        return
    say(HELP)
    # Under the handler that Polars installs, Ctrl-C does not end a wait for input.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    saved: set[int] = set()
    try:
        with suppress(EOFError, KeyboardInterrupt):
            _interview(selection.home, tables, saved)
    finally:
        say(f"\nLabels saved in {selection.home.labels}: {len(saved)}.")
        if apply_labels(selection.home):
            say("They now stand for their tables, and for all others with the same headers.")
    if saved:
        update_graph(selection.home)


def _interview(home: "Home", tables: Sequence["Standing"], saved: set[int]) -> None:
    position = 0
    while position < len(tables):
        standing, title = tables[position], f"[{position + 1}/{len(tables)}]"
        _show(standing, title, ROWS_SHOWN)
        while (reply := _ask()) not in ("", "s", "b", "q"):
            if reply == "a":
                _show(standing, title, len(standing.table.rows))
            elif reply == "?":
                say(HELP)
            elif _save(home, standing, reply):
                saved.add(position)
                break
        if reply == "q":
            return
        position = max(position - 1, 0) if reply == "b" else position + 1


def _ask() -> str:
    sys.stdout.flush()
    print("Key (? for help): ", end="", file=sys.stderr, flush=True)
    reply = input().strip().lower()
    if not sys.stdin.isatty():
        say(printable(reply))
    return {"yes": "y", "no": "n", "none": "n", "skip": "s", "quit": "q"}.get(reply, reply)


def _save(home: "Home", standing: "Standing", reply: str) -> bool:
    """Whether the reply was understood. Piped input cannot be asked again, so it stops there."""
    from natkey_dagster.outputs.labelling import Answer, save

    answers = {"y": Answer.agreeing_with(standing), "n": Answer([], [])}
    try:
        save(home, standing, answers.get(reply) or Answer.parse(reply, standing.table.width))
    except InputError as error:
        if not sys.stdin.isatty():
            raise
        say(str(error))
        return False
    return True


def _show(standing: "Standing", number: str, rows: int) -> None:
    table, prediction = standing.table, standing.prediction
    header = [f"{at}: {_short(name)}" for at, name in enumerate(table.column_names)]
    shown = [list(map(_short, row)) for row in table.rows[:rows]]
    print()
    print_grid(header, shown, f"{number} {standing.title} ({standing.id})", standing.key)
    if len(table.rows) > rows:
        print(f"… and {len(table.rows) - rows:,} more rows")
    verdict = "no key"
    if standing.key:
        names = printable(column_labels(table.column_names, standing.key))
        verdict = f"{'+'.join(map(str, standing.key))} {prediction['key_kind']} ({names})"
    if prediction["model"] == "label":
        print(f"Labelled: {verdict}")
    else:
        print(f"Predicted: {verdict}, {1 - prediction['uncertainty']:.0%} sure")


def _short(text: str) -> str:
    return text if len(text) <= CELL_WIDTH else f"{text[: CELL_WIDTH - 1]}…"
