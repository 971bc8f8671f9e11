"""A whole partition from dump files to the warehouse, for callers that do without Dagster."""

import datetime
from collections.abc import Iterable

from natkey_dagster.errors import InputError
from natkey_dagster.memory import few_collections
from natkey_dagster.pipeline.engine.runner import advance_all, work_again
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest import loading
from natkey_dagster.pipeline.ingest.request import Request
from natkey_dagster.pipeline.ingest.sites import wiki_of
from natkey_dagster.pipeline.reading import published_ledgers
from natkey_dagster.pipeline.upkeep import publish_and_tidy
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.partition import Partition, checked_wiki


def partitions_for(
    home: Home, request: Request, wiki: str | None, date: datetime.date | None, workers: Workers
) -> list[Partition]:
    """The partition of the request's files. Without files, each wiki's latest."""
    if not request.paths:
        ledgers = published_ledgers(home, wiki)
        if request.templates and len(ledgers) > 1:
            names = " or ".join(ledger.wiki for ledger in ledgers)
            raise InputError(f"Are these templates for {names}? Say it with --wiki.")
        return [ledger.latest for ledger in ledgers]
    wiki = checked_wiki(wiki) if wiki else wiki_of(request.paths)
    return [Partition(wiki, date or loading.date_of(home, wiki, request, workers))]


@few_collections()
def run_partition(home: Home, partition: Partition, request: Request, workers: Workers) -> None:
    loading.load(home, partition, request, workers)
    advance_all(home, partition, workers, request.refresh)
    publish_and_tidy(home)


@few_collections()
def revisit(home: Home, wiki: str, page_ids: Iterable[int], stage: str, workers: Workers) -> None:
    """Work on these pages again from a stage on, and publish the result."""
    with Ledger.editing(home, wiki) as ledger:
        work_again(home, ledger, page_ids, stage, workers)
    publish_and_tidy(home)
