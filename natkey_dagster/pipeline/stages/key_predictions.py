"""The keys of each schema group: as a label says, or else as the model chooses."""

from functools import partial
from typing import Any

import polars as pl

from natkey_dagster.keys.candidates import repeated_rows
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.prediction import Prediction
from natkey_dagster.pipeline.engine.context import Pagewise, StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage, Versions
from natkey_dagster.pipeline.overrides import (
    Labelled,
    Overrides,
    label_id,
    labels_version,
    read_overrides,
)
from natkey_dagster.pipeline.stages.key_features import GROUP
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES, TABLE_VERSIONS
from natkey_dagster.store.catalogue.keys import KEY_FEATURES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.catalogue.tables import EXTRACTED_TABLES
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import active_key_model, active_key_model_id
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.tables.table import Table


def _plan(context: StageContext) -> Pagewise:
    home = context.home
    return context.per_table(partial(_predict, active_key_model(home), read_overrides(home)))


def _predict(model: KeyModel, overrides: Overrides, tables: PageSlice) -> Results:
    groups = _schema_groups(tables)
    features = features_of(groups, tables.read(KEY_FEATURES))
    overrides = _under_current_ids(tables, overrides)
    rows: list[dict[str, Any]] = []
    predictions = model.predict(features, len(groups))
    for group, predicted in zip(groups.iter_rows(named=True), predictions, strict=True):
        names = Table([[""] * group["width"]], group["header"]).column_names
        label = overrides.get(Labelled.of(label_id(group["table_id"], group["schema"]), names))
        shape = {"orientation": predicted.orientation, "key_row": predicted.key_row}
        source = "label" if label else model.id
        rows.append(group | _fields(label or predicted, names) | shape | {"model": source})
    for at, count in repeated_rows(features, [row.get("key_columns") for row in rows]).items():
        rows[at]["repeated_rows"] = count
    return {KEY_PREDICTIONS: KEY_PREDICTIONS.frame(rows)}


def features_of(groups: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """Rows of `key_features` as a model takes them, with the schema groups for targets."""
    return stored.join(groups.select(*GROUP).with_row_index("target"), on=list(GROUP))


def _schema_groups(tables: PageSlice) -> pl.DataFrame:
    """Each schema group with its header, in order."""
    content = ["page_id", "content_id"]
    return (
        tables.read(TABLE_VERSIONS, [*GROUP, "version", "content_id", "column_ids"])
        .sort("version")
        .with_columns(is_newest=pl.col("schema") == pl.col("schema").last().over("table_id"))
        .unique(list(GROUP), keep="last")
        .join(tables.read(EXTRACTED_TABLES, [*content, "header"]), on=content)
        .select(*GROUP, "is_newest", "header", width=pl.col("column_ids").list.len())
        .sort(*GROUP)
    )


def _under_current_ids(tables: PageSlice, overrides: Overrides) -> Overrides:
    if not overrides:
        return overrides
    ids = tables.files.read(TABLE_HISTORIES, ["table_id", "replaced_by"], tables.page_ids)
    current = dict(ids.drop_nulls().iter_rows())
    return {
        group._replace(table_id=current.get(group.table_id, group.table_id)): prediction
        for group, prediction in overrides.items()
    }


def _fields(prediction: Prediction, names: list[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {"column_names": names, "uncertainty": prediction.uncertainty}
    if key := prediction.key:
        fields |= {"key_columns": key.columns, "probability": key.probability}
        fields |= {"key_names": [names[column] for column in key.columns], "key_kind": key.kind}
    for kind, key in (("global", prediction.global_key), ("local", prediction.local_key)):
        if key:
            fields |= {f"{kind}_columns": key.columns, f"{kind}_probability": key.probability}
    return fields


def _models(home: Home, ledger: Ledger) -> Versions:
    return {"key_model": active_key_model_id(home), "label_files": labels_version(home)}


STAGE = Stage(
    "key_predictions",
    "Choosing keys",
    _plan,
    inputs=(KEY_FEATURES, TABLE_HISTORIES),
    lookups=(TABLE_VERSIONS, EXTRACTED_TABLES),
    outputs=(KEY_PREDICTIONS,),
    code=("keys", "pipeline/overrides"),
    models=_models,
)
