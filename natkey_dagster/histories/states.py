"""A version as the row log sees it: rows without totals, under column ids."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from natkey_dagster.histories.history import History, Version
from natkey_dagster.histories.spelling import has_letters
from natkey_dagster.tables.table import Markup

Keys = Mapping[int, Sequence[int]]
"""The positions of the key's columns, for those of a history's schemas that have a key."""

SAMPLE = 200
"""About this many rows tell what is usual in a column, however long the table is."""
MIN_DISTINCT = 0.7
"""The share of rows that a column must tell apart to stand in for a key."""
MAX_STAND_INS = 6
"""Only the first columns are tried for that."""


@dataclass
class State:
    version: Version
    rows: list[list[str]]
    columns: tuple[int, ...]
    names: list[str]
    key: tuple[int, ...]
    """Column ids."""
    key_of: Callable[[list[str]], tuple[str, ...] | None]
    """A row's cells in the key, if there is one."""

    def cells_in(self, columns: Sequence[int]) -> Callable[[list[str]], tuple[str, ...]]:
        """A function from a row to its cells in these columns."""
        return _cells_at([self.columns.index(column) for column in columns])

    def sample(self, column: int) -> list[str]:
        rows = self.rows[:: len(self.rows) // SAMPLE + 1]
        return list(map(itemgetter(self.columns.index(column)), rows))

    def is_counter(self, column: int) -> bool:
        """Whether it holds only numbers small enough to count the rows."""
        counter = re.compile(rf"\W*+\d{{0,{len(str(max(999, len(self.rows))))}}}\W*")
        return all(map(counter.fullmatch, self.sample(column)))

    @cached_property
    def markup(self) -> Sequence[Sequence[Markup | None]]:
        """Shaped like `rows`."""
        table = self.version.table
        if table.markup is None:
            return [[None] * len(self.columns)] * len(self.rows)
        if totals := set(table.total_rows):
            return [row for index, row in enumerate(table.markup) if index not in totals]
        return table.markup

    def naming_columns(self, among: Sequence[int]) -> tuple[int, ...]:
        """The columns that say which entity a row is.

        That is the key, unless it only counts the rows. Otherwise the first column of distinct
        words stands in for it, or failing that of distinct figures.
        """
        key = self.key if set(self.key).issubset(among) else ()
        if not all(map(self.is_counter, key)):
            return key
        for column in among[:MAX_STAND_INS] if len(self.rows) > 1 else ():
            cells = self.sample(column)
            if len(set(filter(has_letters, cells))) >= MIN_DISTINCT * len(cells):
                return (column,)
            if not key and len(set(cells) - {""}) >= MIN_DISTINCT * len(cells):
                key = (column,)
                if not self.is_counter(column):
                    break
        return key


def states_of(history: History, keys: Keys) -> Iterator[State]:
    """A schema without a key goes on with the key before it, while those columns remain."""
    key: tuple[int, ...] = ()
    schema = None
    for version in history.versions:
        table, columns = version.table, version.column_ids
        if version.schema != schema:
            schema, names = version.schema, table.column_names
            if schema in keys:
                key = tuple([columns[position] for position in keys[schema]])
            usable = key if set(key).issubset(columns) else ()
            key_of = _cells_at(list(map(columns.index, usable))) if usable else _no_key
        yield State(version, table.entity_rows, columns, names, usable, key_of)


def _cells_at(positions: list[int]) -> Callable[[list[str]], tuple[str, ...]]:
    if len(positions) > 1:
        return itemgetter(*positions)
    return lambda row: (row[positions[0]],) if positions else ()


def _no_key(row: list[str]) -> None:
    return None
