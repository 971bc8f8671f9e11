"""A home's Dagster instance, and runs recorded in it from outside the UI."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
from sqlalchemy.exc import OperationalError

from natkey_dagster.atomic import write_atomically
from natkey_dagster.defs.resources import DumpResource, HomeResource
from natkey_dagster.defs.tables import ASSETS, DUMP_DATES
from natkey_dagster.errors import HomeError
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest.request import Request
from natkey_dagster.store.home import Home
from natkey_dagster.store.partition import Partition

SETTINGS = """\
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    # A killed run never reports its end, so it would keep a limited slot for ever.
    max_concurrent_runs: -1
    # A backfill takes its dates one by one, since each run already uses every core.
    tag_concurrency_limits:
      - key: dagster/backfill
        value: {applyLimitPerUniqueValue: true}
        limit: 1
"""


def instance_folder(home: Home) -> Path:
    """The folder for `DAGSTER_HOME`. It is set up aside, so a kill leaves no half-made database."""
    folder = home.create().root / "dagster"
    with home.lock("dagster"):
        if not folder.exists():
            scratch = folder.with_name(".dagster.tmp")
            shutil.rmtree(scratch, ignore_errors=True)
            write_atomically(scratch / "dagster.yaml", SETTINGS.encode())
            with _instance(scratch) as instance:
                instance.get_dynamic_partitions(str(DUMP_DATES.name))
            scratch.rename(folder)
    return folder


def _instance(folder: Path) -> dg.DagsterInstance:
    """Dagster takes the path of its settings for a pattern, and misses them if it has brackets."""
    return dg.DagsterInstance.local_temp(str(folder), overrides={"telemetry": {"enabled": False}})


@contextmanager
def _opened(home: Home) -> Iterator[dg.DagsterInstance]:
    try:
        with _instance(instance_folder(home)) as instance:
            yield instance
    except OperationalError as error:
        raise HomeError(f"Cannot record the run in {home.root}: {error.orig}") from error


def materialize(
    home: Home,
    partition: Partition,
    request: Request,
    workers: Workers,
    assets: Sequence[Any] = ASSETS,
    config: Mapping[str, Any] | None = None,
) -> None:
    """Materialize assets for a partition in this process. A failure is raised, not logged."""
    with _opened(home) as instance:
        with home.lock("dagster"):
            instance.add_dynamic_partitions(str(DUMP_DATES.name), [str(partition)])
        dg.materialize(
            assets,
            instance=instance,
            partition_key=str(partition),
            resources={
                "home": HomeResource(path=str(home.root)),
                "dump": DumpResource.of(request),
                "workers": workers,
                "io_manager": dg.InMemoryIOManager(),
            },
            run_config={
                "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
                "ops": config or {},
            },
        )
