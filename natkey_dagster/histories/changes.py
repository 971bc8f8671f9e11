"""A table's history as a log of what happened to its rows, and the rows rebuilt from that log.

Rows are told apart by their key and columns by their ids, so the order of either is not logged.
Totals are no entities and stay out of the log.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from natkey_dagster.histories.history import History

REVERT_RADIUS = 15
"""How many edits a revert may reach back."""

Cells = list[str]
Pair = tuple[int, int]
Rows = dict[int, dict[int, str]]
"""The cells of each entity, by column id."""


class Change(NamedTuple):
    """One entry of the log. `cells` and `column_ids` belong to rows that came or went."""

    kind: str
    """row_added, row_removed, cell_changed, column_added, column_removed or column_renamed."""
    schema: int
    entity: int | None = None
    """The number that a row keeps through the history, also while it is away."""
    key_value: Sequence[str] | None = None
    column_id: int | None = None
    column_name: str | None = None
    old_value: str | None = None
    new_value: str | None = None
    cells: Sequence[str] | None = None
    column_ids: Sequence[int] | None = None


class Edit(NamedTuple):
    """The changes that one revision made to one table."""

    revision_id: int
    timestamp: int
    changes: list[Change]
    reverted_by: int | None = None
    is_revert: bool = False


class _State(NamedTuple):
    """What the log knows of a version. A table that is away has no rows and no columns."""

    rows: list[Cells]
    columns: tuple[int, ...] = ()
    names: Sequence[str] = ()
    schema: int = -1
    key: tuple[int, ...] = ()
    """Column ids."""

    def cells_in(self, columns: Sequence[int]) -> Callable[[int], tuple[str, ...]]:
        """A function from a row's position to its cells in these columns."""
        rows, positions = self.rows, [self.columns.index(column) for column in columns]
        return lambda row: tuple([rows[row][position] for position in positions])


def edits_of(history: History, keys: Mapping[int, Sequence[int]]) -> list[Edit]:
    """The log of a history, given the key columns of those of its schemas that have a key."""
    if not keys:
        return []
    entities, log, before = _Entities(), _Log(), _State([])
    for revision_id, timestamp, after in _states(history, keys):
        if changes := [*_column_changes(before, after), *entities.follow(before, after)]:
            log.add(Edit(revision_id, timestamp, changes), before, after)
        before = after
    return log.edits


def replay(changes: Iterable[Change], rows: Rows | None = None) -> Rows:
    """Apply changes to `rows`, in place, or to the nothing with which a history starts."""
    rows = {} if rows is None else rows
    for change in changes:
        match change:
            case Change("row_added", entity=int(entity)):
                rows[entity] = dict(zip(change.column_ids or (), change.cells or (), strict=True))
            case Change("row_removed", entity=int(entity)):
                del rows[entity]
            case Change("cell_changed", entity=int(entity), column_id=int(id_), new_value=str(new)):
                rows[entity][id_] = new
            case Change("column_added", column_id=int(id_)):
                for cells in rows.values():
                    cells[id_] = ""
            case Change("column_removed", column_id=int(id_)):
                for cells in rows.values():
                    del cells[id_]
    return rows


def _states(
    history: History, keys: Mapping[int, Sequence[int]]
) -> Iterator[tuple[int, int, _State]]:
    """Revision, time and state of each version and removal.

    A schema without a key goes on with the key before it, or failing that with whole rows.
    """
    key: tuple[int, ...] = ()
    names: dict[int, list[str]] = {}
    successors = [version.revision_id for version in history.versions[1:]]
    for version, successor in zip(history.versions, [*successors, None], strict=True):
        table, columns, schema = version.table, version.column_ids, version.schema
        if schema in keys:
            key = tuple([columns[position] for position in keys[schema]])
        if schema not in names:
            names[schema] = table.column_names
        usable = key if set(key).issubset(columns) else ()
        state = _State(table.entity_rows, columns, names[schema], schema, usable)
        yield version.revision_id, version.valid_from, state
        if version.end_revision_id not in (None, successor):
            yield version.end_revision_id or 0, version.valid_to or 0, _State([])


def _column_changes(before: _State, after: _State) -> Iterator[Change]:
    if before.schema == after.schema or not before.columns or not after.columns:
        return
    old = dict(zip(before.columns, before.names, strict=True))
    new = dict(zip(after.columns, after.names, strict=True))
    for column, name in old.items():
        if column not in new:
            yield Change("column_removed", before.schema, column_id=column, column_name=name)
    for column, name in new.items():
        change = Change("column_added", after.schema, column_id=column, column_name=name)
        if column not in old:
            yield change
        elif old[column] != name:
            yield change._replace(kind="column_renamed", old_value=old[column], new_value=name)


