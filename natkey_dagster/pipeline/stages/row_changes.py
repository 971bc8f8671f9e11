"""What happened to the rows of each table."""

from itertools import count

from natkey_dagster.histories.changes import edits_of, has_log
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.store.catalogue.changes import ROW_CHANGES
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.histories import HISTORIES


def _follow_rows(tables: PageSlice) -> Results:
    keys, rows = tables.keys(), []
    for history in filter(has_log, tables.histories()):
        table, sequence = (history.page_id, history.id), count()
        for edit in edits_of(history, keys.get(history.id, {})):
            revision = (edit.revision_id, edit.timestamp, edit.reverted_by, edit.is_revert)
            rows += [(*table, next(sequence), *revision, *change) for change in edit.changes]
    return {ROW_CHANGES: ROW_CHANGES.table(rows)}


STAGE = Stage(
    "row_changes",
    "Following rows",
    lambda context: context.per_table(_follow_rows),
    inputs=(TABLE_HISTORIES, KEY_PREDICTIONS),
    lookups=HISTORIES,
    outputs=(ROW_CHANGES,),
    code=("histories",),
)
