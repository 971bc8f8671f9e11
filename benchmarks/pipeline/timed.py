"""Run natkey through one interface, and print its CPU seconds without start-up.

Start-up is what the same call costs on the demo's 38 kB sample: imports, the model, a new home,
Dagster's records. A first call pays for the imports; a second is timed and taken off.
"""

import contextlib
import datetime
import io
import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import natkey_dagster as natkey
from natkey_dagster.cli.main import main as natkey_main
from natkey_dagster.memory import few_collections
from natkey_dagster.sample import DUMP

WIKI, DATE = "benchwiki", "2026-01-01"
seconds: dict[str, float] = {}


@contextlib.contextmanager
def timing(name: str) -> Iterator[None]:
    start = time.process_time()
    yield
    seconds[name] = time.process_time() - start


def command(*arguments: object) -> None:
    sys.argv[1:] = map(str, arguments)
    try:
        natkey_main()
    except SystemExit as stop:
        if stop.code:
            raise


def python(dump: Path, home: Path, date: str, workers: int | None = 1) -> None:
    natkey.run(dump, home=home, wiki=WIKI, date=date, workers=workers)


def cli(dump: Path, home: Path, date: str, workers: int | None = 1) -> None:
    count = ("--workers", workers) if workers else ()
    command("run", dump, "--home", home, "--wiki", WIKI, "--date", date, *count)


def dagster(dump: Path, home: Path, date: str, workers: int | None = 1) -> None:
    """The job that the UI and the sensor launch."""
    import dagster as dg

    from natkey_dagster.defs.definitions import defs
    from natkey_dagster.defs.instance import instance_folder
    from natkey_dagster.store.home import Home

    settings = {
        "home": {"path": str(home)},
        "dump": {"paths": [str(dump)]},
        "workers": {"count": workers},
    }
    config = {"resources": {name: {"config": each} for name, each in settings.items()}}
    with dg.DagsterInstance.from_config(str(instance_folder(Home.at(home)))) as instance:
        instance.add_dynamic_partitions("dump_dates", [f"{WIKI}-{date}"])
        defs.resolve_job_def("run_dump").execute_in_process(config, instance, f"{WIKI}-{date}")


@few_collections()
def stages(dump: Path, home: Path, date: str) -> None:
    from natkey_dagster.pipeline.engine.runner import advance
    from natkey_dagster.pipeline.engine.workers import Workers
    from natkey_dagster.pipeline.ingest import loading
    from natkey_dagster.pipeline.ingest.request import Request
    from natkey_dagster.pipeline.stages import STAGES
    from natkey_dagster.pipeline.upkeep import publish_and_tidy
    from natkey_dagster.store.home import Home
    from natkey_dagster.store.partition import Partition

    opened, partition = Home.at(home), Partition(WIKI, datetime.date.fromisoformat(date))
    with timing("sources"):
        loading.load(opened, partition, Request((dump,)), Workers(1))
    for stage in STAGES:
        with timing(stage.name):
            advance(opened, partition, stage, Workers(1))
    with timing("warehouse"):
        publish_and_tidy(opened)


def tables(dump: Path, home: Path, date: str) -> None:
    command("tables", dump, "--format", "jsonl")


def keys(dump: Path, home: Path, date: str) -> None:
    command("keys", dump, "--format", "jsonl", "--home", home)


def main(name: str, dump: str, home: str = "", date: str = DATE) -> None:
    interface = {each.__name__: each for each in (python, cli, dagster, stages, tables, keys)}[name]
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()):
        interface(DUMP, Path(scratch, "first"), DATE)
        with timing("start-up"):
            interface(DUMP, Path(scratch, "second"), DATE)
        fixed = dict(seconds)
        with timing("cpu"):
            interface(Path(dump), Path(home or Path(scratch, "home")), date)
    fixed["cpu"] = seconds.pop("start-up")
    print(json.dumps({name: spent - fixed[name] for name, spent in seconds.items()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
