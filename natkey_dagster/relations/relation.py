"""What a relation model says about a table."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from natkey_dagster.errors import InputError
from natkey_dagster.tables.table import Table

_DISTINCT = 0.7
_CODE_LENGTH = 3
_NAME_WORDS = 10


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
    """The table's stated subject, or else the column of its key with the most distinct names.

    Relations hold between things that have names. So where the key has none, as a rank or a code,
    or there is no key, the first column that names most rows apart takes its place.
    """
    if table.subject_column is not None:
        return table.subject_column
    rows = table.entity_rows

    def names(column: int) -> int:
        return sum(map(_is_name, {row[column] for row in rows}))

    def is_named(column: int) -> bool:
        return 2 * sum(_is_name(row[column]) for row in rows) > len(rows)

    others = range(table.width) if table.kind == "data" and not any(map(is_named, key)) else ()
    stand_ins = (column for column in others if names(column) > _DISTINCT * len(rows))
    return next(stand_ins, max(key, key=names, default=None))


def _is_name(cell: str) -> bool:
    """Not a number, a date, a code, a link or a sentence."""
    letters, digits = sum(map(str.isalpha, cell)), sum(map(str.isdigit, cell))
    is_code = len(cell) <= _CODE_LENGTH and cell.isupper()
    is_link = cell.startswith(("File:", "Image:", "http"))
    return letters > 2 * digits and cell.count(" ") < _NAME_WORDS and not (is_code or is_link)


def check_subject(table: Table, subject: int) -> None:
    if not 0 <= subject < table.width:
        raise InputError(f"Table {table.id} has {table.width} columns, so no column {subject}.")
