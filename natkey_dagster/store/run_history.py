"""Dagster's records, checked and rid of erased text in place, without importing Dagster.

Dagster can only delete whole runs, and leaves their bytes in its SQLite files when it does.
"""

import json
import re
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from natkey_dagster.errors import DamageError, HomeError
from natkey_dagster.store.home import Home

FOLDER, UI_LOG = "dagster", "ui.log"
PREVIEW, OFFENDING_ROWS = "preview", "offending rows"
"""The only metadata that may hold a wiki's text. A row with a `page_id` holds only that page's."""
ERASED = "Erased, since it may have quoted a page that was erased."
SECONDS_TO_WAIT = 60

_RECORDS = {
    "event_logs": ["event"],
    "asset_keys": ["last_materialization"],
    "asset_check_executions": ["evaluation_event"],
    "runs": ["run_body"],
    "bulk_actions": ["body"],
    "job_ticks": ["tick_body"],
}
"""The tables and columns in which Dagster keeps JSON."""
_QUOTATION = re.compile(r"""['"].*['"]""", re.DOTALL)


class _Erased(NamedTuple):
    wiki: str
    page_ids: Collection[str] | None


def damaged_databases(home: Home) -> Iterator[DamageError]:
    for path in sorted((home.root / FOLDER).rglob("*.db")):
        try:
            with closing(sqlite3.connect(path, SECONDS_TO_WAIT)) as database:
                is_whole = database.execute("PRAGMA quick_check").fetchone() == ("ok",)
        except sqlite3.OperationalError:  # It is locked, or on read-only storage.
            continue
        except sqlite3.DatabaseError:
            is_whole = False
        if not is_whole:
            yield DamageError(str(path), "damaged")


def start_afresh(database: Path) -> None:
    """Dagster makes a missing one anew, and the assets' states are then reported again."""
    for path in database.parent.glob(f"{database.name}*"):
        path.unlink()


def erase(home: Home, wiki: str, page_ids: Collection[int] | None) -> None:
    """Erase what may quote these pages, or any of the wiki. Dagster may be running."""
    erased = _Erased(wiki, None if page_ids is None else set(map(str, page_ids)))
    folder = home.root / FOLDER
    for database in folder.rglob("*.db"):
        try:
            _erase_in(database, erased)
        except sqlite3.Error as error:
            raise HomeError(f"Cannot erase text from {database}: {error}") from error
    outputs = (path for path in folder.rglob("*") if path.suffix in (".out", ".err"))
    for log in (*outputs, *home.root.glob(UI_LOG)):
        log.write_bytes(b"")


def _erase_in(path: Path, erased: _Erased) -> None:
    with closing(sqlite3.connect(path, SECONDS_TO_WAIT, isolation_level=None)) as database:
        database.create_function("cleaned", 1, partial(_cleaned_json, erased), deterministic=True)
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        for table in tables & _RECORDS.keys():
            for column in _RECORDS[table]:
                cleaned = f"cleaned({column})"
                database.execute(
                    f"UPDATE {table} SET {column} = {cleaned} WHERE {cleaned} NOT NULL"
                )
        # Free pages and the write-ahead log keep what was overwritten.
        database.execute("VACUUM")
        is_busy, *_ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if is_busy:
            raise sqlite3.OperationalError("another process keeps reading it")


def _cleaned_json(erased: _Erased, text: str | None) -> str | None:
    """None if there is nothing to erase."""
    record = json.loads(text or "null")
    cleaned = _cleaned(erased, record)
    return None if cleaned == record else json.dumps(cleaned, sort_keys=True)


def _cleaned(erased: _Erased, part: Any) -> Any:
    if isinstance(part, list):
        return [_cleaned(erased, each) for each in part]
    if not isinstance(part, dict) or _is_of_another_wiki(erased, part):
        return part
    part = {name: _cleaned(erased, each) for name, each in part.items()}
    match part:
        case {"label": label, "entry_data": {"records": _} as table} if _quotes_pages(label):
            table["records"] = _kept(erased, table["records"])
        case {"__class__": "SerializableErrorInfo"}:
            part["message"] = ERASED
        case {"__class__": "UserFailureData"}:
            part["description"] = ERASED
        case {"__class__": "EventLogEntry", "dagster_event": None}:
            for name in ("message", "user_message"):  # Messages put titles in quotation marks.
                part[name] = _QUOTATION.sub("'…'", part.get(name) or "")
        case {"dump": {"config": {"pages": [_, *_]} as config}}:
            config["pages"] = [ERASED]
    return part


def _is_of_another_wiki(erased: _Erased, part: dict[str, Any]) -> bool:
    is_materialization = part.get("__class__") == "AssetMaterialization"
    partition = part.get("partition") if is_materialization else None
    return bool(partition and partition[: -len("-2026-12-01")] != erased.wiki)


def _quotes_pages(label: str) -> bool:
    return label in (PREVIEW, OFFENDING_ROWS)


def _kept(erased: _Erased, records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [
        record
        for record in records
        if erased.page_ids is not None
        and (page_id := record["data"].get("page_id")) is not None
        and page_id not in erased.page_ids
    ]
