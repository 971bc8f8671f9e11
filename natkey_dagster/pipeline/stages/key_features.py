"""The features of the columns of each schema group."""

import polars as pl

from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.keys import KEY_FEATURES
from natkey_dagster.store.histories import HISTORIES

GROUP = {"page_id": pl.Int64, "table_id": pl.String, "schema": pl.Int32}


def _describe(tables: PageSlice) -> Results:
    targets = [
        PredictionTarget(history, version)
        for history in tables.histories()
        for version in history.representatives().values()
    ]
    groups = pl.DataFrame(
        [(history.page_id, history.id, version.schema) for history, version in targets],
        schema=GROUP,
        orient="row",
    )
    features = describe(targets)
    return {KEY_FEATURES: groups[features["target"]].hstack(features.drop("target"))}


STAGE = Stage(
    "key_features",
    "Measuring columns",
    lambda context: context.per_table(_describe),
    inputs=(TABLE_HISTORIES,),
    lookups=HISTORIES,
    outputs=(KEY_FEATURES,),
    code=("keys/features", "keys/measures", "keys/ragged", "tables/orientation"),
)
