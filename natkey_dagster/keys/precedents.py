"""A user's labels as precedents: a table with the same headers gets the same key, untrained."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from xxhash import xxh3_64_intdigest

from natkey_dagster.keys.candidates import Candidates, Columns
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.measures.context import column_names
from natkey_dagster.keys.prediction import Key, Kind
from natkey_dagster.keys.search import is_nearly_unique
from natkey_dagster.tables.table import Table

DISTANCE = "equality"
"""Of the paper's header distances, the one that counts the headers that differ."""
HEADER_PRECISION = 0.9

Header = tuple[int, ...]
"""A hash for each column, so that a model holds no text of a user's tables."""
Ruling = tuple[tuple[Kind, frozenset[int]], ...]
"""A label's keys, global ones first, by the hashes of their columns. Empty for no key."""


@dataclass(frozen=True)
class Likeness:
    threshold: float = 1.0
    """Headers that are closer than this by DISTANCE count as the same."""
    precision: float = HEADER_PRECISION
    """What that was calibrated to. It is also the probability of a key that a label carries."""


@dataclass(frozen=True)
class Precedents:
    likeness: Likeness
    headers: list[list[int]]
    global_keys: list[list[list[int]]]
    local_keys: list[list[list[int]]]

    def adding(self, tables: Iterable[Table]) -> "Precedents":
        """With these labelled tables too. One without a header sets no precedent."""
        labelled = (each for each in tables if (each.global_keys, each.local_keys) != (None, None))
        headed = [table for table in labelled if any(column_names(table))]
        return replace(
            self,
            headers=self.headers + [list(_hashed(column_names(table))) for table in headed],
            global_keys=self.global_keys + [table.global_keys or [] for table in headed],
            local_keys=self.local_keys + [table.local_keys or [] for table in headed],
        )

    def keys_of(self, described: Described) -> dict[int, list[Key]]:
        """For each table with a precedent, the labelled keys that are nearly unique in it, or an
        empty list if such tables have no key. Of several rulings, the commonest that fits wins."""
        proposals = list(self._proposals(described)) if self.headers else []
        fitting = _nearly_unique(described, proposals)
        answers: dict[int, list[Key]] = {}
        for table, keys in proposals:
            fit = [key for key in keys if (table, key.columns) in fitting]
            if fit or not keys:
                answers.setdefault(table, fit)
        return answers

    def _proposals(self, described: Described) -> Iterator[tuple[int, list[Key]]]:
        columns, probability = described.columns, self.likeness.precision
        for table, (start, end) in enumerate(zip(columns.starts, columns.ends, strict=True)):
            if not any(names := tuple(described.names[start:end])):
                continue
            header = self._labelled_like(_hashed(names))
            for ruling in self._rulings.get(frozenset(header), ()):
                keys = [(tuple(sorted(map(header.index, key))), kind) for kind, key in ruling]
                yield table, [Key(key, probability, kind) for key, kind in keys]

    def _labelled_like(self, header: Header) -> Header:
        """The closest labelled header of this width, if it is close enough; else this one."""
        known = self._by_width.get(len(header)) if self.likeness.threshold > 1 else None
        if known is None or frozenset(header) in self._rulings:
            return header
        distances = (known != header).sum(axis=1)
        is_close = distances.min() < min(self.likeness.threshold, len(header) / 2)
        return tuple(known[distances.argmin()].tolist()) if is_close else header

    @cached_property
    def _by_width(self) -> dict[int, np.ndarray]:
        widths = set(map(len, self.headers))
        return {w: np.array([each for each in self.headers if len(each) == w]) for w in widths}

    @cached_property
    def _rulings(self) -> dict[frozenset[int], list[Ruling]]:
        """For each set of columns, the commonest first, and of equally common ones the latest."""
        votes: defaultdict[frozenset[int], Counter[Ruling]] = defaultdict(Counter)
        labels = list(zip(self.headers, self.global_keys, self.local_keys, strict=True))
        for header, global_keys, local_keys in reversed(labels):
            kinds: dict[Kind, list[list[int]]] = {"global": global_keys, "local": local_keys}
            ruling = tuple(
                (kind, frozenset(header[column] for column in key))
                for kind, keys in kinds.items()
                for key in keys
            )
            votes[frozenset(header)][ruling] += 1
        return {header: [each for each, _ in of.most_common()] for header, of in votes.items()}


@lru_cache(maxsize=1 << 12)
def _hashed(names: tuple[str, ...]) -> Header:
    """Case is ignored, and columns with one name are told apart by their order."""
    seen: Counter[str] = Counter()
    hashes = []
    for name in map(str.casefold, names):
        hashes.append(xxh3_64_intdigest(name.encode(errors="replace"), seen[name]) >> 1)
        seen[name] += 1
    return tuple(hashes)


def _nearly_unique(
    described: Described, proposals: Sequence[tuple[int, list[Key]]]
) -> set[tuple[int, Columns]]:
    proposed = [(table, key.columns) for table, keys in proposals for key in keys]
    if not proposed:
        return set()
    sets = Candidates.at(described, *zip(*proposed, strict=True))
    fits = is_nearly_unique(sets.distinct, sets.rows)
    return {each for each, does in zip(proposed, fits, strict=True) if does}
