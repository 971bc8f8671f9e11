"""What a relation model says about a table."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from natkey_dagster.errors import InputError
from natkey_dagster.relations.default.labels import header_key
from natkey_dagster.tables.table import Table

JUDGED_COLUMNS = 500
"""Further columns get no relation."""
_DISTINCT = 0.7
_CODE_LENGTH = 3
_NAME_WORDS = 10

T = TypeVar("T")


class Relation(NamedTuple):
    """The cells of column `object` are the `relation` of the entities in column `subject`.

    None in place of a column is the page that the table is on.
    """

    subject: int | None
    object: int | None
    relation: str
    probability: float

    @property
    def is_of_page(self) -> bool:
        return self.subject is None or self.object is None


class Predictor(Protocol):
    @property
    def needs_keys(self) -> bool:
        """Whether `predict` uses its `subjects`."""

    def predict(
        self, tables: Sequence[Table], subjects: Sequence[int | None]
    ) -> list[list[Relation]]:
        """Each table's relations, in column order. `subjects` are from `subject_column`."""


def rounded(probability: float) -> float:
    """No model here is certain, and further digits would depend on the batch."""
    return min(round(float(probability), 2), 0.99)


def has_relations(table: Table) -> bool:
    """Whether the table is of a kind that may have some."""
    if table.subject_column is not None:
        check_subject(table, table.subject_column)
    is_data = table.kind == "data" or table.subject_column is not None
    return is_data and table.width > 0 and len(table.rows) > len(table.total_rows)


def judged_rows(table: Table, count: int) -> list[int]:
    totals = set(table.total_rows)
    return spread([row for row in range(len(table.rows)) if row not in totals], count)


def spread(items: list[T], count: int) -> list[T]:
    """At most `count` of the items, evenly spread."""
    return items if len(items) <= count else [items[i * len(items) // count] for i in range(count)]


def decide(options: Iterable[Relation], headers: Sequence[str]) -> list[Relation]:
    """The surest first. A column is the object of one relation, and not of its own object's.

    A subject has a relation to one column, or to one series of columns.
    """
    chosen: dict[int | None, Relation] = {}
    taken: dict[tuple[int | None, str], list[str]] = {}
    for option in sorted(options, key=lambda option: -option.probability):
        subject, column, relation, _ = option
        series = [] if column is None else _series(headers[column])
        is_free = (subject, relation) not in taken or (
            series and taken[subject, relation] == series
        )
        is_circular = subject in chosen and chosen[subject].subject == column
        if is_free and not is_circular and column not in chosen:
            chosen[column] = option
            taken[subject, relation] = series
    return sorted(
        chosen.values(), key=lambda own: (own.is_of_page, own.subject or 0, own.object or 0)
    )


def _series(header: str) -> list[str]:
    """What `Length (km)` shares with `Length (mi)`, or `Author 1` with `Author 2`."""
    return [word for word in header_key(header).split() if len(word) > 1 and not word.isdigit()]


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
