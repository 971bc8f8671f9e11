"""Columns followed through the versions of one table."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from natkey_dagster.histories.assignment import best_pairs, within_reach
from natkey_dagster.tables.table import Table

MIN_LIKENESS = 0.3
REMOVED_COLUMNS_REMEMBERED = 100


class Sighting(NamedTuple):
    """Where a column was last seen."""

    table: Table
    position: int
    name: str

    def values(self) -> set[str]:
        return {row[self.position] for row in self.table.rows} - {""}


class ColumnMatcher:
    """Gives a column the same id in every version, also after it was away for a while."""

    def __init__(self) -> None:
        self._seen: dict[int, Sighting] = {}
        self._previous: tuple[int, ...] = ()
        self._ids_by_content: dict[int, tuple[int, ...]] = {}
        self._next_id = 0

    def identify(self, content_id: int, table: Table, names: Sequence[str]) -> tuple[int, ...]:
        """The column ids of the table's next version."""
        columns = [Sighting(table, position, name) for position, name in enumerate(names)]
        if content_id not in self._ids_by_content:
            self._ids_by_content[content_id] = self._match(columns)
        self._previous = self._ids_by_content[content_id]
        for column_id, column in zip(self._previous, columns, strict=True):
            self._seen.pop(column_id, None)
            self._seen[column_id] = column
        while len(self._seen) > len(columns) + REMOVED_COLUMNS_REMEMBERED:
            del self._seen[next(iter(self._seen))]
        return self._previous

    def _match(self, columns: list[Sighting]) -> tuple[int, ...]:
        if not self._seen:
            self._next_id = len(columns)
            return tuple(range(len(columns)))
        if self._stayed_in_place(columns):
            return self._previous
        ids: dict[int, int] = {}
        for pair_up in (_by_equal_header, _by_likeness):
            taken = set(ids.values())
            old = {key: column for key, column in self._seen.items() if key not in taken}
            new = [column for column in columns if column.position not in ids]
            if old and new:
                ids.update((position, column_id) for column_id, position in pair_up(old, new))
        for position in range(len(columns)):
            if position not in ids:
                ids[position] = self._rewritten_or_new(position, len(columns), ids)
        return tuple(ids[position] for position in range(len(columns)))

    def _stayed_in_place(self, columns: list[Sighting]) -> bool:
        """Whether the headers are as before, and they or an unchanged row vouch for the order."""
        before = [self._seen[column_id] for column_id in self._previous]
        names = [column.name for column in columns]
        if not names or names != [column.name for column in before]:
            return False
        old, new = before[0].table.rows, columns[0].table.rows
        return len(set(names)) == len(names) or old[:1] == new[:1] or old[-1:] == new[-1:]

    def _rewritten_or_new(self, position: int, width: int, ids: dict[int, int]) -> int:
        if width == len(self._previous) and self._previous[position] not in ids.values():
            return self._previous[position]
        self._next_id += 1
        return self._next_id - 1


def _by_equal_header(old: dict[int, Sighting], new: list[Sighting]) -> list[tuple[int, int]]:
    old_names = Counter(column.name for column in old.values())
    new_names = Counter(column.name for column in new)
    id_by_name = {column.name: column_id for column_id, column in old.items()}
    return [
        (id_by_name[column.name], column.position)
        for column in new
        if column.name and old_names[column.name] == new_names[column.name] == 1
    ]


def _by_likeness(old: dict[int, Sighting], new: list[Sighting]) -> list[tuple[int, int]]:
    """Pair columns by shared values and similar headers. Ties go to recent and nearby ones."""
    new_values = [column.values() for column in new]
    scores = {}
    for recency, (column_id, before) in enumerate(old.items()):
        values = before.values()
        for index in within_reach(recency, len(old), len(new)):
            after, others = new[index], new_values[index]
            content = len(values & others) / max(len(values), len(others), 1)
            header = fuzz.ratio(before.name, after.name, score_cutoff=60) if after.name else 0
            if (likeness := content + header / 200) >= MIN_LIKENESS:
                nearness = 0.01 / (1 + abs(before.position - after.position))
                scores[column_id, after.position] = likeness + nearness + 1e-6 * recency
    return best_pairs(scores)
