"""The entries of a table's log, and the rows rebuilt from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Rows = dict[int, dict[int, str]]
"""The cells of each entity, by column id."""
REREAD = "row_reread"
"""A row as a new reader has it, or without cells if it has none. It is no edit."""


class Change(NamedTuple):
    """One entry of the log. `cells` and `column_ids` belong to changes of a whole row."""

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


@dataclass(slots=True)
class Edit:
    """The changes that one revision made to one table."""

    revision_id: int
    timestamp: int
    comment: str | None
    changes: list[Change]
    reverted_by: int | None = None
    is_revert: bool = False


def replay(changes: Iterable[Change], rows: Rows | None = None) -> Rows:
    """Apply changes to `rows`, in place, or to the nothing with which a history starts."""
    rows = {} if rows is None else rows
    for change in changes:
        match change:
            case Change("row_reread", entity=int(entity), cells=None):
                del rows[entity]
            case Change("row_added" | "row_reread", entity=int(entity)):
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
