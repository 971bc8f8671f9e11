"""Polars and pandas frames as tables."""

from typing import Any

from natkey_dagster.errors import InputError
from natkey_dagster.tables.jsonl import from_values
from natkey_dagster.tables.table import Table


def from_frame(frame: Any) -> Table:
    """The frame's columns, in order. A pandas index is no column: `reset_index()` makes it one."""
    if hasattr(frame, "collect"):
        frame = frame.collect()
    if hasattr(frame, "iter_rows"):
        return from_values(frame.iter_rows(), [frame.columns])
    if hasattr(frame, "itertuples"):
        levels = range(frame.columns.nlevels)
        header = [list(frame.columns.get_level_values(level)) for level in levels]
        return from_values(frame.astype(object).where(frame.notna(), None).values.tolist(), header)
    raise InputError(f"expected a Polars or pandas frame, not {type(frame).__name__}")
