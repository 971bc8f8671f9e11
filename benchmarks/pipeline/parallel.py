"""Print the wall seconds of each stage with so many workers, once they have started."""

import datetime
import json
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from natkey_dagster import sample
from natkey_dagster.memory import few_collections
from natkey_dagster.pipeline.engine.runner import advance
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest import loading
from natkey_dagster.pipeline.ingest.request import Request
from natkey_dagster.pipeline.running import run_partition
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.store.home import Home
from natkey_dagster.store.partition import Partition


def warm_up(folder: str) -> None:
    with Workers(1) as alone:
        run_partition(Home.at(folder), sample.PARTITION, Request((sample.DUMP,)), alone)


@few_collections()
def main(dump: str, count: str) -> None:
    partition, seconds = Partition("benchwiki", datetime.date(2026, 1, 1)), {}
    with tempfile.TemporaryDirectory() as scratch, Workers(int(count)) as workers:
        warm_up(f"{scratch}/first")
        list(workers.run(partial(warm_up, f"{scratch}/{at}") for at in range(workers.count)))
        home, request = Home.at(f"{scratch}/home"), Request((Path(dump),))
        steps = {"sources": partial(loading.load, home, partition, request, workers)}
        for stage in STAGES:
            steps[stage.name] = partial(advance, home, partition, stage, workers)
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            seconds[name] = time.perf_counter() - start
    print(json.dumps(seconds | {"all": sum(seconds.values())}))


if __name__ == "__main__":
    main(*sys.argv[1:])
