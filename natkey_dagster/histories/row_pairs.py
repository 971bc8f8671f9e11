"""Which rows of one version are which rows of the next."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import chain, compress, count
from operator import ne

from natkey_dagster.histories.edited_rows import pair_edited
from natkey_dagster.histories.evidence import RowComparison
from natkey_dagster.histories.states import State

FEW_ROWS = 10
"""With more left over, renumbered namesakes are worth a pass of their own."""

Identity = Callable[[list[str]], tuple[str, ...]]


class Pairing:
    """Pairs the rows that are not where and as they were, on the surest grounds first."""

    def __init__(self, before: State, after: State) -> None:
        self._before, self._after = before, after
        self.pairs: dict[int, int] = {}
        """For a new row, the old one. The rows that are not listed stand as they were."""
        self.removed: Sequence[int] = range(len(before.rows))
        self.added: Sequence[int] = range(len(after.rows))

    def pair(self) -> None:
        before, after = self._before, self._after
        if before.columns == after.columns:
            self.removed, self.added = _disturbed(before.rows, after.rows)
        shared = [column for column in after.columns if column in before.columns]
        if not (shared and self._is_open):
            return
        self._pair_equal(before.cells_in(shared), after.cells_in(shared))
        if not self._is_open:
            return
        keyed = after if after.key and set(after.key).issubset(shared) else before
        naming = keyed.naming_columns(shared)
        for columns in dict.fromkeys([naming, after.key, before.key]):
            if self._is_open and columns and set(columns).issubset(shared):
                self._pair_unique(before.cells_in(columns), after.cells_in(columns))
        if self._is_open and naming and len(self.added) > FEW_ROWS:
            steady = [each for each in shared if each in naming or not before.is_counter(each)]
            self._pair_equal(before.cells_in(steady), after.cells_in(steady))
        if self._is_open:
            self._pair_equal(_texts, _texts)
        if self._is_open:
            rows = RowComparison(before, after, shared, naming, self.pairs)
            self._accept(pair_edited(rows, self.removed, self.added, self._in_place()))

    def pair_entities(self, old_entities: list[int], new_entities: list[int]) -> None:
        """Pair the rows of a version whose entities are known already."""
        old = list(zip(old_entities, self._before.rows, strict=True))
        new = list(zip(new_entities, self._after.rows, strict=True))
        if self._before.columns == self._after.columns:
            self.removed, self.added = _disturbed(old, new)
        rows = {old_entities[row]: row for row in self.removed}
        self._accept({row: rows[each] for row in self.added if (each := new_entities[row]) in rows})

    def carried_over(self, old_entities: list[int]) -> list[int]:
        """The entities of the new rows. Those of the added rows are yet to be set."""
        entities = old_entities.copy()
        if growth := len(self._after.rows) - len(self._before.rows):
            first = min(chain(self.pairs, self.added, self.pairs.values(), self.removed))
            entities[first : first + max(0, -growth)] = [-1] * growth
        for row, old_row in self.pairs.items():
            entities[row] = old_entities[old_row]
        return entities

    @property
    def _is_open(self) -> bool:
        return bool(self.removed and self.added)

    def _pair_equal(self, old_identity: Identity, new_identity: Identity) -> None:
        waiting: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
        old_rows, new_rows = self._before.rows, self._after.rows
        for row in self.removed:
            waiting[old_identity(old_rows[row])].append(row)
        self._accept(
            {
                row: equal.popleft()
                for row in self.added
                if (equal := waiting.get(new_identity(new_rows[row])))
            }
        )

    def _pair_unique(self, old_identity: Identity, new_identity: Identity) -> None:
        old = _unique(self._before, self.removed, old_identity)
        new = _unique(self._after, self.added, new_identity)
        self._accept({row: old[cells] for cells, row in new.items() if cells in old})

    def _accept(self, pairs: dict[int, int]) -> None:
        if pairs:
            self.pairs |= pairs
            taken = set(pairs.values())
            self.removed = [row for row in self.removed if row not in taken]
            self.added = [row for row in self.added if row not in pairs]

    def _in_place(self) -> dict[int, int]:
        """For an unpaired new row, the unpaired old one that followed the same row."""
        unpaired, added = set(self.removed), set(self.added)
        shift = len(self._before.rows) - len(self._after.rows)
        in_place: dict[int, int] = {}
        for row in self.added:
            above = self.pairs.get(row - 1, row - 1)
            if row - 1 in added:
                above = in_place.get(row - 1, row - 1 + shift)
            if above + 1 in unpaired:
                in_place[row] = above + 1
        return in_place


def _disturbed(old: Sequence[object], new: Sequence[object]) -> tuple[Sequence[int], Sequence[int]]:
    """Most edits touch few rows, and the rest need no closer look."""
    differing = compress(count(), map(ne, old, new))
    if len(old) == len(new):
        rows = list(differing)
        return rows, rows
    shorter = min(len(old), len(new))
    head = next(differing, shorter)
    tail = next(compress(count(), map(ne, reversed(old), reversed(new))), shorter)
    tail = min(tail, shorter - head)
    return range(head, len(old) - tail), range(head, len(new) - tail)


def _texts(row: list[str]) -> tuple[str, ...]:
    """What a row says, whichever columns it falls into."""
    return tuple(filter(None, row))


def _unique(state: State, rows: Sequence[int], identity: Identity) -> dict[tuple[str, ...], int]:
    found: dict[tuple[str, ...], int] = {}
    repeated = set()
    for row in rows:
        cells = identity(state.rows[row])
        if found.setdefault(cells, row) != row:
            repeated.add(cells)
    return {cells: row for cells, row in found.items() if cells not in repeated and any(cells)}
