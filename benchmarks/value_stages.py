"""What typed values and families add to the CPU time of a run. Give each dump a process of its own.

python -m benchmarks.value_stages DUMP [--home DIR]
"""

import argparse
import tempfile
import time
from pathlib import Path

from natkey_dagster.memory import few_collections
from natkey_dagster.pipeline.engine.runner import advance
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest import loading
from natkey_dagster.pipeline.ingest.request import Request
from natkey_dagster.pipeline.running import partitions_for
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.pipeline.upkeep import publish_and_tidy
from natkey_dagster.store.home import Home

MEASURED = ("typed_values", "table_families", "row_changes")


@few_collections()
def seconds_by_stage(dump: Path, home: Home) -> dict[str, float]:
    request, seconds = Request((dump,)), {}
    with Workers(1) as workers:
        (partition,) = partitions_for(home, request, dump.name.split("-")[0], None, workers)
        loading.load(home, partition, request, workers)
        for stage in STAGES:
            start = time.process_time()
            advance(home, partition, stage, workers, False)
            seconds[stage.name] = time.process_time() - start
    publish_and_tidy(home)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--home", type=Path, help="keep the home here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        seconds = seconds_by_stage(arguments.dump, Home.at(arguments.home or Path(scratch, "home")))
    whole, added = time.process_time(), sum(seconds[name] for name in MEASURED)
    stages = " | ".join(f"{seconds[name]:.2f}" for name in MEASURED)
    print(f"| dump | run | {' | '.join(MEASURED)} | added |")
    print(f"| {arguments.dump.name} | {whole:.1f} | {stages} | {added / (whole - added):.0%} |")


if __name__ == "__main__":
    main()
