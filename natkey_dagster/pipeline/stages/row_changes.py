"""The entity of each row of each version, and the log of what happened to those entities."""

from collections.abc import Iterator
from itertools import chain
from operator import attrgetter

import numpy as np
import polars as pl

from natkey_dagster.batches import batches
from natkey_dagster.histories.changes import Change, Edit, edits_from, has_log
from natkey_dagster.histories.history import History
from natkey_dagster.histories.rows import Step, follow_rows
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.store.catalogue.changes import ROW_CHANGES, VERSION_ENTITIES
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.histories import HISTORIES

CHANGES_AT_ONCE = 50_000
_OF_EDIT = ("revision_id", "timestamp", "comment", "reverted_by", "is_revert")
_OF_CHANGE = ("change", *Change._fields[1:])
_values_of = attrgetter(*_OF_EDIT)


def _follow_rows(tables: PageSlice) -> Results:
    keys, entities = tables.keys(), []

    def steps(history: History) -> Iterator[Step]:
        for version, step in enumerate(follow_rows(history, keys.get(history.id, {})), 1):
            entities.append((history.page_id, history.id, version, step.entities_with_totals))
            yield step

    logged = filter(has_log, tables.histories())
    edits = ((history, edit) for history in logged for edit in edits_from(steps(history)))
    parts = list(map(_log, batches(edits, lambda each: len(each[1].changes), CHANGES_AT_ONCE)))
    log = pl.concat(parts or [_log([])])
    return {
        ROW_CHANGES: log.with_columns(sequence=pl.int_range(pl.len()).over("table_id")),
        VERSION_ENTITIES: VERSION_ENTITIES.frame(entities),
    }


def _log(edits: list[tuple[History, Edit]]) -> pl.DataFrame:
    """What the changes of an edit share is converted once."""
    shared = ROW_CHANGES.frame(
        [(history.page_id, history.id, *_values_of(edit)) for history, edit in edits],
        ("page_id", "table_id", *_OF_EDIT),
    )
    changes = [edit.changes for _, edit in edits]
    own = ROW_CHANGES.frame(chain.from_iterable(changes), _OF_CHANGE)
    return shared[np.arange(len(edits)).repeat(list(map(len, changes)))].hstack(own)


STAGE = Stage(
    "row_changes",
    "Following rows",
    lambda context: context.per_table(_follow_rows),
    inputs=(TABLE_HISTORIES, KEY_PREDICTIONS),
    lookups=HISTORIES,
    outputs=(ROW_CHANGES, VERSION_ENTITIES),
    code=("histories",),
)
