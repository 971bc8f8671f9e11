"""Parquet files and their receipts, in a folder or an object store."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from fsspec import AbstractFileSystem
from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem
from xxhash import xxh3_128_hexdigest

from natkey_dagster.atomic import write_atomically
from natkey_dagster.errors import HomeError
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.home import FORMAT_VERSION, Home

ROW_GROUP = 20_000


class PageRange(NamedTuple):
    """Page ids from `first` to `last`, both included. Work and files are divided by page."""

    first: int = -(2**63)
    last: int = 2**63 - 1

    def overlaps(self, other: "PageRange") -> bool:
        return self.first <= other.last and other.first <= self.last


class Part(NamedTuple):
    """One Parquet file. It is named after its bytes, so it never changes once written."""

    dataset: str
    path: str
    rows: int
    pages: PageRange

    @classmethod
    def from_json(cls, values: Sequence[Any]) -> "Part":
        dataset, path, rows, pages = values
        return cls(dataset, path, rows, PageRange(*pages))


@dataclass(frozen=True)
class Lake:
    """Paths are relative to `location`, so that a home can move."""

    location: str

    @classmethod
    def of(cls, home: Home) -> "Lake":
        return cls(home.store or (home.root / "data").as_posix())

    @property
    def is_local(self) -> bool:
        return "://" not in self.location

    @cached_property
    def filesystem(self) -> AbstractFileSystem:
        if self.is_local:
            return LocalFileSystem()
        try:
            return url_to_fs(self.location, use_listings_cache=False)[0]
        except (ImportError, ValueError) as error:
            raise HomeError(f"{error}. S3 needs natkey's extra `cluster`.") from error

    def check_writable(self) -> None:
        try:
            self.write_json("natkey.json", {"format": FORMAT_VERSION})
        except Exception as error:  # Each kind of store has its own errors.
            raise HomeError(f"Cannot write to {self.location}: {error}") from error

    def url(self, path: str) -> str:
        return f"{self.location}/{path}"

    def write(self, dataset: Dataset, table: pa.Table, **labels: str | int) -> list[Part]:
        """Store rows, if there are any. Each label becomes a constant column and a folder."""
        if not table.num_rows:
            return []
        for name, value in labels.items():
            table = table.append_column(name, pa.repeat(value, table.num_rows))
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink, ROW_GROUP, use_dictionary=False, compression="zstd")
        content = sink.getvalue().to_pybytes()
        folder = "/".join([dataset.name, *map(str, labels.values())])
        path = f"{folder}/{xxh3_128_hexdigest(content)}.parquet"
        self._put(path, content)
        pages = PageRange()
        if "page_id" in table.column_names:
            pages = PageRange(*pc.min_max(table["page_id"]).as_py().values())
        return [Part(dataset.name, path, table.num_rows, pages)]

    def scan(self, parts: Sequence[Part]) -> ds.Dataset:
        """The rows of one or more parts of a dataset, read when asked for."""
        paths = [self.url(part.path).split("://")[-1] for part in parts]
        return ds.dataset(paths, format="parquet", filesystem=self.filesystem)

    def write_json(self, path: str, content: object) -> None:
        self._put(path, json.dumps(content, default=str).encode())

    def read_json(self, path: str) -> Any:
        """None if there is no such file."""
        try:
            return json.loads(self.filesystem.cat_file(self.url(path)))
        except FileNotFoundError:
            return None

    def names(self, folder: str) -> list[str]:
        try:
            paths = self.filesystem.ls(self.url(folder), detail=False)
        except FileNotFoundError:
            return []
        return sorted(name for path in paths if not (name := Path(path).name).startswith("."))

    def _put(self, path: str, content: bytes) -> None:
        if self.is_local:
            write_atomically(Path(self.url(path)), content)
        else:
            self.filesystem.pipe_file(self.url(path), content)
