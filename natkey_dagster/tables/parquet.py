"""A Parquet file as a table."""

import io

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from natkey_dagster.errors import InputError
from natkey_dagster.tables.frames import from_frame
from natkey_dagster.tables.limits import (
    MAX_PARQUET_CELLS,
    MAX_PARQUET_ROWS,
    MAX_PARQUET_TEXT,
    check_limit,
)
from natkey_dagster.tables.table import Table


def read_parquet(data: bytes) -> Table:
    """A struct's fields are columns too, named as in "address.town"."""
    try:
        _check_size(pq.read_metadata(io.BytesIO(data)))
        frame = pl.read_parquet(data)
    except (
        pa.ArrowException,
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
        OSError,
    ) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(f"damaged, or not a Parquet file ({cause})") from error
    while structs := [name for name, dtype in frame.schema.items() if dtype == pl.Struct]:
        frame = frame.unnest(structs, separator=".")
    # A text that is stored once can fill any number of cells.
    texts = frame.select(pl.selectors.by_dtype(pl.String, pl.Binary, pl.Categorical, pl.Enum))
    size = sum(column.cast(pl.Binary).bin.size().cast(pl.Int64).sum() for column in texts)
    check_limit(int(size), MAX_PARQUET_TEXT, "characters in a table")
    return from_frame(frame.with_columns(pl.col(pl.Float32).cast(pl.String).cast(pl.Float64)))


def _check_size(metadata: pq.FileMetaData) -> None:
    groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
    cells = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
    check_limit(cells, MAX_PARQUET_CELLS, "cells in a table")
    check_limit(metadata.num_rows, MAX_PARQUET_ROWS, "rows in a table")
    check_limit(
        sum(group.total_byte_size for group in groups), MAX_PARQUET_TEXT, "characters in a table"
    )
