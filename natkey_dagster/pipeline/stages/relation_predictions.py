"""The knowledge-graph relations between the columns of each table."""

from collections.abc import Iterator
from functools import partial

from natkey_dagster.pipeline.engine.context import StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage, Task, Versions
from natkey_dagster.relations.relation import subject_column
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS, RELATION_PREDICTIONS
from natkey_dagster.store.histories import HISTORIES
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.relation_models import active_relation_model, active_relation_model_id


def _plan(context: StageContext) -> Iterator[Task]:
    return context.per_table(partial(_relate, context.home))


def _relate(home: Home, tables: PageSlice) -> Results:
    if (model := active_relation_model(home)) is None:
        return {RELATION_PREDICTIONS: RELATION_PREDICTIONS.frame()}
    keys = tables.keys()
    groups = [
        (history, version)
        for history in tables.histories()
        for version in history.representatives().values()
    ]
    found = model.predict(
        [version.table for _, version in groups],
        [
            subject_column(version.table, keys.get(history.id, {}).get(version.schema, ()))
            for history, version in groups
        ],
    )
    rows = (
        {"page_id": history.page_id, "table_id": history.id, "schema": version.schema}
        | relation._asdict()
        | {"model": model.id}
        for (history, version), relations in zip(groups, found, strict=True)
        for relation in relations
    )
    return {RELATION_PREDICTIONS: RELATION_PREDICTIONS.frame(rows)}


def _models(home: Home, ledger: Ledger) -> Versions:
    return {"relation_model": active_relation_model_id(home) or ""}


STAGE = Stage(
    "relation_predictions",
    "Finding relations",
    _plan,
    inputs=(TABLE_HISTORIES, KEY_PREDICTIONS),
    lookups=HISTORIES,
    outputs=(RELATION_PREDICTIONS,),
    code=("relations", "values"),
    models=_models,
    needs_home=True,
)
