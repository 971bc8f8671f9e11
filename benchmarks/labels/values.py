"""Model-labelled cells: the number, date or duration that a careful reader sees in each."""

import datetime
import zlib
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.data import DATA
from benchmarks.labels.pointers import Record, labelled_tables
from natkey_dagster.tables.table import Table


class Reading(NamedTuple):
    kind: Literal["number", "date", "duration", "missing", "none"]
    number: float | None = None
    unit: str | None = None
    """As the cell or its header spells it."""
    date: datetime.date | None = None
    """The first day of a year or month."""
    date_precision: Literal["year", "month", "day"] | None = None
    seconds: float | None = None


class ValueLabel(NamedTuple):
    table: Table
    row: int
    column: int
    language: str
    readings: list[Reading]
    """Each of them is right."""

    @property
    def kind(self) -> str:
        """That of its one reading, or `either` for a cell that can be taken both ways."""
        return self.readings[0].kind if len(self.readings) == 1 else "either"


class ValueLabels(NamedTuple):
    labels: list[ValueLabel]
    skipped: int
    """Labels whose cell is gone or has another text now."""


def load_values(data: Path = DATA) -> ValueLabels:
    pairs = labelled_tables("values-held-out.jsonl", data)
    labels = [
        ValueLabel(
            table,
            record["row"],
            record["column"],
            record["language"],
            [_reading(each) for each in record["readings"]],
        )
        for record, table in pairs
        if table and _has_cell(table, record)
    ]
    return ValueLabels(labels, len(pairs) - len(labels))


def _has_cell(table: Table, record: Record) -> bool:
    if record["row"] >= len(table.rows):
        return False
    text = table.rows[record["row"]][record["column"]]
    return zlib.crc32(text.encode()) == int(record["text_crc32"], 16)


def _reading(record: Record) -> Reading:
    date = datetime.date.fromisoformat(record["date"]) if "date" in record else None
    return Reading(**record | {"date": date})
