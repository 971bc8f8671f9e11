"""Model-labelled natural keys, as tables with `global_keys` and `local_keys` set."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.data import DATA
from benchmarks.labels.pointers import labelled_tables
from natkey_dagster.tables.table import Table


class KeyLabel(NamedTuple):
    table: Table
    file: str
    orientation: Literal["upright", "transposed", "matrix"]
    key_row: int | None
    """The row that names a transposed table's entities: an index of `rows`, -1 for the header."""
    sample: Literal["random", "repeats", "like-repeats", "common"]
    is_trainable: bool

    @property
    def needs_several_columns(self) -> bool:
        keys = (self.table.global_keys or []) + (self.table.local_keys or [])
        return min(map(len, keys), default=0) > 1


class KeyLabels(NamedTuple):
    labels: list[KeyLabel]
    skipped: int
    """Labels whose table is gone or has another width now."""


def page_of(table: Table) -> str:
    """Its title. The ids of wikipedia-tables, which has no titles, start with a page number."""
    return table.page_title or str(table.id).partition("-")[0]


def held_out_pages() -> set[str]:
    """The pages to leave out of whatever a model learns from, with labels or without."""
    pages = Path(__file__).with_name("keys-held-out-pages.txt")
    return set(pages.read_text(encoding="utf-8").splitlines())


def load_keys(part: Literal["training", "development", "held-out"], data: Path = DATA) -> KeyLabels:
    pairs = labelled_tables(f"keys-{part}.jsonl", data)
    labels = [
        KeyLabel(
            replace(table, global_keys=record["global_keys"], local_keys=record["local_keys"]),
            record["file"],
            record["orientation"],
            record.get("key_row"),
            record["sample"],
            record["trainable"],
        )
        for record, table in pairs
        if table
    ]
    return KeyLabels(labels, len(pairs) - len(labels))
