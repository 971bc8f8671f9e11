"""Columns followed through the versions of one table."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from itertools import chain
from operator import itemgetter

from rapidfuzz import fuzz

from natkey_dagster.histories.assignment import best_pairs, within_reach
from natkey_dagster.histories.spelling import has_letters, words_of
from natkey_dagster.tables.table import Table

MIN_LIKENESS = 0.3
REMOVED_COLUMNS_REMEMBERED = 100
VALUES_SPLIT = 100
"""Only this many of a column's values are split into words."""

Names = tuple[str, ...]


@dataclass
class Sighting:
    """A column in one version."""

    table: Table
    position: int
    name: str

    @cached_property
    def values(self) -> set[str]:
        return set(map(itemgetter(self.position), self.table.rows)) - {""}

    @cached_property
    def words(self) -> set[str]:
        return set(chain.from_iterable(map(words_of, nsmallest(VALUES_SPLIT, self.values))))

    @cached_property
    def holds_names(self) -> bool:
        return len(self.values) >= 3 and 2 * sum(map(has_letters, self.values)) > len(self.values)


def overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first), len(second), 1)


class ColumnMatcher:
    """Gives a column the same id in every version, also after it was away for a while."""

    def __init__(self) -> None:
        self._table = Table([])
        self._names: Names = ()
        self._ids: tuple[int, ...] = ()
        self._removed: dict[int, Sighting] = {}
        self._ids_by_content: dict[int, tuple[int, ...]] = {}
        self._next_id = 0

    def identify(self, content_id: int, table: Table, names: Names) -> tuple[int, ...]:
        """The column ids of the table's next version."""
        ids = self._ids_by_content.get(content_id)
        if ids is None:
            ids = self._ids_by_content[content_id] = self._match(table, names)
        if ids != self._ids and self._ids:
            gone = [each for each in self._seen().items() if each[0] not in ids]
            self._removed = dict(gone[-REMOVED_COLUMNS_REMEMBERED:])
        self._table, self._names, self._ids = table, names, ids
        return ids

    def _seen(self) -> dict[int, Sighting]:
        """By id, the most recent last."""
        present = _sightings(self._table, self._names)
        return self._removed | dict(zip(self._ids, present, strict=True))

    def _match(self, table: Table, names: Names) -> tuple[int, ...]:
        if not self._next_id:
            self._next_id = len(names)
            return tuple(range(len(names)))
        if self._stayed_in_place(table, names):
            return self._ids
        seen, columns = self._seen(), _sightings(table, names)
        ids: dict[int, int] = {}
        for pair_up in (_by_equal_header, _by_likeness):
            taken = set(ids.values())
            old = {key: column for key, column in seen.items() if key not in taken}
            new = [column for column in columns if column.position not in ids]
            if old and new:
                ids.update((position, column_id) for column_id, position in pair_up(old, new))
        taken = set(ids.values())
        for position in range(len(names)):
            if position in ids:
                continue
            if len(names) == len(self._ids) and self._ids[position] not in taken:
                ids[position] = self._ids[position]  # Rewritten in its place.
            else:
                ids[position], self._next_id = self._next_id, self._next_id + 1
        return tuple(ids[position] for position in range(len(names)))

    def _stayed_in_place(self, table: Table, names: Names) -> bool:
        """Whether the headers are as before, and they or an unchanged row vouch for the order."""
        if names != self._names:
            return False
        old, new = self._table.rows, table.rows
        return old[:1] == new[:1] or old[-1:] == new[-1:] or len(set(names)) == len(names)


def _sightings(table: Table, names: Names) -> list[Sighting]:
    return [Sighting(table, position, name) for position, name in enumerate(names)]


def _by_equal_header(old: dict[int, Sighting], new: list[Sighting]) -> list[tuple[int, int]]:
    old_names = Counter(column.name for column in old.values())
    new_names = Counter(column.name for column in new)
    id_by_name = {column.name: column_id for column_id, column in old.items()}
    return [
        (id_by_name[column.name], column.position)
        for at, column in enumerate(new)
        if column.name
        and old_names[column.name] == new_names[column.name] == 1
        and not _went_next_door(old[id_by_name[column.name]], new, at)
    ]


def _went_next_door(before: Sighting, new: list[Sighting], at: int) -> bool:
    """Whether a column's names left its header for another one nearby."""
    return (
        overlap(before.values, new[at].values) < 0.2
        and any(overlap(before.values, each.values) > 0.8 for each in new[max(0, at - 3) : at + 4])
        and before.holds_names
    )


def _by_likeness(old: dict[int, Sighting], new: list[Sighting]) -> list[tuple[int, int]]:
    """Pair columns by shared values and similar headers. Ties go to recent and nearby ones.

    A column that is split or merged keeps no whole value, so its words count too.
    """
    scores = {}
    for recency, (column_id, before) in enumerate(old.items()):
        for index in within_reach(recency, len(old), len(new)):
            after = new[index]
            content = overlap(before.values, after.values)
            if content < 0.8:
                content = max(content, 0.8 * overlap(before.words, after.words))
            header = fuzz.ratio(before.name, after.name, score_cutoff=60) if after.name else 0
            if (likeness := content + header / 200) >= MIN_LIKENESS:
                nearness = 0.01 / (1 + abs(before.position - after.position))
                scores[column_id, after.position] = likeness + nearness + 1e-6 * recency
    return best_pairs(scores)
