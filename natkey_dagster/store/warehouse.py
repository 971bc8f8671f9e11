"""The DuckDB file: views over the published Parquet files.

It is built beside the old one and swapped in, so an open reader neither blocks nor sees a change.
"""

import glob
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
import pyarrow as pa
from duckdb import ConstantExpression, DuckDBPyConnection
from xxhash import xxh3_64_hexdigest, xxh3_128_hexdigest

from natkey_dagster.atomic import replacing
from natkey_dagster.errors import DamageError, HomeError
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.published import LOADS, PUBLISHED
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake, Part
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.readers import open_warehouses, retire
from natkey_dagster.store.views import column_descriptions, views


class Publication(NamedTuple):
    """What readers are to see."""

    lake: Lake
    loads: pa.Table
    parts: list[Part]
    signatures: dict[str, str]
    """For each file, a hash of its size and times: it is verified again if they change."""

    @classmethod
    def of(cls, lake: Lake) -> "Publication":
        ledgers = Ledger.all(lake)
        for path in (path for ledger in ledgers for path in ledger.under_repair):
            raise DamageError(lake.url(path), "not yet repaired")
        loads = LOADS.table(
            (
                *(load.wiki, load.number, load.delivery.date),
                *(list(load.delivery.files.values()), list(load.delivery.files)),
                *(load.delivery.complete, load.delivery.newest),
            )
            for ledger in ledgers
            for load in ledger.published
        )
        parts = [part for ledger in ledgers for part in ledger.published_files.parts]
        listing = lake.listing() if parts else {}
        signatures = {
            part.path: xxh3_64_hexdigest(ascii(listing.get(part.path)).encode()) for part in parts
        }
        return cls(lake, loads, parts, signatures)

    @property
    def stamp(self) -> str:
        facts = (self.lake.location, self.loads.to_pydict(), sorted(self.signatures.items()))
        return xxh3_128_hexdigest(ascii((facts, views_version())).encode())

    def verify(self, verified: dict[str, str]) -> None:
        for path, signature in self.signatures.items():
            if verified.get(path) != signature:
                self.lake.read(path)


class _Stored(NamedTuple):
    """What a warehouse file says of itself."""

    stamp: str
    views_stamp: str
    signatures: dict[str, str]

    @classmethod
    def of(cls, path: Path) -> "_Stored":
        """Empty if the file is missing or unreadable. It holds nothing that cannot be remade."""
        name = f"stored_{uuid.uuid4().hex}"
        try:
            with _shared_database().cursor() as database:
                database.execute(f"ATTACH {_text(str(path))} AS {name} (READ_ONLY)")
                try:
                    stamps = database.execute(f"FROM {name}.stored.stamp").fetchall()[0]
                    files = database.execute(f"FROM {name}.stored.files").fetchall()
                finally:
                    database.execute(f"DETACH {name}")
            return cls._make([*stamps, dict(files)])
        except duckdb.Error:
            return cls("", "", {})

    @classmethod
    def of_locked(cls, path: Path) -> "_Stored":
        """A client that did not ask for read-only access locks the file, so a copy is read."""
        if (stored := cls.of(path)).stamp or not path.exists():
            return stored
        with TemporaryDirectory() as folder:
            return cls.of(shutil.copyfile(path, Path(folder, path.name)))


def publish(home: Home) -> bool:
    """Renew the warehouse file, or return False. New or touched files are verified."""
    lake = Lake.of(home)
    with home.create().lock(home.warehouse.name):
        wanted, stored = Publication.of(lake), _Stored.of(home.warehouse)
        if stored.stamp == wanted.stamp:
            return False
        wanted.verify(stored.signatures)
        for leftover in home.root.glob(f".{home.warehouse.name}.*"):
            leftover.unlink()
        try:
            with replacing(home.warehouse) as scratch, open_database(lake) as database:
                has_views = stored.views_stamp == views_version()
                scratch.write_bytes(home.warehouse.read_bytes() if has_views else _blank())
                with _writing(database, scratch):
                    _point_at(database, wanted)
                retire(home)
                # What a client wrote to the old file would be replayed on the new one.
                Path(f"{home.warehouse}.wal").unlink(missing_ok=True)
        except (duckdb.OperationalError, duckdb.FatalException) as error:
            raise HomeError(f"Cannot publish {home.warehouse}: {error}") from error
        list(open_warehouses(home))
        return True


