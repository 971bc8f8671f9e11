"""From dump files to stored sources. A finished file is not read again by the same load."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import pyarrow as pa

from natkey_dagster.batches import batches
from natkey_dagster.dumps.export import Batch, read_batches, read_site
from natkey_dagster.dumps.manifest import is_increment
from natkey_dagster.errors import DamageError
from natkey_dagster.histories.dump import dialect_of
from natkey_dagster.pipeline.engine.workers import Workers, perform
from natkey_dagster.pipeline.ingest.gathering import Gathered
from natkey_dagster.pipeline.ingest.request import DumpFile
from natkey_dagster.progress import progress
from natkey_dagster.store.catalogue.sources import REVISIONS, SOURCES
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.lake import Lake, Part
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.writing import Writer
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.templates.titles import MODULES, TEMPLATES

HELD_AT_ONCE = 20_000_000
"""Characters that a worker gathers before it writes them."""
PARCEL_SIZES = (16 << 20, 64 << 20)
"""Bytes of XML in one task. A smaller one is not worth a worker; a larger one delays the end."""
LOOKED_UP_AT_ONCE = 12 << 20
"""Bytes of XML for which the stored revisions are read together."""


class Scanned(NamedTuple):
    parts: list[Part]
    newest: int | None = None
    """The time of the newest revision of an article."""

    @classmethod
    def joined(cls, pieces: Iterable["Scanned"]) -> "Scanned":
        held = list(pieces)
        times = [piece.newest for piece in held if piece.newest is not None]
        parts = dict.fromkeys(part for piece in held for part in piece.parts)
        return cls(list(parts), max(times, default=None))


def unfinished_files(ledger: Ledger) -> set[str]:
    """What a delivery that was interrupted or refused has stored for the next load."""
    folder, paths = f"files/{ledger.wiki}", set()
    for name in ledger.lake.names(folder):
        is_next = name.startswith(f"{ledger.last_number + 1}-")
        if is_next and (scanned := _received(ledger.lake, f"{folder}/{name}")):
            paths |= {f"{folder}/{name}", *(part.path for part in scanned.parts)}
    return paths


def _received(lake: Lake, receipt: str, verify: bool = False) -> Scanned | None:
    """None also if the receipt or, with `verify`, its files are damaged: the dump is read again."""
    with suppress(DamageError):
        if entry := lake.read_json(receipt):
            for part in entry["parts"] if verify else ():
                lake.read(part["path"])
            return Scanned(list(map(Part.from_json, entry["parts"])), entry["newest"])
    return None


def scan_files(ledger: Ledger, files: Iterable[DumpFile], workers: Workers) -> Scanned:
    """Store, for the next load, what the files hold and the ledger lacks.

    Workers take whole files, but a file too large for a fair share is cut into batches.
    """
    known = ledger.files.of(*SOURCES)
    if ledger.lost:  # A revision may have outlived its sources.
        known = known.only([part for part in known.parts if part.dataset != REVISIONS.name])
    writer = Writer(ledger.lake, ledger.wiki, ledger.last_number + 1)
    readers = [_Reader(file, dialect_of(read_site(file.path)), known, writer) for file in files]
    unread = (reader for reader in readers if not reader.finished(verify=True))
    sizes = {reader: reader.file.path.stat().st_size for reader in unread}
    total = sum(sizes.values())
    workers.expect_dumps(each.file.path for each in sizes if not each.file.selection.limit)
    with progress("Reading dumps", total) as advance:
        if not workers.are_elsewhere or any(each.file.selection.limit for each in sizes):
            for reader in sizes:
                reader.finish(perform(partial(reader.read, reader.batches(advance))))
        else:
            large = [reader for reader, size in sizes.items() if size > total / workers.count / 2]
            for size in workers.run(each.read_file for each in sizes if each not in large):
                advance(size)
            for reader in large:
                parcels = _parcels(reader.batches(advance), sizes[reader] / workers.count / 4)
                tasks = (partial(reader.read, parcel) for parcel in parcels)
                reader.finish(Scanned.joined(workers.run(tasks)))
    return Scanned.joined(filter(None, (reader.finished() for reader in readers)))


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
    file: DumpFile
    dialect: Dialect
    known: FileSet
    writer: Writer

    def finished(self, verify: bool = False) -> Scanned | None:
        return _received(self.writer.lake, self._receipt, verify)

    def finish(self, scanned: Scanned) -> None:
        parts = [part._asdict() for part in scanned.parts]
        self.writer.lake.write_json(self._receipt, {"parts": parts, "newest": scanned.newest})

    @property
    def _receipt(self) -> str:
        return f"files/{self.writer.wiki}/{self.writer.load}-{self.file.fingerprint}.json"

    def batches(self, advance: Callable[[float], None]) -> Iterator[Batch]:
        for batch in read_batches(self.file.path):
            advance(batch.progress)
            yield batch

    def read_file(self) -> int:
        self.finish(self.read(read_batches(self.file.path)))
        return self.file.path.stat().st_size

    def read(self, stream: Iterable[Batch]) -> Scanned:
        """Templates may stand anywhere, so a file is read to its end whatever the selection."""
        gather = partial(Gathered, self.known, self.dialect, is_increment(self.file.path.name))
        selection, written, gathered = self.file.selection, [], gather()
        titles, taken = set(selection.titles), set[int]()
        at_once = LOOKED_UP_AT_ONCE if self.known.parts else 0
        for group in batches(stream, lambda batch: len(batch.xml), at_once):
            articles = []
            pieces = (batch.pages(others=(TEMPLATES, MODULES), with_hidden=True) for batch in group)
            for piece in chain.from_iterable(pieces):
                if piece.namespace in (TEMPLATES, MODULES) and not piece.revisions[-1].is_hidden:
                    gathered.add_template(piece)
                if piece.namespace and not selection.is_partial:
                    gathered.add_other(piece)
                if piece.namespace or (titles and piece.title.lower() not in titles):
                    continue
                if selection.limit is not None and len(taken) < selection.limit:
                    taken.add(piece.id)
                if selection.limit is None or piece.id in taken:
                    articles.append(piece)
            gathered.add_articles(articles)
            if gathered.size > HELD_AT_ONCE:
                written.append(self._write(gathered))
                gathered = gather()
        return Scanned.joined([*written, self._write(gathered)])

    def _write(self, gathered: Gathered) -> Scanned:
        parts = [part for each in gathered.frames() for part in self.writer.add(*each)]
        return Scanned(parts, gathered.newest)
