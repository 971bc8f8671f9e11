"""Parquet files in a folder or an object store. Each is named after its bytes and never changes."""

import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import polars as pl
from fsspec import AbstractFileSystem
from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem
from xxhash import xxh3_128_hexdigest

from natkey_dagster.atomic import write_atomically
from natkey_dagster.errors import DamageError, HomeError
from natkey_dagster.store.home import FORMAT_VERSION, Home, store_location
from natkey_dagster.store.recent import Recent

FILE_SIZE = 48 << 20
"""Bytes in memory of the rows of one file."""
ROW_GROUP_SIZE = 2 << 20

_RECENT: Recent[tuple[str, "PageRange"], pl.DataFrame] = Recent(2 * FILE_SIZE)


class PageRange(NamedTuple):
    """Page ids from `first` to `last`, both included. Work and files are divided by page."""

    first: int = -(2**63)
    last: int = 2**63 - 1

    @property
    def ids(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def width(self) -> int:
        return self.last - self.first + 1

    def common(self, other: "PageRange") -> "PageRange":
        return PageRange(max(self.first, other.first), min(self.last, other.last))

    def overlaps(self, other: "PageRange") -> bool:
        return self.first <= other.last and other.first <= self.last


class Part(NamedTuple):
    """One Parquet file of a dataset."""

    dataset: str
    path: str
    rows: int
    size: int
    """Bytes in memory."""
    pages: PageRange
    first_load: int
    """The earliest load that added one of its rows."""
    run: int
    """The last load whose changes it holds. Compaction merges runs."""
    is_ends: bool = False
    """Whether it lists rows that have ended, by key and `load`, with the load `until`."""
    last_revision: int = 0

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Part":
        return cls(**{**values, "pages": PageRange(*values["pages"])})


@dataclass(frozen=True)
class Lake:
    """Paths are relative to `location`, so that a home can move."""

    location: str
    wikis: tuple[str, ...] = field(default=(), compare=False)
    """Those that its home expects."""

    @classmethod
    def of(cls, home: Home) -> "Lake":
        """A home of an earlier format is migrated."""
        settings = home.settings
        location = store_location(settings["store"] or str(home.root / "data"))
        if settings["format"] < FORMAT_VERSION:
            from natkey_dagster.store.migration import migrate

            return migrate(home, cls(location))
        return cls(location, tuple(home.settings["wikis"]))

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

    def url(self, path: str) -> str:
        return f"{self.location}/{path}"

    def write(
        self,
        dataset: str,
        wiki: str,
        rows: pl.DataFrame,
        run: int,
        is_ends: bool = False,
        keep: bool = True,
    ) -> list[Part]:
        """Store rows that have a `page_id` and a `load`, in order of page. `keep` caches them."""
        if not rows["page_id"].is_sorted():
            rows = rows.sort("page_id", maintain_order=True)
        parts = []
        for piece, size in _pieces(rows):
            sink = io.BytesIO()
            group = max(len(piece) * ROW_GROUP_SIZE // size, 1)
            piece.write_parquet(sink, compression_level=1, row_group_size=group)
            content = sink.getvalue()
            path = f"{dataset}/{wiki}/{xxh3_128_hexdigest(content)}.parquet"
            self.put(path, content)
            pages = PageRange(piece["page_id"][0], piece["page_id"][-1])
            if keep and len(piece) == len(rows):  # A slice would hold on to the whole.
                _RECENT.make_room(size)
                _RECENT[path, pages] = piece
            first_load: Any = piece["load"].min()
            last: Any = piece["revision_id"].max() if "revision_id" in piece.schema else 0
            parts.append(
                Part(dataset, path, len(piece), size, pages, first_load, run, is_ends, last or 0)
            )
        return parts

    def scan(self, part: Part, pages: PageRange) -> pl.LazyFrame:
        """The file's rows, or at least those of these pages.

        Up to a row group's worth is decoded whole and kept, since the next stage will ask for it
        too. Of more, only what is asked for will be decoded.
        """
        own = part.pages.common(pages)
        for held in (part.pages, own):
            if (rows := _RECENT.get((part.path, held))) is not None:
                return rows.lazy()
        content = self.read(part.path)
        if part.size <= ROW_GROUP_SIZE:
            own, rows = part.pages, pl.read_parquet(content)
        elif part.size * own.width <= ROW_GROUP_SIZE * part.pages.width:
            rows = pl.scan_parquet(content).filter(pl.col("page_id").is_between(*own)).collect()
        else:
            return pl.scan_parquet(content)
        _RECENT.make_room(max(min(part.size, ROW_GROUP_SIZE), int(rows.estimated_size())))
        return _RECENT.setdefault((part.path, own), rows).lazy()

    def read(self, path: str) -> io.BytesIO:
        """A Parquet file, which must still have the bytes that it is named after."""
        if (content := self.get(path)) is None:
            raise DamageError(self.url(path), "missing")
        if xxh3_128_hexdigest(content) != PurePosixPath(path).stem:
            raise DamageError(self.url(path), "damaged")
        return io.BytesIO(content)

    def write_json(self, path: str, content: object) -> None:
        """With a checksum."""
        text = json.dumps(content, default=str)
        checksum = xxh3_128_hexdigest(text.encode())
        self.put(path, f'{{"checksum": "{checksum}", "content": {text}}}'.encode())

    def read_json(self, path: str) -> Any:
        """None if there is no such file."""
        if (stored := self.get(path)) is None:
            return None
        head, _, text = stored.partition(b', "content": ')
        if head != b'{"checksum": "%s"' % xxh3_128_hexdigest(text[:-1]).encode():
            raise DamageError(self.url(path), "damaged")
        return json.loads(text[:-1])

    def get(self, path: str) -> bytes | None:
        try:
            url = self.url(path)
            return Path(url).read_bytes() if self.is_local else self.filesystem.cat_file(url)
        except FileNotFoundError:
            return None

    def put(self, path: str, content: bytes) -> None:
        if self.is_local:
            write_atomically(Path(self.url(path)), content)
        else:
            self.filesystem.pipe_file(self.url(path), content)

    def delete(self, path: str) -> None:
        self.filesystem.rm_file(self.url(path))

    def names(self, folder: str) -> list[str]:
        try:
            paths = self.filesystem.ls(self.url(folder), detail=False)
        except FileNotFoundError:
            return []
        return sorted(name for path in paths if not (name := Path(path).name).startswith("."))

    def listing(self) -> dict[str, dict[str, Any]]:
        """Every file by its path, with its size and times."""
        found = self.filesystem.find(self.location, detail=True)
        start = len(self.location.split("://")[-1].strip("/")) + 1
        return {path.lstrip("/")[start:]: about for path, about in found.items()}


def _pieces(rows: pl.DataFrame) -> Iterator[tuple[pl.DataFrame, int]]:
    size = int(rows.estimated_size())
    count = size // FILE_SIZE + 1
    for piece in rows.iter_slices(len(rows) // count + 1):
        yield piece, max(size * len(piece) // len(rows), 1)
