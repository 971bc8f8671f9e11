"""A whole partition from dump files to the warehouse, for callers that do without Dagster."""

import datetime

from natkey_dagster.memory import few_collections
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest import loading
from natkey_dagster.pipeline.ingest.loading import Request
from natkey_dagster.pipeline.reading import published_ledgers
from natkey_dagster.pipeline.stages import STAGES, advance
from natkey_dagster.store import warehouse
from natkey_dagster.store.home import Home
from natkey_dagster.store.partition import Partition, checked_wiki


def partitions_for(
    home: Home, request: Request, wiki: str | None, date: datetime.date | None, workers: Workers
) -> list[Partition]:
    """The partition of the request's files. Without files, each wiki's latest."""
    if not request.paths:
        ledgers = published_ledgers(home, wiki)
        return [max(load.partition for load in ledger.loads) for ledger in ledgers]
    wiki = checked_wiki(wiki) if wiki else loading.wiki_of(request.paths)
    return [Partition(wiki, date or loading.date_of(home.create(), wiki, request, workers))]


@few_collections()
def run_partition(home: Home, partition: Partition, request: Request, workers: Workers) -> None:
    loading.load(home, partition, request, workers)
    for stage in STAGES:
        advance(home, partition, stage, workers)
    warehouse.publish(home)
