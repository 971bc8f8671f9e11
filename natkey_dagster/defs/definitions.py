"""The whole graph. `workspace.yaml` and `natkey ui` load this module."""

from typing import Any

import dagster as dg

from natkey_dagster.defs import automation, datasets, keys, relations, sources, tables
from natkey_dagster.defs.resources import DumpResource, HomeResource, WorkersResource

ALL_ASSETS: list[Any] = [
    *tables.ASSETS,
    *dg.load_assets_from_modules([sources, keys, relations, datasets]),
]

defs = dg.Definitions(
    assets=ALL_ASSETS,
    jobs=[automation.run_dump, automation.fetch_daily],
    sensors=[automation.new_dumps, automation.outside_work, automation.stale_assets],
    schedules=[automation.daily_increments],
    resources={
        "home": HomeResource(),
        "dump": DumpResource(),
        "workers": WorkersResource(),
        # Assets hand each other Parquet files. Dagster's default would store pickles.
        "io_manager": dg.InMemoryIOManager(),
    },
    # The workers do the parallel work; a process for each step would only repeat the imports.
    executor=dg.in_process_executor,
)
