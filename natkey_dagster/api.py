"""The Python interface. Its names are offered by the package itself."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from natkey_dagster.errors import InputError
from natkey_dagster.histories.history import History
from natkey_dagster.memory import few_collections
from natkey_dagster.tables.frames import from_frame
from natkey_dagster.tables.table import Table

if TYPE_CHECKING:
    import polars as pl
    from duckdb import DuckDBPyConnection

    from natkey_dagster.keys.prediction import Prediction
    from natkey_dagster.relations.relation import Relation

PathName = str | PathLike[str]


@few_collections()
def read_tables(source: Any, *, templates: PathName | Iterable[PathName] = ()) -> list[Table]:
    """The tables of a file (a dump, wikitext, HTML, CSV, .xlsx, Parquet, JSON), folder or frame.

    Of a dump, these are the tables of each page's last revision. Each remembers its history, which
    `find_keys` then uses.

    Args:
        source: A path, or a Polars or pandas frame.
        templates: Dumps with more Template and Module pages.

    Example:
        >>> from natkey_dagster.sample import DUMP
        >>> natkey.read_tables(DUMP)[0].column_names[:2]
        ['Island', 'Main town']
    """
    if not isinstance(source, str | PathLike):
        return _as_tables(source)
    from natkey_dagster.pipeline.files import read_subjects

    subjects = read_subjects(Path(source), _paths(templates))
    return [_followed(table, history) for table, history in subjects]


@few_collections()
def find_keys(
    tables: Any, *, min_precision: float | None = None, home: PathName | None = None
) -> list["Prediction"]:
    """One prediction for each table, from the home's model or else the shipped one.

    Args:
        tables: A path, a table, a Polars or pandas frame, or an iterable of them.
        min_precision: Give only keys of which at least this share is right, from 0 to 1.
        home: The home's folder. By default `$NATKEY_HOME`, or `./natkey-home`.

    Example:
        >>> films = natkey.Table([["2001", "Salt Road"], ["2001", "Long Tide"]], [["Year", "Film"]])
        >>> natkey.find_keys(films)[0].key.columns
        (1,)
    """
    from natkey_dagster.pipeline.find_keys import find
    from natkey_dagster.store.home import Home
    from natkey_dagster.store.key_models import active_key_model

    found = find(_with_histories(tables), active_key_model(Home.at(home)), min_precision)
    return [each.prediction for each in found]


@few_collections()
def find_relations(
    tables: Any, *, home: PathName | None = None, with_page: bool = False
) -> list[list["Relation"]]:
    """For each table, the relations between its columns, from the home's model or the shipped one.

    Args:
        tables: As for `find_keys`.
        home: The home's folder. By default `$NATKEY_HOME`, or `./natkey-home`.
        with_page: Add those between a column and the table's page, which stands as None.

    Example:
        >>> rows = [["France", "Paris"], ["Peru", "Lima"], ["Kenya", "Nairobi"]]
        >>> natkey.find_relations(natkey.Table(rows, [["Country", "Capital"]]))[0][0].relation
        'http://dbpedia.org/ontology/capital'
    """
    from natkey_dagster.pipeline import find_relations as finding
    from natkey_dagster.store.home import Home

    opened = Home.at(home)
    model = finding.chosen_model(opened)
    found = finding.find_relations(_with_histories(tables), model, opened)
    return [[own for own in relations if with_page or not own.is_of_page] for _, relations in found]


def run(
    dumps: PathName | Iterable[PathName] = (),
    *,
    home: PathName | None = None,
    wiki: str | None = None,
    date: datetime.date | str | None = None,
    templates: PathName | Iterable[PathName] = (),
    complete: bool = False,
    refresh: bool = False,
    yes: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> None:
    """Follow the tables of dump files through their revisions, and store all results in a home.

    This is `natkey run`. Dagster's graph learns of it when that is next opened.

    Args:
        dumps: Export XML files of one wiki and date, possibly compressed.
        home: The home's folder. By default `$NATKEY_HOME`, or `./natkey-home`.
        wiki: By default the files' `dbname`, or the wiki in their names.
        date: The dump date. By default that in the files' names, or of their newest revision.
        templates: Dumps of which only the Template and Module pages are read.
        complete: The date's files hold every page, so that all others are gone.
        refresh: Apply new models and code to all tables, not only to those that change.
        yes: Go on where `natkey run` would ask, as before a dump removes much of a wiki.
        workers: Local processes. By default as many as the work can use.
        scheduler: The address of a Dask scheduler to work on instead.

    Example:
        >>> from natkey_dagster.sample import DUMP
        >>> natkey.run(DUMP)
    """
    from natkey_dagster.pipeline.engine.workers import Workers
    from natkey_dagster.pipeline.ingest.request import Request
    from natkey_dagster.pipeline.running import partitions_for, run_partition
    from natkey_dagster.store.home import Home

    request = Request(
        _paths(dumps), templates=_paths(templates), complete=complete, refresh=refresh, yes=yes
    )
    try:
        day = datetime.datetime.fromisoformat(str(date)).date() if date else None
    except ValueError:
        raise InputError(f"{date!r} is not a date such as 2026-12-01.") from None
    opened = Home.at(home)
    with Workers(workers, scheduler) as pool:
        for partition in partitions_for(opened, request, wiki, day, pool):
            run_partition(opened, partition, request, pool)


def connect(home: PathName | None = None) -> "DuckDBPyConnection":
    """A read-only DuckDB connection to a home's views, such as `current_keys`.

    Args:
        home: The home's folder. By default `$NATKEY_HOME`, or `./natkey-home`.

    Example:
        >>> natkey.connect().sql("SELECT count(*) FROM current_keys").fetchall()
        [(11,)]
    """
    from natkey_dagster.store import warehouse
    from natkey_dagster.store.home import Home

    return warehouse.connect(Home.at(home))


@few_collections()
def frame(
    table_id: str, as_of: datetime.date | str | None = None, home: PathName | None = None
) -> "pl.DataFrame":
    """A stored table as a typed Polars frame: upright, and without its totals.

    Args:
        table_id: The table's id, as in the view `current_keys`.
        as_of: A day, which stands for its end, or a time; in UTC unless it has a zone.
            By default, the table's last version.
        home: The home's folder. By default `$NATKEY_HOME`, or `./natkey-home`.

    Example:
        >>> natkey.frame("samplewiki-1-101-0", as_of="2025-01-31").schema["Population"]
        Int64
    """
    from natkey_dagster.outputs.datasets import stored_frame
    from natkey_dagster.outputs.pages import moment_of
    from natkey_dagster.store.home import Home

    return stored_frame(Home.at(home), table_id, None if as_of is None else moment_of(as_of))


@few_collections()
def collect(table_id: str, home: PathName | None = None) -> "pl.DataFrame":
    """A table and all current ones of its sort, as one typed Polars frame.

    Args:
        table_id: Any table of the family. Its columns come first, under its names.
        home: The home's folder. By default `$NATKEY_HOME`, or `./natkey-home`.

    Example:
        >>> natkey.collect("samplewiki-7-128-0")["page_title"].unique().sort().to_list()
        ['Ambry', 'Brindle', 'Corrow']
    """
    from natkey_dagster.outputs.datasets import collected
    from natkey_dagster.store.home import Home

    return collected(Home.at(home), table_id)


def _paths(given: PathName | Iterable[PathName]) -> tuple[Path, ...]:
    return tuple(map(Path, [given] if isinstance(given, str | PathLike) else given))


@dataclass(slots=True)
class _Followed(Table):
    """A table that remembers the history that it was read with."""

    history: History | None = field(default=None, repr=False, compare=False)


def _followed(table: Table, history: History) -> Table:
    """With rows of its own, since the caller may change them and readers share theirs."""
    values = {each.name: getattr(table, each.name) for each in fields(Table)}
    values |= {name: list(map(list, values[name])) for name in ("rows", "header")}
    return _Followed(**values, history=history)


def _with_histories(tables: Any) -> list[tuple[Table, History]]:
    return [(table, _history(table)) for table in _as_tables(tables)]


def _history(table: Table) -> History:
    """The table's history, unless its cells have been changed since."""
    if isinstance(table, _Followed) and table.history:
        last = table.history.versions[-1].table
        if len(table.history.versions) > 1 and (last.rows, last.header) == (
            table.rows,
            table.header,
        ):
            return table.history
    return History.of(table)


def _as_tables(tables: Any) -> list[Table]:
    if isinstance(tables, Table):
        return [tables]
    if isinstance(tables, str | PathLike):
        return read_tables(tables)
    is_several = isinstance(tables, Iterable) and not isinstance(tables, Mapping)
    if hasattr(type(tables), "columns") or not is_several:
        return [from_frame(tables)]
    return [table for each in tables for table in _as_tables(each)]
