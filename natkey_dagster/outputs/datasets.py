"""A stored table as a typed frame, and its whole family as one dataset."""

import datetime
from dataclasses import replace
from pathlib import Path
from typing import IO

import polars as pl
from duckdb import DuckDBPyConnection

from natkey_dagster.atomic import replacing
from natkey_dagster.dumps.source import Source
from natkey_dagster.errors import HomeError, InputError
from natkey_dagster.outputs.exports.csvw import inert
from natkey_dagster.pipeline.ingest.sites import base_url_of, language_of_wiki
from natkey_dagster.pipeline.reading import published_ledgers
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES, TABLE_VERSIONS
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.catalogue.values import TABLE_FAMILIES
from natkey_dagster.store.contents import read_tables
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.queries import query
from natkey_dagster.store.warehouse import connect
from natkey_dagster.values.collection import Member, collection_of
from natkey_dagster.values.frames import typed_frame
from natkey_dagster.values.language import language_named
from natkey_dagster.values.profiles import profile_of

SUFFIXES = (".parquet", ".csv")


def stored_frame(home: Home, table_id: str, moment: datetime.datetime | None) -> pl.DataFrame:
    """The table as it stood at a time in UTC, or else as it last stood."""
    with connect(home) as database:
        ledger, table = _find(home, database, table_id)
        versions = _versions(ledger, table)
        chosen = versions.tail(1) if moment is None else _standing(versions, moment)
        (member,) = _members(ledger, chosen)
    return typed_frame(member.table, language_of_wiki(ledger))


def collected(home: Home, table_id: str) -> pl.DataFrame:
    """The table as it last stood, and then the other current tables of its family, by page."""
    with connect(home) as database:
        ledger, table = _find(home, database, table_id)
        _check_families(ledger)
        language = language_of_wiki(ledger)
        members = _members(ledger, _versions(ledger, table).tail(1))
        if profile := profile_of(members[0].table, language_named(language)):
            wanted = {
                "wiki": ledger.wiki,
                "table_id": table["table_id"][0],
                "layout": profile.layout,
            }
            family = database.sql(query("family_of_table"), params=wanted).pl()
            others = _versions(ledger, family.join(table, "table_id", "anti"))
            members += _members(ledger, others.filter(pl.col("valid_to").is_null()))
    return collection_of(members, language)


def families(home: Home) -> pl.DataFrame:
    """The view `table_families`, with its column names as one text."""
    with connect(home) as database:
        for ledger in published_ledgers(home):
            _check_families(ledger)
        found = database.sql("FROM table_families").pl()
    return found.with_columns(pl.col("column_names").list.join(" | "))


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: the name must end in {' or '.join(SUFFIXES)}.")


def write_dataset(frame: pl.DataFrame, path: Path) -> None:
    check_suffix(path)
    with replacing(path) as scratch, scratch.open("wb") as file:
        if path.suffix.lower() == ".csv":
            write_csv(frame, file)
        else:
            frame.write_parquet(file)


def write_csv(frame: pl.DataFrame, file: IO[bytes]) -> None:
    """No text in it runs as a formula in a spreadsheet."""
    texts = pl.col(pl.String).map_elements(inert, pl.String)
    frame.with_columns(texts).rename(inert).write_csv(file, quote_style="non_numeric")


def _check_families(ledger: Ledger) -> None:
    if TABLE_FAMILIES.name not in ledger.made_with:
        raise HomeError(
            f"An earlier natkey stored {ledger.wiki}, without families. Run `natkey run --refresh`."
        )


def _find(home: Home, database: DuckDBPyConnection, table_id: str) -> tuple[Ledger, pl.DataFrame]:
    found = database.sql(query("table_by_id"), params={"table_id": table_id}).pl()
    if found.is_empty():
        raise HomeError(
            f"There is no table {table_id!r} in {home.root}. The view `current_keys` has each "
            "table's id, and `natkey collect` lists the families."
        )
    return published_ledgers(home, found["wiki"][0])[0], found


def _versions(ledger: Ledger, tables: pl.DataFrame) -> pl.DataFrame:
    """With their pages' titles and their keys, by page, table and version."""
    files, pages = ledger.published_files, tables["page_id"].unique()
    titles = files.read(TABLE_HISTORIES, ["table_id", "page_title"], pages)
    keys = files.read(KEY_PREDICTIONS, ["table_id", "schema", "key_columns"], pages)
    is_wanted = pl.col("table_id").is_in(tables["table_id"].implode())
    return (
        files.read(TABLE_VERSIONS, None, pages, is_wanted)
        .join(titles, "table_id")
        .join(keys, ["table_id", "schema"], "left")
        .sort(
            "page_title",
            pl.col("line").last().over("table_id", order_by="version"),
            "table_id",
            "version",
        )
    )


def _standing(versions: pl.DataFrame, moment: datetime.datetime) -> pl.DataFrame:
    start, end = pl.from_epoch("valid_from"), pl.from_epoch("valid_to")
    standing = versions.filter(start <= moment, (end > moment).fill_null(True))
    if standing.is_empty():
        first, last = versions.select(start.first(), end.last()).row(0)
        raise HomeError(
            f"Table {versions['table_id'][0]} was not on its page at {moment:%Y-%m-%d %H:%M}. It "
            f"first stood there on {first:%Y-%m-%d}"
            + (f", and last on {last:%Y-%m-%d}." if last else ".")
        )
    return standing.tail(1)


def _members(ledger: Ledger, versions: pl.DataFrame) -> list[Member]:
    tables = read_tables(ledger.published_files, versions)
    source = Source.of(ledger.wiki, base_url_of(ledger.published))
    return [
        Member(
            replace(
                tables[each["digest"]],
                id=each["table_id"],
                page_title=each["page_title"],
                section=each["section"],
                revision_id=each["revision_id"],
            ),
            each["key_columns"] or (),
            source.revision_url(each["revision_id"]),
        )
        for each in versions.iter_rows(named=True)
    ]
