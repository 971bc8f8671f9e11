"""A home's Dagster instance, and runs recorded in it from outside the UI."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
from sqlalchemy.exc import DatabaseError, OperationalError

from natkey_dagster.atomic import write_atomically
from natkey_dagster.defs.catching_up import Recorder
from natkey_dagster.defs.materializing import explaining
from natkey_dagster.defs.states import ORDER, PARTITIONS
from natkey_dagster.errors import HomeError
from natkey_dagster.interrupts import stopping_quietly
from natkey_dagster.store.home import Home
from natkey_dagster.store.partition import Partition
from natkey_dagster.store.run_history import FOLDER, damaged_databases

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
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
_OVERRIDES = {
    # Dagster takes the path of its settings for a pattern, and misses them if it has brackets.
    "telemetry": {"enabled": False},
    # A command's output belongs to its terminal, and copying it would take two more processes.
    "compute_logs": {
        "module": "dagster.core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    },
}


def instance_folder(home: Home) -> Path:
    """The folder for `DAGSTER_HOME`. It is set up aside, so a kill leaves no half-made database."""
    folder = home.create().root / FOLDER
    with home.lock("dagster"):
        if not folder.exists():
            scratch = folder.with_name(".dagster.tmp")
            shutil.rmtree(scratch, ignore_errors=True)
            write_atomically(scratch / "dagster.yaml", SETTINGS.encode())
            with _instance(scratch) as instance:
                instance.get_dynamic_partitions(PARTITIONS)
            scratch.rename(folder)
    return folder


def _instance(folder: Path) -> dg.DagsterInstance:
    return dg.DagsterInstance.local_temp(str(folder), overrides=_OVERRIDES)


@contextmanager
def opened(home: Home) -> Iterator[dg.DagsterInstance]:
    try:
        with _instance(instance_folder(home)) as instance:
            yield instance
    except OperationalError as error:
        raise HomeError(f"Cannot record the run in {home.root}: {error.orig}") from error
    except DatabaseError as error:
        raise next(damaged_databases(home), error) from None
    except dg.Failure as failure:
        raise failure.__cause__ or failure from None
    except dg.DagsterExecutionInterruptedError:  # During a run, Ctrl-C is Dagster's to answer.
        raise KeyboardInterrupt from None


def record_run(home: Home, partition: Partition, work: Callable[[], None]) -> None:
    """Do the work as a run of one step, which then reports the assets. A failure is raised.

    A step for each asset would cost more than a small dump does.
    """

    @dg.op(out={})
    def run_stages(context: dg.OpExecutionContext) -> Iterator[Any]:
        with stopping_quietly(), explaining(context.log.info, context.run_id):
            work()
            yield from Recorder(context.instance, home).events(ORDER)

    @dg.job(description="A run of the command `natkey run`.")
    def natkey_run() -> None:
        run_stages()

    with opened(home) as instance:
        natkey_run.execute_in_process(QUIET, instance, tags={"natkey/partition": str(partition)})
