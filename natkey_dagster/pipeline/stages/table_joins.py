"""The joins among a wiki's tables, found again where a column changed or a key that it may meet."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from natkey_dagster.corpus.joins import affected_pages, find_joins
from natkey_dagster.pipeline.engine.context import StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage, Task
from natkey_dagster.store.catalogue.corpus import CONTAINMENT_INDEX, INDEXED_KEYS, TABLE_JOINS
from natkey_dagster.store.fileset import FileSet

MAX_CHANGED_KEYS = 200_000
"""With more, finding every join again takes less memory than tracing those that they touch."""
COLUMN_WEIGHT = 0.4
"""In rows. Each task reads all keys, so tasks are as large as memory comfortably allows."""


def _plan(context: StageContext) -> Iterator[Task]:
    """It cannot share a pass with earlier stages, since it needs the keys of every page."""
    join = partial(_join, context.files.of(INDEXED_KEYS))
    yield from context.per_page(join, partial(_weigh, context.files), _pages_to_join(context))


def _weigh(files: FileSet, pages: pl.DataFrame) -> pl.DataFrame:
    columns = files.read(CONTAINMENT_INDEX, ["page_id"], pages["page_id"])
    return columns.with_columns(weight=COLUMN_WEIGHT)


def _pages_to_join(context: StageContext) -> pl.DataFrame:
    files, added = context.files, context.added.of(INDEXED_KEYS)
    if context.is_everything or sum(part.rows for part in added.parts) > MAX_CHANGED_KEYS:
        everything = replace(context, is_everything=True)
        return everything.changed([CONTAINMENT_INDEX, TABLE_JOINS], ["page_id"])
    pages = [context.changed([CONTAINMENT_INDEX], ["page_id"])]
    if added.parts:
        changed = pl.concat(
            added.stored(INDEXED_KEYS, None, is_ends, ["page_id", "table_id"])
            for is_ends in (False, True)
        )
        old_and_new = files.stored(INDEXED_KEYS, changed["page_id"]).join(
            changed, "table_id", "semi"
        )
        scans = (partial(files.frames, each) for each in (CONTAINMENT_INDEX, INDEXED_KEYS))
        pages.append(affected_pages(old_and_new, *scans))
    return pl.concat(pages).unique().sort("page_id")


def _join(keys: FileSet, pages: PageSlice) -> Results:
    columns = pages.read(CONTAINMENT_INDEX)
    return {TABLE_JOINS: find_joins(columns, partial(keys.frames, INDEXED_KEYS))}


STAGE = Stage(
    "table_joins",
    "Finding joins",
    _plan,
    inputs=(CONTAINMENT_INDEX, INDEXED_KEYS),
    outputs=(TABLE_JOINS,),
    code=("corpus",),
)
