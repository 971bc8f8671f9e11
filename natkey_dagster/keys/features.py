"""Measure the columns of tables (section 3.2 of the paper). Counts are absolute.

This needs only a table and its history. What is to be known of a set of columns follows from their
codes, so a model can look for keys among any of them.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from natkey_dagster.batches import batches
from natkey_dagster.histories.history import History, Version
from natkey_dagster.keys.measures.context import column_names, measure_context, topic_marks
from natkey_dagster.keys.measures.grids import CELLS_AT_ONCE
from natkey_dagster.keys.measures.local import Profile
from natkey_dagster.keys.measures.rows import without_strays
from natkey_dagster.keys.measures.templates import with_templates_shown
from natkey_dagster.keys.measures.temporal import measure_over_time
from natkey_dagster.tables.orientation import key_row, orientation_of
from natkey_dagster.tables.table import Table

FEATURE_VERSION = 2
"""Raise this when a feature changes its meaning, and rebuild the shipped model."""
WIDEST_TABLE = 500


class PredictionTarget(NamedTuple):
    """A table to predict on: one version, with the history that it is from."""

    history: History
    version: Version

    @classmethod
    def of(cls, table: Table) -> "PredictionTarget":
        """A table without a history."""
        history = History.of(table)
        return cls(history, history.versions[0])

    @classmethod
    def newest(cls, history: History) -> "PredictionTarget":
        """The version that stands for the history's newest schema."""
        return cls(history, history.representatives()[history.versions[-1].schema])


def describe(targets: Sequence[PredictionTarget]) -> pl.DataFrame:
    """One row per column, table by table. `target` is an index into `targets`.

    Only data tables with rows and up to WIDEST_TABLE columns are measured.
    """
    measured = list(_measurable(targets))
    if not measured:
        return describe([PredictionTarget.of(Table([["x"]]))]).clear()
    parts = batches(measured, lambda each: len(each.table.rows) * each.table.width, CELLS_AT_ONCE)
    over_time = measure_over_time([(each.history, each.version.column_ids) for each in measured])
    return pl.concat(map(_describe, parts)).hstack(over_time)


class _Prepared(NamedTuple):
    target: int
    history: History
    version: Version
    table: Table
    """Without its stray rows."""


def _measurable(targets: Sequence[PredictionTarget]) -> Iterator[_Prepared]:
    for target, (history, version) in enumerate(targets):
        if version.table.kind == "data" and 0 < version.table.width <= WIDEST_TABLE:
            table = without_strays(with_templates_shown(version.table))
            if table.rows:
                yield _Prepared(target, history, version, table)


def _describe(batch: list[_Prepared]) -> pl.DataFrame:
    tables = [each.table for each in batch]
    names = list(map(column_names, tables))
    profile = Profile(tables)
    measures = profile.of_columns() | measure_context(tables, names)
    of_columns = {
        "position": measures.pop("position").astype(np.int32),
        "name": pl.Series([name for each in names for name in each], dtype=pl.String),
        **{name: measure.astype(np.float32) for name, measure in measures.items()},
        "value_marks": _lists(profile.value_marks()),
        "codes": profile.codes,
    }
    of_tables = _of_tables(batch)[profile.grids.columns.run]
    return of_tables.hstack(pl.DataFrame(of_columns, nan_to_null=True))


def _of_tables(batch: list[_Prepared]) -> pl.DataFrame:
    tables = [each.version.table for each in batch]
    orientations = list(map(orientation_of, tables))
    key_rows = [
        key_row(table) if orientation == "transposed" else None
        for table, orientation in zip(tables, orientations, strict=True)
    ]
    return pl.DataFrame(
        {
            "target": pl.Series([each.target for each in batch], dtype=pl.Int32),
            "orientation": orientations,
            "key_row": pl.Series(key_rows, dtype=pl.Int32),
            "stray_copies": pl.Series(list(map(_stray_copies, batch)), dtype=pl.Int32),
            "topic_marks": _lists(np.array(list(map(topic_marks, tables)), dtype=np.uint16)),
        }
    )


def _stray_copies(prepared: _Prepared) -> int:
    """The rows that were left out for being equal to another."""
    rows, kept = prepared.version.table.entity_rows, prepared.table.rows
    if len(rows) == len(kept):
        return 0
    known = set(map(tuple, kept))
    return max(0, sum(tuple(row) in known for row in rows) - len(kept))


def _lists(matrix: np.ndarray) -> pl.Series:
    return pl.Series(matrix).arr.to_list()
