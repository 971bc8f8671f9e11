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
    sample: Literal["random", "repeats", "like-repeats"]
    is_trainable: bool

    @property
    def needs_several_columns(self) -> bool:
        keys = (self.table.global_keys or []) + (self.table.local_keys or [])
        return min(map(len, keys), default=0) > 1


class KeyLabels(NamedTuple):
    labels: list[KeyLabel]
    skipped: int
    """Labels whose table is gone or has another width now."""


def load_keys(part: Literal["development", "held-out"], data: Path = DATA) -> KeyLabels:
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
