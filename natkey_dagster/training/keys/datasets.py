"""The datasets between labels and the key model, as Parquet files in `home/keys`.

Each is made from those before it alone, and is an error without them.
"""

from pathlib import Path

import polars as pl
import pyarrow as pa

from natkey_dagster.atomic import replacing
from natkey_dagster.errors import HomeError
from natkey_dagster.keys.adapting import all_labels
from natkey_dagster.keys.evaluation.header_distances import DISTANCES
from natkey_dagster.keys.evaluation.neighbours import Neighbours, choose_thresholds
from natkey_dagster.keys.examples import LABEL_SCHEMA, Examples
from natkey_dagster.keys.label_archive import from_line, to_line
from natkey_dagster.keys.labels import Label
from natkey_dagster.keys.precedents import DISTANCE, Likeness
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.keys import HEADER_THRESHOLDS, KEY_LABELS, TRAINING_FEATURES
from natkey_dagster.store.home import Home
from natkey_dagster.training.keys.labels import TrainingSet, home_labels


def store_labels(home: Home) -> pa.Table:
    own = home_labels(home)
    lines = {label.id: to_line(label) for label in own}
    labels = all_labels(own)
    tables = pl.Series([lines.get(each) for each in labels["id"]], dtype=pl.String)
    return _write(home, KEY_LABELS, labels.with_columns(labelled_table=tables))


def store_header_thresholds(home: Home, precision: float) -> pa.Table:
    curve = Neighbours.of(_read(home, KEY_LABELS)).precision_curve()
    chosen = dict(zip(DISTANCES, choose_thresholds(curve, precision), strict=True))
    is_chosen = pl.col("threshold") == pl.col("distance").replace_strict(chosen)
    marked = curve.with_columns(is_chosen=is_chosen, wanted_precision=pl.lit(precision))
    return _write(home, HEADER_THRESHOLDS, marked)


def stored_header_thresholds(home: Home) -> dict[str, float]:
    chosen = _read(home, HEADER_THRESHOLDS).filter("is_chosen")
    return dict(chosen.select("distance", "threshold").iter_rows())


def stored_likeness(home: Home) -> Likeness:
    precision = _read(home, HEADER_THRESHOLDS)["wanted_precision"][0]
    return Likeness(stored_header_thresholds(home)[DISTANCE], precision)


def store_training_features(home: Home) -> pa.Table:
    examples = TrainingSet.of(home, _own(_read(home, KEY_LABELS))).examples
    features = examples.described.frame
    features = features.with_columns(
        id=examples.labels["id"].gather(features["target"]),
        digest=examples.labels["digest"].gather(features["target"]),
        is_key=examples.is_in_key(of_several=False),
        is_part_of_key=examples.is_in_key(of_several=True),
    )
    return _write(home, TRAINING_FEATURES, features.drop("target"))


def stored_training_set(home: Home) -> TrainingSet:
    """As `key_labels` and `training_features` hold it."""
    labels, features = _read(home, KEY_LABELS), _read(home, TRAINING_FEATURES)
    targets = labels.select("id", "digest", target=pl.int_range(pl.len(), dtype=pl.Int32))
    features = features.join(targets, on=["id", "digest"], maintain_order="left")
    features = features.drop("id", "digest", "is_key", "is_part_of_key")
    return TrainingSet(home, _own(labels), Examples(labels.select(*LABEL_SCHEMA), features))


def _own(labels: pl.DataFrame) -> list[Label]:
    return list(map(from_line, labels["labelled_table"].drop_nulls()))


def _write(home: Home, dataset: Dataset, frame: pl.DataFrame) -> pa.Table:
    with replacing(_path(home, dataset)) as scratch:
        dataset.typed(frame).write_parquet(scratch)
    return dataset.conform(frame.select(dataset.schema.names).to_arrow())


def _read(home: Home, dataset: Dataset) -> pl.DataFrame:
    path = _path(home, dataset)
    frame = pl.read_parquet(path, glob=False) if path.exists() else pl.DataFrame()
    if not set(dataset.types) <= set(frame.columns):
        raise HomeError(f"{home.root} has no {dataset.name} yet. Materialize that asset first.")
    return frame


def _path(home: Home, dataset: Dataset) -> Path:
    return home.root / "keys" / f"{dataset.name}.parquet"
