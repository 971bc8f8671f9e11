"""The entity of each row of each version, and the log of what happened to those entities."""

from itertools import chain

import numpy as np
import polars as pl
import pyarrow as pa

from natkey_dagster.histories.changes import Change, Edit, edits_from, has_log
from natkey_dagster.histories.history import History
from natkey_dagster.histories.rows import follow_rows
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.store.catalogue.changes import ROW_CHANGES, VERSION_ENTITIES
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.histories import HISTORIES

_OF_EDIT = ("revision_id", "timestamp", "comment", "reverted_by", "is_revert")
_OF_CHANGE = ("change", *Change._fields[1:])


def _follow_rows(tables: PageSlice) -> Results:
    keys, entities, edits = tables.keys(), [], []
    for history in filter(has_log, tables.histories()):
        steps = list(follow_rows(history, keys.get(history.id, {})))
        table = {"page_id": history.page_id, "table_id": history.id}
        entities += [
            table | {"version": version, "entities": step.entities_with_totals}
            for version, step in enumerate(steps, 1)
        ]
        edits += [(history, edit) for edit in edits_from(steps)]
    return {ROW_CHANGES: _log(edits), VERSION_ENTITIES: VERSION_ENTITIES.frame(entities)}


def _log(edits: list[tuple[History, Edit]]) -> pl.DataFrame:
    """What the changes of an edit share is converted once."""
    if not edits:
        return ROW_CHANGES.frame()
    shared = ROW_CHANGES.frame(
        {"page_id": history.page_id, "table_id": history.id}
        | {name: getattr(edit, name) for name in _OF_EDIT}
        for history, edit in edits
    ).drop(_OF_CHANGE)
    changes = [edit.changes for _, edit in edits]
    own = pa.array(
        list(chain.from_iterable(changes)), pa.struct(map(ROW_CHANGES.schema.field, _OF_CHANGE))
    )
    return (
        shared[np.repeat(np.arange(len(edits)), list(map(len, changes)))]
        .hstack(pl.DataFrame(pa.RecordBatch.from_struct_array(own)))
        .with_columns(sequence=pl.int_range(pl.len()).over("table_id"))
    )


STAGE = Stage(
    "row_changes",
    "Following rows",
    lambda context: context.per_table(_follow_rows),
    inputs=(TABLE_HISTORIES, KEY_PREDICTIONS),
    lookups=HISTORIES,
    outputs=(ROW_CHANGES, VERSION_ENTITIES),
    code=("histories",),
)
