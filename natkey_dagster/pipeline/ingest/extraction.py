"""From dump files to stored revisions and tables. A finished file is never read again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from xxhash import xxh3_128_hexdigest

from natkey_dagster.batches import batches
from natkey_dagster.dumps.export import Batch, Page, read_batches, read_site
from natkey_dagster.histories.dump import dialect_of
from natkey_dagster.histories.extraction import NOTHING_KNOWN, PageTables
from natkey_dagster.pipeline.engine.workers import Workers, perform
from natkey_dagster.pipeline.records import extracted
from natkey_dagster.pipeline.restoring import read_known
from natkey_dagster.progress import progress
from natkey_dagster.store.catalogue.histories import EXTRACTED_TABLES, REVISIONS
from natkey_dagster.store.lake import Part
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.shelf import Shelf
from natkey_dagster.tables.dialect import Dialect

HELD_AT_ONCE = 150_000
"""Rows and revisions that a worker gathers before it writes them."""
PARCEL_SIZES = (16 << 20, 64 << 20)
"""Bytes of XML in one task. A smaller one is not worth a worker; a larger one delays the end."""
LOOKED_UP_AT_ONCE = 12 << 20
"""Bytes of XML for which the stored revisions are read together."""


class Selection(NamedTuple):
    """A part of each file to try: these titles, or the first so many articles."""

    titles: tuple[str, ...] = ()
    limit: int | None = None

    @classmethod
    def of(cls, titles: Iterable[str], limit: int | None) -> "Selection":
        """Titles may be in any case, and spelled as in a URL."""
        return cls(tuple(title.replace("_", " ").lower() for title in titles), limit)

    @property
    def is_partial(self) -> bool:
        return bool(self.titles) or self.limit is not None


class Extract(NamedTuple):
    parts: list[Part]
    newest: int | None = None
    """The time of the newest revision."""

    @classmethod
    def joined(cls, extracts: Iterable["Extract"]) -> "Extract":
        pieces = list(extracts)
        times = [piece.newest for piece in pieces if piece.newest is not None]
        return cls([part for piece in pieces for part in piece.parts], max(times, default=None))


def fingerprint_file(path: Path, selection: Selection) -> str:
    """Tells a file that was read before from one that was not, without reading it.

    Only the end of its path counts, so that fetched dumps stay known when their home moves.
    """
    status = path.stat()
    identity = (path.resolve().parts[-3:], status.st_size, status.st_mtime_ns, tuple(selection))
    return xxh3_128_hexdigest((ascii(identity) + fingerprint_templates()).encode())


def fingerprint_templates() -> str:
    """Of the user's own template rules; '' without any."""
    path = Dialect.of().templates
    return xxh3_128_hexdigest(path.read_bytes()) if path else ""


def extract_files(
    ledger: Ledger, paths: Sequence[Path], selection: Selection, workers: Workers
) -> Extract:
    """Store what the files hold and the ledger lacks.

    Workers take whole files, but a file too large for a fair share is cut into batches.
    """
    known = ledger.shelf(ledger.loads).of(REVISIONS, EXTRACTED_TABLES)
    readers = [
        _Reader(path, ledger.wiki, dialect_of(read_site(path)), selection, known) for path in paths
    ]
    sizes = {reader: reader.path.stat().st_size for reader in readers if not reader.finished()}
    total = sum(sizes.values())
    with progress("Reading dumps", total) as advance:
        if not workers.are_elsewhere or selection.is_partial:
            for reader in sizes:
                reader.finish(perform(partial(reader.read, reader.batches(advance))))
        else:
            large = [reader for reader, size in sizes.items() if size > total / workers.count / 2]
            for size in workers.run(each.read_file for each in sizes if each not in large):
                advance(size)
            for reader in large:
                parcels = _parcels(reader.batches(advance), sizes[reader] / workers.count / 4)
                tasks = (partial(reader.read, parcel) for parcel in parcels)
                reader.finish(Extract.joined(workers.run(tasks)))
    return Extract.joined(filter(None, (reader.finished() for reader in readers)))


class _Parcel:
    """Batches on their way to a worker. Revisions are so alike that packing them saves time."""

    def __init__(self, group: Iterable[Batch]) -> None:
        self._packed = [
            (len(batch.xml), replace(batch, xml=pa.compress(batch.xml, "zstd", asbytes=True)))
            for batch in group
        ]

    def __iter__(self) -> Iterator[Batch]:
        for size, batch in self._packed:
            yield replace(batch, xml=pa.decompress(batch.xml, size, "zstd", asbytes=True))


def _parcels(stream: Iterable[Batch], stored_size: float) -> Iterator[_Parcel]:
    """Each holds about so many bytes of the stored file, within PARCEL_SIZES."""
    least, most = PARCEL_SIZES

    def portion(batch: Batch) -> float:
        return min(max(len(batch.xml) / most, batch.progress / stored_size), len(batch.xml) / least)

    return map(_Parcel, batches(stream, portion, 1))


@dataclass(frozen=True, eq=False)
class _Reader:
    path: Path
    wiki: str
    dialect: Dialect
    selection: Selection
    known: Shelf

    def finished(self) -> Extract | None:
        receipt = self.known.lake.read_json(self._receipt)
        return receipt and Extract(list(map(Part.from_json, receipt["parts"])), receipt["newest"])

    def finish(self, extract: Extract) -> None:
        self.known.lake.write_json(self._receipt, extract._asdict())

    @property
    def _receipt(self) -> str:
        return f"files/{self.wiki}/{fingerprint_file(self.path, self.selection)}.json"

    def batches(self, advance: Callable[[float], None]) -> Iterator[Batch]:
        for batch in read_batches(self.path):
            advance(batch.progress)
            yield batch

    def read_file(self) -> int:
        self.finish(self.read(read_batches(self.path)))
        return self.path.stat().st_size

    def read(self, stream: Iterable[Batch]) -> Extract:
        extracts, held = [], 0
        pages: dict[int, PageTables] = {}
        for pieces in self._selected(stream):
            known = read_known(self.known, {piece.id for piece in pieces})
            for piece in pieces:
                page = pages.setdefault(piece.id, PageTables(piece.id))
                before = page.size
                page.read(
                    piece.title, piece.revisions, self.dialect, known.get(piece.id, NOTHING_KNOWN)
                )
                held += page.size - before + 1
            if held > HELD_AT_ONCE:
                extracts.append(self._write(pages))
                pages, held = {}, 0
        return Extract.joined([*extracts, self._write(pages)])

    def _selected(self, stream: Iterable[Batch]) -> Iterator[list[Page]]:
        titles, limit = set(self.selection.titles), self.selection.limit
        taken: set[int] = set()
        at_once = LOOKED_UP_AT_ONCE if self.known.parts else 0
        for group in batches(stream, lambda batch: len(batch.xml), at_once):
            pages = (piece for batch in group for piece in batch.pages())
            pieces = [piece for piece in pages if not titles or piece.title.lower() in titles]
            if limit is not None:
                for index, piece in enumerate(pieces):
                    taken.add(piece.id)
                    if len(taken) > limit:
                        yield pieces[:index]
                        return
            yield pieces

    def _write(self, pages: dict[int, PageTables]) -> Extract:
        parts = [
            part
            for dataset, table in extracted(pages.values())
            for part in self.known.lake.write(dataset, table, wiki=self.wiki)
        ]
        times = (page.newest.timestamp for page in pages.values() if page.newest)
        return Extract(parts, max(times, default=None))
