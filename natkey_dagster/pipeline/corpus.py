"""The stages that keep a wiki's containment index, and the joins found in it."""

from collections.abc import Iterator
from functools import lru_cache, partial

import polars as pl
import pyarrow as pa

from natkey_dagster.corpus.index import ContainmentIndex, index_columns
from natkey_dagster.corpus.joins import find_joins
from natkey_dagster.pipeline.job import Job, Share, Task, current
from natkey_dagster.store.catalogue.corpus import CONTAINMENT_INDEX, TABLE_JOINS
from natkey_dagster.store.catalogue.histories import PAGES, TABLE_HISTORIES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.lake import Part
from natkey_dagster.store.shelf import Shelf

COLUMNS_PER_SHARD = 30_000
TITLES_PER_SHARD = 2_000_000


def plan_index(job: Job) -> Iterator[Task]:
    return job.for_changed_histories(_index)


def _index(share: Share) -> list[Part]:
    changed = share.added.read(TABLE_HISTORIES, ["table_id", "is_current"])
    existing = set(changed.filter("is_current")["table_id"])
    histories = [history for history in share.changed_histories() if history.id in existing]
    return share.write(CONTAINMENT_INDEX, index_columns(histories))


def stored_corpus(whole: Share) -> ContainmentIndex:
    """The tables and pages that exist in the wiki as of this load."""
    return ContainmentIndex(partial(_shards, whole), partial(_titles, whole))


def _shards(whole: Share) -> Iterator[pa.Table]:
    index = whole.stored.of(CONTAINMENT_INDEX, TABLE_HISTORIES)
    for pages in index.ranges(CONTAINMENT_INDEX, COLUMNS_PER_SHARD):
        yield _shard(index.within(pages))


@lru_cache(maxsize=1)
def _shard(index: Shelf) -> pa.Table:
    """A small wiki fits one shard, which is then read once for all searches of a load."""
    return CONTAINMENT_INDEX.conform(current(index, CONTAINMENT_INDEX).to_arrow())


def _titles(whole: Share) -> Iterator[pa.Array]:
    for pages in whole.stored.ranges(PAGES, TITLES_PER_SHARD):
        latest = whole.stored.within(pages).latest(PAGES, ["page_title", "is_gone"])
        yield latest.filter(~pl.col("is_gone"))["page_title"].to_arrow().cast(pa.string())


def plan_joins(job: Job) -> Iterator[Task]:
    yield partial(_join, job.whole)


def _join(whole: Share) -> list[Part]:
    """A change to either table can make or break a join, so each load lists them all."""
    keys = (
        current(whole.stored, KEY_PREDICTIONS, ["table_id", "is_newest", "key_columns"])
        .filter(pl.col("is_newest") & (pl.col("key_columns").list.len() == 1))
        .select("table_id", column=pl.col("key_columns").list.first())
        .sort("table_id")
    )
    return whole.write(TABLE_JOINS, find_joins(partial(_shards, whole), keys.to_arrow()))
