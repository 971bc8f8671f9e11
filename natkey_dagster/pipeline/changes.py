"""The stage that logs what happened to the rows of changed histories."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from natkey_dagster.histories.changes import edits_of, has_log
from natkey_dagster.pipeline.job import Job, Share, Task
from natkey_dagster.pipeline.records import Row
from natkey_dagster.store.catalogue.changes import ROW_CHANGES
from natkey_dagster.store.lake import Part


def plan(job: Job) -> Iterator[Task]:
    return job.for_changed_histories(_follow_rows)


def _follow_rows(share: Share) -> list[Part]:
    keys: dict[str, dict[int, list[int]]] = defaultdict(dict)
    for (table_id, schema), columns in share.changed_keys().items():
        keys[table_id][schema] = columns
    rows: list[Row] = []
    for history in filter(has_log, share.changed_histories()):
        table, sequence = (history.page_id, history.id), count()
        for edit in edits_of(history, keys[history.id]):
            revision = (edit.revision_id, edit.timestamp, edit.reverted_by, edit.is_revert)
            rows += [(*table, next(sequence), *revision, *change) for change in edit.changes]
    return share.write(ROW_CHANGES, ROW_CHANGES.table(rows))
