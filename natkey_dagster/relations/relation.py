"""What a relation model says about a table."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from natkey_dagster.errors import InputError
from natkey_dagster.tables.table import Table


class Relation(NamedTuple):
    """The cells of column `object` are the `relation` of the entities in column `subject`."""

    subject: int
    object: int
    relation: str
    probability: float


class Predictor(Protocol):
    def predict(
        self, tables: Sequence[Table], subjects: Sequence[int | None]
    ) -> list[list[Relation]]:
        """Each table's relations, in column order. A table whose subject is None has none."""


def subject_column(table: Table, key: Sequence[int] = ()) -> int | None:
    """The table's stated subject, or else the column of its key with the most distinct names."""
    if table.subject_column is not None:
        return table.subject_column

    def names(column: int) -> int:
        return len({row[column] for row in table.rows if any(map(str.isalpha, row[column]))})

    return max(key, key=names, default=None)


def check_subject(table: Table, subject: int) -> None:
    if not 0 <= subject < table.width:
        raise InputError(f"Table {table.id} has {table.width} columns, so no column {subject}.")