def verify(home: Home) -> None:
    """Raises DamageError for a file that is missing, or was touched and is not as written."""
    Publication.of(Lake.of(home)).verify(_Stored.of(home.warehouse).signatures)


def connect(home: Home) -> DuckDBPyConnection:
    """A read-only connection to every published load. Views that are out of date are renewed."""
    if not home.exists:
        raise HomeError(f"There is no home at {home.root}. Start with `natkey run DUMP`.")
    lake = Lake.of(home)
    wanted = Publication.of(lake)
    try:
        database = _attach(home.warehouse, lake)
        if database.execute("SELECT stamp FROM stored.stamp").fetchall() == [(wanted.stamp,)]:
            return database
        database.close()
    except duckdb.Error:
        pass
    if home.is_writable:
        publish(home)
        with suppress(duckdb.Error):  # A client in this process may have that path open to write.
            return _attach(home.warehouse, lake)
    wanted.verify({})
    database = open_database(lake)
    create_views(database)
    _point_at(database, wanted)
    return database


@contextmanager
def reading(home: Home) -> Iterator[None]:
    """Keep the published files from being deleted, as an open connection does."""
    with connect(home):
        yield


def files_in_use(home: Home) -> set[str]:
    """Those of the warehouse, and of earlier ones that are still open."""
    with home.lock(home.warehouse.name):
        stored = [_Stored.of_locked(path) for path in (home.warehouse, *open_warehouses(home))]
        if not all(each.stamp for each in stored[1:]):  # One of format 1 does not list its files.
            return set(Lake.of(home).listing())
        return {file for each in stored for file in each.signatures}


def is_whole(home: Home) -> bool:
    """Whether the warehouse file is there, and all its tables can be read."""
    with TemporaryDirectory() as folder, suppress(FileNotFoundError, duckdb.Error):
        copy = shutil.copyfile(home.warehouse, Path(folder, home.warehouse.name))
        with _attach(copy, Lake("")) as database:
            tables = database.execute("SELECT schema_name, table_name FROM duckdb_tables()")
            for schema, name in tables.fetchall():
                database.execute("FROM query_table(?)", [f'"{schema}"."{name}"']).fetchall()
        return True
    return False


def open_database(lake: Lake) -> DuckDBPyConnection:
    """An empty one, that can read the lake."""
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    database.execute("SET enable_progress_bar = false")
    if not lake.is_local:
        database.register_filesystem(lake.filesystem)
    return database


@cache
def _shared_database() -> DuckDBPyConnection:
    """Starting a database costs more than what is asked of it here."""
    return open_database(Lake(""))


def _attach(path: Path, lake: Lake) -> DuckDBPyConnection:
    """Attaching opens the file anew, where `duckdb.connect` would share an older connection's."""
    database = open_database(lake)
    database.execute(f"ATTACH {_text(str(path))} AS natkey (READ_ONLY); USE natkey")
    return database


@contextmanager
def _writing(database: DuckDBPyConnection, path: Path) -> Iterator[None]:
    database.execute(f"ATTACH {_text(str(path))} AS natkey (BLOCK_SIZE 16384); USE natkey; BEGIN")
    yield
    database.execute("COMMIT; USE memory; DETACH natkey")


@cache
def _blank() -> bytes:
    """A warehouse file with all views and no rows. Making them costs more than a small dump."""
    with TemporaryDirectory() as folder, open_database(Lake("")) as database:
        with _writing(database, path := Path(folder, "blank.duckdb")):
            create_views(database)
        return path.read_bytes()


