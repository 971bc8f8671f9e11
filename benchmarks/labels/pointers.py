"""Find the tables that labels point to, in the data folder."""

import gzip
import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from natkey_dagster.dumps.export import read_batches
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.jsonl import from_record
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.page import read_wikitext

Record = dict[str, Any]


class Pointer(NamedTuple):
    """A table of a JSON Lines file by its id, or of a dump by page, revision and line."""

    file: str
    id: str | None = None
    page_title: str | None = None
    revision_id: int | None = None
    line: int | None = None

    @classmethod
    def of(cls, record: Record) -> "Pointer":
        return cls(**{name: record[name] for name in cls._fields if name in record})


def labelled_tables(name: str, data: Path) -> list[tuple[Record, Table | None]]:
    """Each label of a file with its table, or None if that is gone or has another width now."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    records = [json.loads(line) for line in lines]
    wanted: dict[str, set[Pointer]] = defaultdict(set)
    for record in records:
        wanted[record["file"]].add(Pointer.of(record))
    tables: dict[Pointer, Table] = {}
    for file, pointers in wanted.items():
        read = _from_json_lines if file.endswith(".jsonl.gz") else _from_dump
        tables.update(read(data, file, pointers))
    pairs = [(record, tables.get(Pointer.of(record))) for record in records]
    return [
        (record, table if table and table.width == record["width"] else None)
        for record, table in pairs
    ]


def _from_json_lines(
    data: Path, file: str, pointers: Collection[Pointer]
) -> Iterator[tuple[Pointer, Table]]:
    with gzip.open(data / file) as lines:
        for record in map(json.loads, lines):
            if (pointer := Pointer(file, record["id"])) in pointers:
                # A subject column would give the key away.
                yield pointer, from_record(record | {"subject_column": None})


def _from_dump(
    data: Path, file: str, pointers: Collection[Pointer]
) -> Iterator[tuple[Pointer, Table]]:
    revisions = {(pointer.page_title, pointer.revision_id) for pointer in pointers}
    for batch in read_batches(data / file):
        dialect = Dialect.of(batch.site.language, batch.site.namespaces)
        for page in batch.pages():
            for revision in page.revisions:
                if (page.title, revision.id) not in revisions:
                    continue
                for table in read_wikitext(revision.text or "", dialect):
                    table.page_title, table.revision_id = page.title, revision.id
                    table.id = f"{file}#{page.title}:{table.line}"
                    yield Pointer(file, None, page.title, revision.id, table.line), table
