"""The folder that holds everything natkey stores."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from filelock import FileLock, Timeout

from natkey_dagster.atomic import write_atomically
from natkey_dagster.errors import DamageError, HomeError
from natkey_dagster.progress import say

FORMAT_VERSION = 2
SETTINGS = "natkey.json"


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str] | None = None) -> "Home":
        """The home at `path`, `NATKEY_HOME` or `./natkey-home`. It need not exist yet."""
        home = cls(home_root(path))
        if not home.exists and home.warehouse.exists():
            raise DamageError(str(home._settings_file), "missing")
        if (found := home.settings["format"]) > FORMAT_VERSION:
            raise HomeError(
                f"{home.root} has format {found}, and this natkey reads format {FORMAT_VERSION}. "
                "Upgrade natkey."
            )
        return home

    @property
    def exists(self) -> bool:
        return self._settings_file.exists()

    @property
    def is_writable(self) -> bool:
        return os.access(self.root, os.W_OK)

    @property
    def settings(self) -> dict[str, Any]:
        """`format`, `store`, and the `wikis` whose ledgers must be there."""
        settings: dict[str, Any] = {"format": FORMAT_VERSION, "store": None, "wikis": []}
        try:
            return settings | json.loads(self._settings_file.read_bytes())
        except FileNotFoundError:
            return settings
        except (ValueError, TypeError):
            raise DamageError(str(self._settings_file), "damaged") from None

    @property
    def store(self) -> str | None:
        """Where the Parquet files are, if not in the home's own `data` folder."""
        return self.settings["store"]

    def create(self, store: str | None = None) -> "Home":
        """Make the home unless it exists. Only a home without data can be given a `store`."""
        store = store and store_location(store)
        if self.exists and store in (None, self.store):
            return self
        with self.lock(SETTINGS):
            if store and (self.store not in (None, store) or (self.root / "data").exists()):
                raise HomeError(
                    f"{self.root} already keeps its data in {self.store or 'its data folder'}. "
                    f"Use another home for {store}."
                )
            self.save(self.settings | {"store": store or self.store})
        return self

    def expect(self, wiki: str, is_held: bool = True) -> None:
        """Note whether the wiki has a ledger, so that its loss is noticed."""
        if (wiki in self.settings["wikis"]) != is_held:
            with self.lock(SETTINGS):
                others = set(self.settings["wikis"]) - {wiki}
                self.save(self.settings | {"wikis": sorted(others | {wiki} if is_held else others)})

    def save(self, settings: dict[str, Any]) -> None:
        write_atomically(self._settings_file, json.dumps(settings).encode())

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Be the only process that works on `name`. The lock dies with its process."""
        lock = self._lock(name)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say(f"Waiting for another run that works on {name}.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def is_locked(self, name: str) -> bool:
        try:
            with self._lock(name).acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _lock(self, name: str) -> FileLock:
        return FileLock(self.root / "locks" / f"{name}.lock")

    @property
    def dumps(self) -> Path:
        """Fetched dumps, as `<wiki>/<YYYY-MM-DD>/<file>`."""
        return self.root / "dumps"

    @property
    def labels(self) -> Path:
        """The user's key labels."""
        return self.root / "labels"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def collected(self) -> Path:
        """The datasets of the asset `collected_tables`."""
        return self.root / "collected"

    @property
    def warehouse(self) -> Path:
        return self.root / "natkey.duckdb"

    @property
    def _settings_file(self) -> Path:
        return self.root / SETTINGS


def home_root(path: str | os.PathLike[str] | None) -> Path:
    return Path(path or os.environ.get("NATKEY_HOME") or "natkey-home").expanduser().resolve()


def store_location(store: str) -> str:
    """An absolute path for a local folder, and else the URL."""
    if store.startswith("file://"):
        store = unquote(store.removeprefix("file://").removeprefix("localhost"))
    return store.rstrip("/") if "://" in store else Path(store).resolve().as_posix()
