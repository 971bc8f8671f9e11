"""Keys for tables that are in no home."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from natkey_dagster.histories.history import History
from natkey_dagster.keys.features import Subject, describe
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.prediction import Prediction
from natkey_dagster.pipeline.files import read_subjects
from natkey_dagster.pipeline.key_training import active_key_model
from natkey_dagster.store.home import Home
from natkey_dagster.tables.table import Table

ROWS_PER_BATCH = 100_000
ROWS_PER_TABLE = 20
"""What a table adds to a batch whatever its length."""


class Finding(NamedTuple):
    table: Table
    prediction: Prediction
    subject: Subject
    batch_features: pl.DataFrame
    position: int

    @property
    def features(self) -> pl.DataFrame:
        return self.batch_features.filter(pl.col("subject") == self.position)


def find(
    tables: Iterable[tuple[Table, History]], model: KeyModel, min_precision: float | None = None
) -> Iterator[Finding]:
    """Each table, the newest version of its history, gets the key of its schema group."""
    for batch in _batches(tables):
        subjects = [
            Subject(history, history.representatives()[history.versions[-1].schema])
            for _, history in batch
        ]
        features = describe(subjects, None, model.max_arity)
        predictions = model.predict(features, len(subjects), min_precision)
        for position, ((table, _), prediction) in enumerate(zip(batch, predictions, strict=True)):
            yield Finding(table, prediction, subjects[position], features, position)


def keyed_tables(paths: Iterable[Path], home: Home) -> Iterator[tuple[Table, Prediction]]:
    tables = (each for path in paths for each in read_subjects(path))
    return ((each.table, each.prediction) for each in find(tables, active_key_model(home)))


def _batches(tables: Iterable[tuple[Table, History]]) -> Iterator[list[tuple[Table, History]]]:
    batch, size = [], 0
    for table, history in tables:
        batch.append((table, history))
        size += sum(len(version.table.rows) + ROWS_PER_TABLE for version in history.versions)
        if size >= ROWS_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
