"""A table's history as a log of what happened to its rows.

Rows are told apart by their entity and columns by their ids, so the order of either is not logged.
Totals are no entities and stay out of the log.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress
from operator import ne

from natkey_dagster.histories.edits import REREAD, Change, Edit, Rows, replay
from natkey_dagster.histories.history import History
from natkey_dagster.histories.rereading import across_readers
from natkey_dagster.histories.reverts import Transition, mark_reverts
from natkey_dagster.histories.rows import Step, follow_rows
from natkey_dagster.histories.states import Keys, State

__all__ = ["Change", "Edit", "Rows", "edits_from", "edits_of", "has_log", "replay"]

_NO_CELL = (None, None, None, None)


def has_log(history: History) -> bool:
    """Whether it ever was a data table, so that no later revision can take its log away."""
    return any(version.table.kind == "data" for version in history.versions)


def edits_of(history: History, keys: Keys) -> list[Edit]:
    """The log of a history, given the key columns of those of its schemas that have a key."""
    edits = edits_from(follow_rows(history, keys))
    for edit in edits:
        edit.changes = [change for change in edit.changes if change.kind != REREAD]
    return [edit for edit in edits if edit.changes]


def edits_from(steps: Iterable[Step]) -> list[Edit]:
    """With the rows that were only reread, which a replay needs."""
    transitions = [each for each in _transitions(steps) if each.edit.changes]
    mark_reverts(transitions)
    return [each.edit for each in transitions]


def _transitions(steps: Iterable[Step]) -> Iterator[Transition]:
    """Each version's coming, and its going unless the next one takes its place."""
    last: Step | None = None
    before, checksum = None, 0
    for step in steps:
        version = step.state.version
        if last:
            checksum += _checksum(step, [*step.pairs, *step.added])
            checksum -= _checksum(last, [*step.pairs.values(), *step.removed])
            if last.state.version.end_revision_id != version.revision_id:
                yield _removal(last, before)
                last = before = None
        if not last:
            changes = _whole_rows("row_added", step, range(len(step.entities)))
        elif last.state.version.reader != version.reader:
            changes, before = across_readers(_changes(last, step), last, step), object()
        else:
            changes = _changes(last, step)
        after = version.schema, checksum
        edit = Edit(version.revision_id, version.valid_from, version.comment, changes)
        yield Transition(edit, before, after, version.restores)
        last, before = step, after
    if last and last.state.version.end_revision_id is not None:
        yield _removal(last, before)


def _checksum(step: Step, rows: Iterable[int]) -> int:
    """A sum, so that it follows an edit at the cost of the rows that changed."""
    return sum([hash((step.entities[row], *step.state.rows[row])) for row in rows])


def _removal(last: Step, before: object) -> Transition:
    version = last.state.version
    changes = _whole_rows("row_removed", last, range(len(last.entities)))
    edit = Edit(version.end_revision_id or 0, version.valid_to or 0, version.end_comment, changes)
    return Transition(edit, before, None, version.end_restores)


def _changes(last: Step, step: Step) -> list[Change]:
    return [
        *_column_changes(last.state, step.state),
        *_whole_rows("row_removed", last, step.removed),
        *_whole_rows("row_added", step, step.added),
        *_cell_changes(last.state, step),
    ]


def _column_changes(before: State, after: State) -> Iterator[Change]:
    old_schema, schema = before.version.schema, after.version.schema
    if old_schema == schema:
        return
    old = dict(zip(before.columns, before.names, strict=True))
    new = dict(zip(after.columns, after.names, strict=True))
    for column, name in old.items():
        if column not in new:
            yield Change("column_removed", old_schema, column_id=column, column_name=name)
    for column, name in new.items():
        change = Change("column_added", schema, column_id=column, column_name=name)
        if column not in old:
            yield change
        elif old[column] != name:
            yield change._replace(kind="column_renamed", old_value=old[column], new_value=name)


def _whole_rows(kind: str, step: Step, rows: Sequence[int]) -> list[Change]:
    if not rows:
        return []
    state, entities = step.state, step.entities
    schema, cells, key_of = state.version.schema, state.rows, state.key_of
    return [
        Change(
            kind, schema, entities[row], key_of(cells[row]), *_NO_CELL, cells[row], state.columns
        )
        for row in rows
    ]


def _cell_changes(before: State, step: Step) -> Iterator[Change]:
    """The old text is None in a column that is new."""
    after, schema = step.state, step.state.version.schema
    position = {column: at for at, column in enumerate(before.columns)}
    old_positions = [position.get(column) for column in after.columns]
    is_reshaped, positions = before.columns != after.columns, range(len(after.columns))
    for row, old_row in sorted(step.pairs.items()):
        old: Sequence[str | None] = before.rows[old_row]
        new = after.rows[row]
        if is_reshaped:
            old = [None if at is None else old[at] for at in old_positions]
        for at in compress(positions, map(ne, old, new)):
            if old[at] or new[at]:
                cell = after.columns[at], after.names[at], old[at], new[at]
                key = _shared(after.key_of(new))
                yield Change("cell_changed", schema, step.entities[row], key, *cell)


@lru_cache(maxsize=1 << 14)
def _shared(key: tuple[str, ...] | None) -> tuple[str, ...] | None:
    """One object for equal keys. A list that is often renumbered changes a million cells."""
    return key