def create_views(database: DuckDBPyConnection) -> None:
    """All views, over no files."""
    database.execute("CREATE SCHEMA stored; CREATE SCHEMA past; CREATE SCHEMA empty")
    database.from_arrow(LOADS.schema.empty_table()).create("stored.loads")
    for dataset in PUBLISHED:
        database.from_arrow(dataset.stored_schema.empty_table()).create(f"empty.{dataset.name}")
    statements = [each for dataset in PUBLISHED for each in _stored_views(Lake(""), dataset, [])]
    known = views()
    database.execute(";\n".join([*statements, *(view.statement for view in known.values())]))
    comments = []
    for name, view in known.items():
        kind = "MACRO TABLE" if view.is_macro else "VIEW"
        comments.append(f"COMMENT ON {kind} {name} IS {_text(view.description)}")
    columns = database.execute(
        "SELECT table_name, list(column_name) FROM duckdb_columns() "
        "WHERE schema_name = 'main' AND NOT internal GROUP BY ALL"
    )
    for name, names in columns.fetchall():
        described = column_descriptions(known[name], known)
        comments += [f'COMMENT ON COLUMN {name}."{n}" IS {_text(described[n])}' for n in names]
    database.execute(";".join(comments))


def _point_at(database: DuckDBPyConnection, wanted: Publication) -> None:
    signatures = wanted.signatures
    files = pa.table(
        [pa.array(list(each), pa.string()) for each in (signatures, signatures.values())],
        ["path", "signature"],
    )
    for name, table in (("loads", wanted.loads), ("files", files)):
        database.execute(f"DROP TABLE IF EXISTS stored.{name}")
        database.from_arrow(table).create(f"stored.{name}")
    statements = [
        "CREATE OR REPLACE TABLE stored.stamp AS "
        f"SELECT {_text(wanted.stamp)} AS stamp, {_text(views_version())} AS views"
    ]
    for dataset in PUBLISHED:
        parts = [part for part in wanted.parts if part.dataset == dataset.name]
        statements += _stored_views(wanted.lake, dataset, parts)
    database.execute(";".join(statements))


def _stored_views(lake: Lake, dataset: Dataset, parts: Sequence[Part]) -> Iterator[str]:
    """`stored` has the current rows, and `past` also those that have ended, with their `until`."""
    name, kept = dataset.name, [part for part in parts if not part.is_ends]
    rows = parquet_files(lake, kept) if kept else f"empty.{name}"
    current = past = f"FROM {rows} AS kept"
    if ends := [part for part in parts if part.is_ends]:
        same = " AND ".join(
            f'kept."{column}" IS NOT DISTINCT FROM ends."{column}"'
            for column in ("wiki", *dataset.key, "load")
        )
        current += f" ANTI JOIN {parquet_files(lake, ends)} AS ends ON {same}"
        past = (
            "SELECT kept.* REPLACE (coalesce(kept.until, ends.until) AS until) "
            f"{past} LEFT JOIN {parquet_files(lake, ends)} AS ends ON {same}"
        )
    if dataset.keeps_past:
        current = f"SELECT kept.* EXCLUDE (until) {current} WHERE kept.until IS NULL"
        yield f"CREATE OR REPLACE VIEW past.{name} AS {past}"
    yield f"CREATE OR REPLACE VIEW stored.{name} AS {current}"


def parquet_files(lake: Lake, parts: Iterable[Part]) -> str:
    """The SQL that reads these files as one table."""
    files = ", ".join(_text(glob.escape(lake.url(part.path))) for part in parts)
    return f"read_parquet([{files}], hive_partitioning=false)"


@cache
def views_version() -> str:
    declared = [(dataset.name, dataset.fields) for dataset in (LOADS, *PUBLISHED)]
    return xxh3_128_hexdigest(ascii((views(), declared)).encode())


def _text(value: str) -> str:
    """A string literal, for statements that take no parameters."""
    return str(ConstantExpression(value))
