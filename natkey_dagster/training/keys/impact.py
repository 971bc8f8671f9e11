"""How a model's keys would differ from those that a home has stored."""

from collections import Counter
from collections.abc import Iterator

import polars as pl

from natkey_dagster.keys.model import KeyModel
from natkey_dagster.pipeline.stages.key_features import GROUP
from natkey_dagster.pipeline.stages.key_predictions import features_of
from natkey_dagster.store.catalogue.keys import KEY_FEATURES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.warehouse import reading

TABLES_AT_ONCE = 20_000


def key_changes(home: Home, model: KeyModel) -> Counter[str]:
    """How many unlabelled tables' keys would be "kept", "changed", "gained" or "lost"."""
    changes: Counter[str] = Counter()
    is_predicted = pl.col("is_newest") & (pl.col("model") != "label")
    if not any(ledger.published for ledger in Ledger.all(Lake.of(home))):
        return changes
    with reading(home):
        for ledger in Ledger.all(Lake.of(home)):
            files = ledger.published_files
            stored = files.read(KEY_PREDICTIONS, [*GROUP, "key_columns"], where=is_predicted)
            for groups in stored.sort(*GROUP).iter_slices(TABLES_AT_ONCE):
                features = files.read(KEY_FEATURES, page_ids=groups["page_id"].unique())
                changes.update(
                    _changes(model, groups.join(features, list(GROUP), "semi"), features)
                )
    return changes


def _changes(model: KeyModel, groups: pl.DataFrame, features: pl.DataFrame) -> Iterator[str]:
    predictions = model.predict(features_of(groups, features), len(groups))
    for old, prediction in zip(groups["key_columns"].to_list(), predictions, strict=True):
        new = prediction.key and list(prediction.key.columns)
        yield "kept" if old == new else "changed" if old and new else "lost" if old else "gained"
