"""An edit told from what a new reader makes of a table that format 1 stored without its wikitext.

The readers differ on templates and on a table's layout. Such a difference is no editor's doing.
"""

from collections.abc import Sequence

from natkey_dagster.histories.edits import REREAD, Change
from natkey_dagster.histories.rows import Step


def across_readers(changes: Sequence[Change], last: Step, step: Step) -> list[Change]:
    """Those that an editor made, and then each other row that differs as it is now read."""
    old, new = _plain_columns(last), _plain_columns(step)
    is_reshaped = {*last.state.columns} != {*step.state.columns}

    def is_edit(change: Change) -> bool:
        if change.entity is None:
            return False
        if change.column_id is not None:
            return change.column_id in old[change.entity] & new[change.entity]
        plain = (new if change.kind == "row_added" else old)[change.entity]
        columns, cells = change.column_ids or (), change.cells or ()
        filled = {column for column, text in zip(columns, cells, strict=True) if text}
        is_note = len(filled) == 1 and len(columns) > 2
        return bool(filled & plain) and not (is_reshaped or is_note)

    doubtful = {change.entity for change in changes if not is_edit(change)}
    state = step.state
    reread = [
        Change(REREAD, state.version.schema, entity, cells=cells, column_ids=state.columns)
        for entity, cells in zip(step.entities, state.rows, strict=True)
        if is_reshaped or entity in doubtful
    ]
    gone = [entity for entity in old if entity in doubtful and entity not in new]
    return [
        *filter(is_edit, changes),
        *reread,
        *(Change(REREAD, last.state.version.schema, entity) for entity in gone),
    ]


def _plain_columns(step: Step) -> dict[int, set[int]]:
    """For each entity, the columns in which it has no template."""
    columns = step.state.columns
    return {
        entity: {
            c for c, cell in zip(columns, markup, strict=True) if not (cell and cell.templates)
        }
        for entity, markup in zip(step.entities, step.state.markup, strict=True)
    }
