"""What a run is given: a home, dump files and workers. All can be set in the launchpad."""

from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from pydantic import Field

from natkey_dagster import sample
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest.fetching import arrived_dumps
from natkey_dagster.pipeline.ingest.request import Request, Selection
from natkey_dagster.store.home import Home
from natkey_dagster.store.partition import Partition


class HomeResource(dg.ConfigurableResource):
    """The folder that holds everything natkey stores."""

    path: str | None = Field(default=None, description="Default: $NATKEY_HOME, or ./natkey-home.")

    def open(self) -> Home:
        return Home.at(self.path).create()


class DumpResource(dg.ConfigurableResource):
    """The files to add to the run's partition."""

    paths: list[str] = Field(
        default=[], description="Default: the files fetched for the partition."
    )
    pages: list[str] = Field(default=[], description="Read only the articles with these titles.")
    limit: int | None = Field(
        default=None, description="Read only each file's first so many articles."
    )
    templates: list[str] = Field(
        default=[], description="Dumps of which only the templates and modules are read."
    )
    complete: bool = Field(
        default=False, description="The date's files hold every page of the wiki."
    )
    refresh: bool = Field(
        default=True,
        description="Apply new models and code to all tables, not only to those that change.",
    )
    yes: bool = Field(default=False, description="Let a dump remove much of its wiki.")

    def request(self, home: Home, partition: Partition) -> Request:
        selection = Selection.of(self.pages, self.limit)
        paths, is_whole = tuple(map(Path, self.paths)), False
        templates = tuple(map(Path, self.templates))
        if not paths and partition == sample.PARTITION:
            paths = (sample.DUMP,)
        for dump in [] if self.paths else arrived_dumps(home):
            if (dump.wiki, dump.date) == (partition.wiki, partition.date):
                paths += tuple(dump.files)
                is_whole |= dump.complete
        return Request(paths, selection, templates, self.complete, self.refresh, self.yes, is_whole)


class WorkersResource(dg.ConfigurableResource[Workers]):
    """Where the work runs."""

    count: int | None = Field(
        default=None, description="Local processes. Default: one for each core."
    )
    scheduler: str | None = Field(
        default=None, description="A Dask scheduler's address, to use instead."
    )

    @contextmanager
    def yield_for_execution(
        self, context: dg.InitResourceContext
    ) -> Generator[Workers, None, None]:
        with Workers(self.count, self.scheduler) as workers:
            yield workers
