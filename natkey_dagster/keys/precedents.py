"""A user's labels as precedents: a table with the same headers gets the same key, untrained."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from natkey_dagster.keys.candidates import Columns, padded
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.measures.context import CELL_BREAK, column_names
from natkey_dagster.keys.prediction import Key, Kind
from natkey_dagster.keys.ragged import ABSENT
from natkey_dagster.keys.search import is_nearly_unique
from natkey_dagster.tables.table import Table

DISTANCE = "levenshtein_low"
HEADER_PRECISION = 0.9

Heading = tuple[str, int]
"""A column's header in lower case, and how many columns to its left have the same."""
Ruling = tuple[tuple[Kind, frozenset[Heading]], ...]
"""A label's keys, global ones first, by the headings of their columns. Empty for no key."""


@dataclass(frozen=True)
class Likeness:
    threshold: float = 0.0
    """Headers that are closer than this by DISTANCE count as the same."""
    precision: float = HEADER_PRECISION
    """How often labelled tables with such headers share a key."""


@dataclass(frozen=True)
class Precedents:
    likeness: Likeness
    headers: list[list[str]]
    global_keys: list[list[list[int]]]
    local_keys: list[list[list[int]]]

    def adding(self, tables: Iterable[Table]) -> "Precedents":
        """With these labelled tables too. One without a header sets no precedent."""
        labelled = (each for each in tables if (each.global_keys, each.local_keys) != (None, None))
        headed = [table for table in labelled if any(column_names(table))]
        return replace(
            self,
            headers=self.headers + [list(column_names(table)) for table in headed],
            global_keys=self.global_keys + [table.global_keys or [] for table in headed],
            local_keys=self.local_keys + [table.local_keys or [] for table in headed],
        )

    def keys_of(self, described: Described) -> dict[int, list[Key]]:
        """For each table with a precedent, the labelled keys that are nearly unique in it, or an
        empty list if such tables have no key. Of several rulings, the commonest that fits wins."""
        proposals = list(self._proposals(described)) if self.headers else []
        sets = [(table, columns) for table, keys in proposals for _, columns in keys]
        fitting = set(_nearly_unique(described, sets)) if sets else set()
        answers: dict[int, list[Key]] = {}
        for table, keys in proposals:
            fit = [
                Key(cols, self.likeness.precision, kind)
                for kind, cols in keys
                if (table, cols) in fitting
            ]
            if fit or not keys:
                answers.setdefault(table, fit)
        return answers

    def _proposals(self, described: Described) -> Iterator[tuple[int, list[tuple[Kind, Columns]]]]:
        spans = zip(described.columns.starts.tolist(), described.columns.ends.tolist(), strict=True)
        headers = [tuple(described.names[start:end]) for start, end in spans]
        distinct = [header for header in dict.fromkeys(headers) if any(header)]
        unknown = [each for each in distinct if frozenset(_headings(each)) not in self._rulings]
        nearest = dict(self._nearest(unknown))
        for table, header in enumerate(headers):
            headings = _headings(nearest.get(header, header))
            for ruling in self._rulings.get(frozenset(headings), ()):
                keys = [(kind, sorted(map(headings.index, key))) for kind, key in ruling]
                yield table, [(kind, tuple(columns)) for kind, columns in keys]

    def _nearest(
        self, headers: list[tuple[str, ...]]
    ) -> Iterator[tuple[tuple[str, ...], Sequence[str]]]:
        """Each header that is close to a labelled one of its width, with the closest."""
        from natkey_dagster.keys.learning.header_distances import DISTANCES, UNITS, Headers

        index = DISTANCES.index(DISTANCE)
        if headers and self.likeness.threshold > UNITS[index]:
            ours, theirs = (
                Headers(list(map(CELL_BREAK.join, each))) for each in (headers, self.headers)
            )
            distances = ours.distances_to(theirs)[index] * UNITS[index]
            distances[ours.cells[:, None] != theirs.cells] = np.inf
            for at in np.flatnonzero(distances.min(axis=1) < self.likeness.threshold).tolist():
                if len(closest := self.headers[distances[at].argmin()]) == len(headers[at]):
                    yield headers[at], closest

    @cached_property
    def _rulings(self) -> dict[frozenset[Heading], list[Ruling]]:
        """For each set of headings, the commonest first, and of equally common ones the latest."""
        votes: defaultdict[frozenset[Heading], Counter[Ruling]] = defaultdict(Counter)
        labels = list(zip(self.headers, self.global_keys, self.local_keys, strict=True))
        for header, global_keys, local_keys in reversed(labels):
            headings = _headings(header)
            kinds: dict[Kind, list[list[int]]] = {"global": global_keys, "local": local_keys}
            keys = (
                (kind, frozenset(headings[column] for column in key))
                for kind, of_kind in kinds.items()
                for key in of_kind
                if max(key) < len(headings)
            )
            votes[frozenset(headings)][tuple(keys)] += 1
        return {
            header: [each for each, _ in count.most_common()] for header, count in votes.items()
        }


def _headings(header: Sequence[str]) -> list[Heading]:
    seen: Counter[str] = Counter()
    headings = []
    for name in map(str.casefold, header):
        headings.append((name, seen[name]))
        seen[name] += 1
    return headings


def _nearly_unique(
    described: Described, sets: list[tuple[int, Columns]]
) -> Iterator[tuple[int, Columns]]:
    tables, positions = np.array([table for table, _ in sets]), padded([each for _, each in sets])
    members = np.where(
        positions == ABSENT, ABSENT, positions + described.columns.starts[tables, None]
    )
    fits = is_nearly_unique(described.codes.count_distinct(members), described.rows[tables])
    return (each for each, does in zip(sets, fits, strict=True) if does)
