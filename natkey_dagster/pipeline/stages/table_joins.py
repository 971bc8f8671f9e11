"""The joins among a wiki's tables. A change to either table can make or break one."""

from collections.abc import Iterator
from functools import partial

import polars as pl
import pyarrow as pa

from natkey_dagster.corpus.joins import find_joins
from natkey_dagster.pipeline.engine.context import StageContext
from natkey_dagster.pipeline.engine.stage import Stage, Task
from natkey_dagster.store.catalogue.corpus import CONTAINMENT_INDEX, TABLE_JOINS
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.lake import Part
from natkey_dagster.store.writing import Writer


def _plan(context: StageContext) -> Iterator[Task]:
    yield partial(_join, context.files, context.writer)


def _join(files: FileSet, writer: Writer) -> list[Part]:
    keys = (
        files.read(KEY_PREDICTIONS, ["table_id", "is_newest", "key_columns"])
        .filter(pl.col("is_newest") & (pl.col("key_columns").list.len() == 1))
        .select("table_id", column=pl.col("key_columns").list.first())
        .sort("table_id")
    )
    joins = pl.DataFrame(find_joins(partial(_shards, files), keys.to_arrow()))
    joins = joins.join(files.read(TABLE_HISTORIES, ["page_id", "table_id"]), "table_id")
    return writer.replace(TABLE_JOINS, files.read(TABLE_JOINS, with_load=True), joins)


def _shards(files: FileSet) -> Iterator[pa.Table]:
    return (CONTAINMENT_INDEX.conform(rows.to_arrow()) for rows in files.frames(CONTAINMENT_INDEX))


STAGE = Stage(
    "table_joins",
    "Finding joins",
    _plan,
    inputs=(CONTAINMENT_INDEX, KEY_PREDICTIONS),
    lookups=(TABLE_HISTORIES,),
    outputs=(TABLE_JOINS,),
    code=("corpus",),
)
