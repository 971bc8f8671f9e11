"""The stage that labels the columns of changed histories with knowledge-graph relations."""

from collections.abc import Iterator

from natkey_dagster.pipeline.job import Job, Share, Task
from natkey_dagster.relations.relation import subject_column
from natkey_dagster.store.catalogue.predictions import RELATION_PREDICTIONS
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Part
from natkey_dagster.store.relation_models import (
    active_relation_model,
    required_relation_model,
)


def plan(job: Job) -> Iterator[Task]:
    """The model's look-up tables are files in the home, so the tasks run beside it."""
    if active_relation_model(job.home):
        yield from job.for_changed_histories(_relate, job.home)


def _relate(share: Share, home: Home) -> list[Part]:
    model = required_relation_model(home)
    keys = share.changed_keys()
    groups = share.changed_groups()
    found = model.predict(
        [version.table for _, version in groups],
        [
            subject_column(version.table, keys.get((history.id, version.schema), ()))
            for history, version in groups
        ],
    )
    rows = [
        (history.page_id, history.id, version.schema, *relation, model.id)
        for (history, version), relations in zip(groups, found, strict=True)
        for relation in relations
    ]
    return share.write(RELATION_PREDICTIONS, RELATION_PREDICTIONS.table(rows))
