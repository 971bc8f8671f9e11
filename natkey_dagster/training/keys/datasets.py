"""The datasets between labels and the key model, as Parquet files in `home/keys`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from natkey_dagster.atomic import replacing
from natkey_dagster.errors import HomeError
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.learning.header_distances import DISTANCES
from natkey_dagster.keys.learning.neighbours import Neighbours, choose_thresholds
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.keys import HEADER_THRESHOLDS, KEY_LABELS, TRAINING_FEATURES
from natkey_dagster.store.home import Home
from natkey_dagster.training.keys.labels import TrainingSet


def store_labels(home: Home) -> pa.Table:
    return _write(home, KEY_LABELS, TrainingSet.gathered(home).examples.labels)


def store_header_thresholds(home: Home, precision: float) -> pa.Table:
    examples = TrainingSet.gathered(home).examples
    curve = Neighbours.of(examples, examples.pages).precision_curve()
    chosen = dict(zip(DISTANCES, choose_thresholds(curve, precision), strict=True))
    is_chosen = pl.col("threshold") == pl.col("distance").replace_strict(chosen)
    return _write(home, HEADER_THRESHOLDS, curve.with_columns(is_chosen=is_chosen))


def stored_header_thresholds(home: Home) -> np.ndarray:
    """One for each of DISTANCES."""
    return _read(home, HEADER_THRESHOLDS).filter("is_chosen")["threshold"].to_numpy()


def store_training_features(home: Home) -> pa.Table:
    examples = TrainingSet.gathered(home).examples
    described = examples.described
    neighbours = Neighbours.of(examples, examples.pages)
    neighbours = replace(neighbours, thresholds=stored_header_thresholds(home))
    features = described.frame.with_columns(
        id=examples.labels["id"].gather(described.frame["subject"]),
        is_global_key=examples.is_key("global"),
        is_local_key=examples.is_key("local"),
    )
    spatial = pl.DataFrame(neighbours.features(described, examples.pages), nan_to_null=True)
    return _write(home, TRAINING_FEATURES, features.drop("subject").hstack(spatial))


def stored_examples(home: Home) -> Examples:
    """The examples as the two datasets hold them."""
    labels = _read(home, KEY_LABELS)
    subjects = labels.select("id", subject=pl.int_range(pl.len(), dtype=pl.Int32))
    features = _read(home, TRAINING_FEATURES).join(subjects, on="id", maintain_order="left")
    return Examples(labels, features.select(Examples.shipped().features.columns))


def _write(home: Home, dataset: Dataset, frame: pl.DataFrame) -> pa.Table:
    declared = dataset.schema.names
    with replacing(_path(home, dataset)) as scratch:
        frame.select(*declared, pl.exclude(declared)).write_parquet(scratch)
    return dataset.conform(frame.select(declared).to_arrow())


def _read(home: Home, dataset: Dataset) -> pl.DataFrame:
    if not _path(home, dataset).exists():
        raise HomeError(f"{home.root} has no {dataset.name} yet. Materialize that asset first.")
    return pl.read_parquet(_path(home, dataset), glob=False)


def _path(home: Home, dataset: Dataset) -> Path:
    return home.root / "keys" / f"{dataset.name}.parquet"