class _Entities:
    """Numbers the rows of one state after another."""

    def __init__(self) -> None:
        self._numbers: list[int] = []
        self._away: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self._unused = count()

    def follow(self, before: _State, after: _State) -> Iterator[Change]:
        old_numbers = self._numbers
        head, tail = _unchanged_ends(before, after)
        old, new = range(head, len(before.rows) - tail), range(head, len(after.rows) - tail)
        self._numbers = numbers = [*old_numbers[:head], *new, *old_numbers[old.stop :]]
        if not old and not new:
            return
        pairs, removed, added = _pair_rows(before, after, old, new)
        old_key = before.cells_in(before.key or before.columns)
        new_key = after.cells_in(after.key or after.columns)
        for row in removed:
            self._away[old_key(row)].append(old_numbers[row])
            yield _whole_row("row_removed", before, row, old_numbers[row], old_key(row))
        for row in added:
            away = self._away.get(key := new_key(row))
            numbers[row] = away.pop(0) if away else next(self._unused)
            yield _whole_row("row_added", after, row, numbers[row], key)
        for old_row, row in pairs:
            numbers[row] = old_numbers[old_row]
            if before.columns != after.columns or before.rows[old_row] != after.rows[row]:
                key_value = new_key(row) if after.key else None
                for cell in _changed_cells(before, after, old_row, row):
                    yield Change("cell_changed", after.schema, numbers[row], key_value, *cell)


def _unchanged_ends(before: _State, after: _State) -> Pair:
    """How many rows at the top and at the bottom are as they were. Most edits touch few rows."""
    if before.columns != after.columns:
        return 0, 0
    old, new = before.rows, after.rows
    if old == new:
        return len(old), 0
    head, tail, shorter = 0, 0, min(len(old), len(new))
    while head < shorter and old[head] == new[head]:
        head += 1
    while head + tail < shorter and old[~tail] == new[~tail]:
        tail += 1
    return head, tail


def _pair_rows(
    before: _State, after: _State, old: Sequence[int], new: Sequence[int]
) -> tuple[list[Pair], Sequence[int], Sequence[int]]:
    """The old and new position of the rows that stayed; the rows removed; the rows added.

    Equal rows pair first, so that rows which share a key value are not mixed up.
    """
    shared = [column for column in after.columns if column in before.columns]
    pairs: list[Pair] = []
    for columns in (shared, after.key, before.key if before.key != after.key else ()):
        if not (old and new and columns and set(columns).issubset(shared)):
            continue
        old_cells, new_cells = before.cells_in(columns), after.cells_in(columns)
        waiting: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
        for row in old:
            waiting[old_cells(row)].append(row)
        unpaired = []
        for row in new:
            if equal := waiting.get(new_cells(row)):
                pairs.append((equal.popleft(), row))
            else:
                unpaired.append(row)
        old, new = sorted(row for rows in waiting.values() for row in rows), unpaired
    return sorted(pairs, key=lambda pair: pair[1]), old, new


def _whole_row(kind: str, state: _State, row: int, entity: int, key: tuple[str, ...]) -> Change:
    key_value = key if state.key else None
    return Change(
        kind, state.schema, entity, key_value, cells=state.rows[row], column_ids=state.columns
    )


def _changed_cells(
    before: _State, after: _State, old_row: int, row: int
) -> Iterator[tuple[int, str, str | None, str]]:
    """Column id, name, old and new text. The old text is None in a column that is new."""
    old = dict(zip(before.columns, before.rows[old_row], strict=True))
    for column, name, text in zip(after.columns, after.names, after.rows[row], strict=True):
        if old.get(column, "") != text:
            yield column, name, old.get(column), text


class _Log:
    """Collects edits, and marks those that undo others."""

    def __init__(self) -> None:
        self.edits: list[Edit] = []
        self._standing: list[tuple[int, _State]] = []
        """The edits that are neither reverted nor reverts, each with the state before it."""

    def add(self, edit: Edit, before: _State, after: _State) -> None:
        if undone := self._undone_by(edit, after):
            for index, _ in self._standing[undone]:
                self.edits[index] = self.edits[index]._replace(reverted_by=edit.revision_id)
            del self._standing[undone]
            edit = edit._replace(is_revert=True)
        elif self.edits:  # Removing a table is no revert of its creation.
            self._standing.append((len(self.edits), before))
        self.edits.append(edit)

    def _undone_by(self, edit: Edit, after: _State) -> slice | None:
        """All edits since the state that is back, or the one whose changes are all taken back."""
        for depth in reversed(range(len(self._standing))[-REVERT_RADIUS:]):
            index, before = self._standing[depth]
            if before.schema == after.schema and before.rows == after.rows:
                return slice(depth, None)
            if _are_opposite(self.edits[index].changes, edit.changes):
                return slice(depth, depth + 1)
        return None


def _are_opposite(first: list[Change], second: list[Change]) -> bool:
    if len(first) != len(second):
        return False
    steps = set(map(_step, first))
    return all((what, new, old) in steps for what, old, new in map(_step, second))


def _step(change: Change) -> tuple[object, object, object]:
    """What changed, from what and to what. None stands for not being there."""
    what = (change.entity, change.column_id)
    if change.kind in ("cell_changed", "column_renamed"):
        return what, change.old_value, change.new_value
    content = tuple(change.cells or ())
    return (what, None, content) if change.kind.endswith("added") else (what, content, None)
