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


def _plan(context: StageContext) -> Iterator[Task]:
    scope = _pages_to_join(context)
    columns = context.files.frames(CONTAINMENT_INDEX, ["page_id"], scope["page_id"])
    weights = [scope.with_columns(weight=pl.lit(0, pl.UInt32))]
    weights += [some.group_by("page_id").len("weight") for some in columns]
    join = partial(_join, context.files.of(INDEXED_KEYS))
    return context.per_page(join, scope, pl.concat(weights))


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
