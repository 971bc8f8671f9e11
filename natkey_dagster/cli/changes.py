"""natkey changes"""

import datetime
import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import Annotated, Any

import typer

from natkey_dagster.cli.options import Format, FormatOption, HomeOption, WikiOption
from natkey_dagster.cli.output import heading, print_grid, print_record
from natkey_dagster.progress import say
from natkey_dagster.tables.table import Table

Record = dict[str, Any]

HEADER = ("time (UTC)", "revision", "key", "change", "note")
COMMENT_WIDTH = 80

_PLACE = ("page_title", "section", "caption")
_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")


def changes(
    page: Annotated[str, typer.Argument(metavar="PAGE", help="The page's title.")],
    as_of: Annotated[
        str | None,
        typer.Option(
            metavar="DATE",
            help="Show the tables as they stood at the end of a day (2020-05-17) "
            "or at a time (2020-05-17T09:30), in UTC.",
        ),
    ] = None,
    reverted: Annotated[
        bool, typer.Option(help="Include edits that were undone, and the reverts that undid them.")
    ] = True,
    wiki: WikiOption = None,
    output: FormatOption = Format.table,
    home: HomeOption = None,
) -> None:
    """Show what happened to the rows of a page's tables."""
    from natkey_dagster.outputs.pages import changes_of, find_pages, moment_of, tables_at
    from natkey_dagster.store.home import Home
    from natkey_dagster.store.warehouse import connect

    moment = None if as_of is None else moment_of(as_of)
    with connect(Home.at(home)) as database:
        for found in find_pages(database, page, wiki):
            if moment:
                records = tables_at(database, found, moment)
                lack = f"no tables on {as_of}"
            else:
                records = changes_of(database, found, reverted)
                lack = "no row changes: it has had no data table"
            if (first := next(records, None)) is None:
                say(f"{page!r} in {found.wiki} has {lack}.")
            elif output is Format.jsonl:
                _print_records(chain([first], records))
            else:
                (_print_tables if moment else _print_changes)(chain([first], records))


def _print_records(records: Iterable[Record]) -> None:
    for record in records:
        times = {
            name: f"{value.isoformat()}Z"
            for name, value in record.items()
            if isinstance(value, datetime.datetime)
        }
        print_record(record | times)


def _print_tables(tables: Iterable[Record]) -> None:
    for table in tables:
        since = f"since revision {table['revision_id']} of {table['valid_from']}"
        title = f"{_heading(*itemgetter('id', *_PLACE)(table))}, {since}"
        print_grid(table["column_names"], table["rows"], title, table["key_columns"] or ())


def _print_changes(records: Iterable[Record]) -> None:
    for place, log in groupby(records, key=itemgetter("table_id", *_PLACE)):
        print_grid(HEADER, _lines(log), _heading(*place), [HEADER.index("key")])


def _heading(table_id: str, page_title: str, section: str, caption: str) -> str:
    table = Table([], page_title=page_title, section=section, caption=caption)
    return f"{heading(table)} ({table_id})"


def _lines(log: Iterable[Record]) -> Iterator[tuple[object, ...]]:
    """One line a change. Only the first of an edit says when it was, and why."""
    revision_id = None
    for record in log:
        is_first, revision_id = record["revision_id"] != revision_id, record["revision_id"]
        when = (f"{record['timestamp']:%Y-%m-%d %H:%M}", revision_id) if is_first else ("", "")
        mark = "reverted" if record["is_reverted"] else "revert" if record["is_revert"] else ""
        note = ": ".join(filter(None, [mark, _comment(record) if is_first else ""]))
        yield *when, _row_name(record), _in_words(record), note


def _comment(record: Record) -> str:
    """With links as a reader sees them."""
    return textwrap.shorten(_LINK.sub(r"\1", record["comment"] or ""), COMMENT_WIDTH)


def _row_name(record: Record) -> str:
    """A row without a key value goes by its entity."""
    if any(record["key_value"] or ()):
        return " + ".join(record["key_value"])
    return "" if record["entity"] is None else f"#{record['entity']}"


def _in_words(record: Record) -> str:
    change, column = record["change"].replace("_", " "), record["column_name"] or "(no header)"
    if record["cells"] is not None:
        return f"{change}: {' | '.join(record['cells'])}"
    if record["new_value"] is None:
        return f"{change}: {column}"
    what = column if change == "cell changed" else change
    return f"{what}: {record['old_value'] or '(empty)'} → {record['new_value'] or '(empty)'}"
