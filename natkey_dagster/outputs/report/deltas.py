"""Each state of a history as what differs from the one before. history.js rebuilds them."""

from collections.abc import Iterable, Iterator, Sequence

from natkey_dagster.outputs.report.pieces import as_json
from natkey_dagster.outputs.report.states import Cell, RowId, State
from natkey_dagster.outputs.report.steps import Step
from natkey_dagster.pipeline.reading import Record

PIECE_CHARACTERS = 60_000
PIECE_STEPS = 200

_NO_STATE = State((), (), 0, {}, {})


def delta_of(step: Step, state: State, before: State = _NO_STATE) -> Record:
    """What stays as it was is left out."""
    about = {"comment": step.comment, "revertedBy": step.reverted_by, "isRemoval": step.is_removal}
    delta: Record = {name: value for name, value in about.items() if value}
    if step.edited is not None:
        delta["edited"] = step.edited
    if state.columns != before.columns:
        delta["columns"] = _runs(state.columns, before.columns)
    if state.order != before.order:
        delta["order"] = _runs(state.order, before.order)
    if state.depth != before.depth:
        delta["depth"] = state.depth
    if state.key != before.key:
        delta["key"] = state.key
    if cells := list(_changed_cells(state, before)):
        delta["cells"] = cells
    return delta


def in_pieces(states: Iterable[tuple[Step, State]]) -> Iterator[list[Record]]:
    """Runs of deltas. Each starts from nothing, so that it can be read without the others."""
    piece: list[Record] = []
    before, room = _NO_STATE, 0
    for step, state in states:
        if piece and (room < 0 or len(piece) == PIECE_STEPS):
            yield piece
            piece = []
        delta = delta_of(step, state, before if piece else _NO_STATE)
        size = len(as_json(delta))
        room = room - size if piece else max(PIECE_CHARACTERS, 2 * size)
        piece.append(delta)
        before = state
    yield piece


def _runs(ids: Sequence[RowId], old_ids: Sequence[RowId]) -> list[RowId | list[int]]:
    """New ids as they are, and [start, stop] for a slice of the old ones."""
    places = {each: at for at, each in enumerate(old_ids)}
    runs: list[RowId | list[int]] = []
    for each in ids:
        if (at := places.get(each)) is None:
            runs.append(each)
        elif runs and isinstance(last := runs[-1], list) and last[1] == at:
            last[1] += 1
        else:
            runs.append([at, at + 1])
    return runs


def _changed_cells(
    state: State, before: State
) -> Iterator[tuple[RowId, Sequence[Cell] | dict[int, Cell]]]:
    """All cells of a new row, and those of another that differ, by position."""
    for row_id, cells in state.rows.items():
        if (old_cells := before.rows.get(row_id)) is None:
            yield row_id, cells
        elif cells != old_cells or state.columns != before.columns:
            old = dict(zip(before.columns, old_cells, strict=True))
            placed = enumerate(zip(state.columns, cells, strict=True))
            if changed := {at: cell for at, (column, cell) in placed if old.get(column) != cell}:
                yield row_id, changed
