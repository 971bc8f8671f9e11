"""Rows followed through the versions of one table.

A decision uses only earlier versions, so with the same keys more revisions change no entity.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from natkey_dagster.histories.history import History
from natkey_dagster.histories.row_pairs import Pairing
from natkey_dagster.histories.spelling import words_of
from natkey_dagster.histories.states import Keys, State, states_of


class Step(NamedTuple):
    """How the rows of a version came from those of the version before."""

    state: State
    entities: list[int]
    """For each of the state's rows, a number that it keeps, also while it is away."""
    pairs: dict[int, int]
    """For each row that may have changed, its position before."""
    removed: Sequence[int]
    added: Sequence[int]

    @property
    def entities_with_totals(self) -> Sequence[int | None]:
        if not (totals := self.state.version.table.total_rows):
            return self.entities
        entities: list[int | None] = list(self.entities)
        for row in sorted(totals):
            entities.insert(row, None)
        return entities


def entities_of(history: History, keys: Keys) -> list[list[int | None]]:
    """For each version, the entity of each of its table's rows. A total is none."""
    return [list(step.entities_with_totals) for step in follow_rows(history, keys)]


def follow_rows(history: History, keys: Keys) -> Iterator[Step]:
    states = states_of(history, keys)
    first = next(states)
    rows = range(len(first.rows))
    step = Step(first, list(rows), {}, (), rows)
    yield step
    numbering = _Numbering(step)
    for state in states:
        yield (step := numbering.next(step, state))


class _Numbering:
    def __init__(self, first: Step) -> None:
        self._unused = count(len(first.entities))
        self._by_content = {first.state.version.content_id: (first.state.rows, first.entities)}
        self._away: dict[tuple[str, ...], list[int]] = {}
        """The entities that were removed, by name."""

    def next(self, last: Step, after: State) -> Step:
        before, content_id = last.state, after.version.content_id
        pairing = Pairing(before, after)
        rows, entities = self._by_content.get(content_id, (None, []))
        if rows == after.rows:
            pairing.pair_entities(last.entities, entities)
        else:
            pairing.pair()
            entities = self._numbered(last.entities, pairing, after)
        for row, name in zip(pairing.removed, _names(before, pairing.removed), strict=True):
            self._away.setdefault(name, []).append(last.entities[row])
        self._by_content[content_id] = after.rows, entities
        return Step(after, entities, pairing.pairs, pairing.removed, pairing.added)

    def _numbered(self, old: list[int], pairing: Pairing, after: State) -> list[int]:
        entities = pairing.carried_over(old)
        names = _names(after, pairing.added) if self._away else [()] * len(pairing.added)
        present: set[int] = set()
        for row, name in zip(pairing.added, names, strict=True):
            if away := self._away.get(name):
                present = present or set(old)
                while away and away[-1] in present:
                    away.pop()
            entities[row] = away.pop() if away else next(self._unused)
            if present:
                present.add(entities[row])
        return entities


def _names(state: State, rows: Sequence[int]) -> Iterable[tuple[str, ...]]:
    """What a row is known by when it comes back."""
    if not rows:
        return ()
    name_of = state.cells_in(state.naming_columns(state.columns))
    cells = [state.rows[row] for row in rows]
    return [words_of(" ".join(name_of(row))) or tuple(row) for row in cells]
