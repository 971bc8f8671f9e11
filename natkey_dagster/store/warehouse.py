"""The DuckDB file: views over the Parquet files of every finished load.

It is built beside the old one and swapped in, so an open reader neither blocks nor sees a change.
"""

import glob

import duckdb
from duckdb import ConstantExpression, DuckDBPyConnection
from xxhash import xxh3_128_hexdigest

from natkey_dagster.atomic import replacing
from natkey_dagster.errors import HomeError
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.published import LOADS, PUBLISHED
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake, Part
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.views import column_descriptions, views


def publish(home: Home) -> None:
    lake = Lake.of(home)
    with home.create().lock("warehouse"):
        for leftover in home.root.glob(f".{home.warehouse.name}.*"):
            leftover.unlink()
        try:
            with replacing(home.warehouse) as scratch, _open(lake) as database:
                database.execute(f"ATTACH {_text(str(scratch))} AS natkey")
                database.execute("USE natkey; BEGIN")
                create_views(database, lake)
                database.execute("COMMIT; USE memory; DETACH natkey")
        except (duckdb.OperationalError, duckdb.FatalException) as error:
            raise HomeError(f"Cannot publish {home.warehouse}: {error}") from error


def connect(home: Home) -> DuckDBPyConnection:
    """A read-only connection to every finished load. Views that are out of date are renewed."""
    if not home.exists:
        raise HomeError(f"There is no home at {home.root}. Start with `natkey run DUMP`.")
    lake = Lake.of(home)
    if _stored_stamp(home) != _stamp(lake, Ledger.all(lake)):
        publish(home)
    return _attach(home, lake)


def _attach(home: Home, lake: Lake) -> DuckDBPyConnection:
    """Attaching opens the file anew, where `duckdb.connect` would share an older connection's."""
    database = _open(lake)
    database.execute(f"ATTACH {_text(str(home.warehouse))} AS natkey (READ_ONLY); USE natkey")
    return database


def _stamp(lake: Lake, ledgers: list[Ledger]) -> str:
    """What the views depend on: where the files are, which loads are whole, and their own SQL."""
    loads = [(ledger.wiki, len(ledger.published)) for ledger in ledgers]
    return xxh3_128_hexdigest(ascii((lake.location, loads, views())).encode())


def _stored_stamp(home: Home) -> str:
    """'' if the file is missing or unreadable. It holds nothing that cannot be made again."""
    try:
        with _attach(home, Lake.of(home)) as database:
            return database.execute("FROM stored.stamp").fetchall()[0][0]
    except duckdb.Error:
        return ""


def _open(lake: Lake) -> DuckDBPyConnection:
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    database.execute("SET enable_progress_bar = false")
    if not lake.is_local:
        database.register_filesystem(lake.filesystem)
    return database


def create_views(database: DuckDBPyConnection, lake: Lake) -> None:
    ledgers = Ledger.all(lake)
    loads = LOADS.table(
        (wiki, number, each.date, list(each.files.values()), each.complete, each.newest)
        for ledger in ledgers
        for wiki, number, each, _ in ledger.published
    )
    database.execute("CREATE SCHEMA stored")
    database.execute("CREATE TABLE stored.stamp AS SELECT ? AS stamp", [_stamp(lake, ledgers)])
    database.from_arrow(loads).create("stored.loads")
    for dataset in PUBLISHED:
        shelves = [ledger.shelf(ledger.published).of(dataset) for ledger in ledgers]
        _store(database, lake, dataset, [part for shelf in shelves for part in shelf.parts])
    known = views()
    for name, view in known.items():
        database.execute(view.statement)
        kind = "MACRO TABLE" if view.is_macro else "VIEW"
        database.execute(f"COMMENT ON {kind} {name} IS {_text(view.description)}")
        described = column_descriptions(view, known)
        for column in [] if view.is_macro else database.view(name).columns:
            database.execute(f'COMMENT ON COLUMN {name}."{column}" IS {_text(described[column])}')


def _store(database: DuckDBPyConnection, lake: Lake, dataset: Dataset, parts: list[Part]) -> None:
    name = f"stored.{dataset.name}"
    if not parts:
        database.from_arrow(dataset.stored_schema.empty_table()).create(name)
        return
    files = ", ".join(_text(glob.escape(lake.url(part.path))) for part in parts)
    database.execute(f"CREATE VIEW {name} AS FROM read_parquet([{files}], hive_partitioning=false)")


def _text(value: str) -> str:
    """A string literal, for statements that take no parameters."""
    return str(ConstantExpression(value))
