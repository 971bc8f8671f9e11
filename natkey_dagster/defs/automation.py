"""What keeps a home current: a job for each dump date, its sensor, and the daily fetch."""

import json
from typing import Any

import dagster as dg
from pydantic import Field

from natkey_dagster import sample
from natkey_dagster.defs.catching_up import catch_up
from natkey_dagster.defs.materializing import explaining
from natkey_dagster.defs.resources import HomeResource
from natkey_dagster.defs.tables import ASSETS, DUMP_DATES
from natkey_dagster.pipeline.ingest.arrivals import waiting_dumps
from natkey_dagster.pipeline.ingest.fetching import fetch_all_increments
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.partition import Partition

run_dump = dg.define_asset_job(
    "run_dump", ASSETS, description="From one dump date's files to the warehouse."
)


@dg.sensor(job=run_dump, default_status=dg.DefaultSensorStatus.RUNNING)
def new_dumps(context: dg.SensorEvaluationContext, home: HomeResource) -> dg.SensorResult:
    """Adds a partition for each dump that has wholly arrived, and runs them oldest first.

    A wiki gets one run at a time. A delivery whose run failed is not tried again by itself.
    """
    waiting = waiting_dumps(home.open())
    requested = set(json.loads(context.cursor or "[]")) & waiting.keys()
    requests: dict[str, dg.RunRequest] = {}
    for delivery, partition in waiting.items():
        busy = partition.wiki in requests or home.open().is_locked(partition.wiki)
        if delivery not in requested and not busy:
            requests[partition.wiki] = dg.RunRequest(delivery, partition_key=str(partition))
            requested.add(delivery)
    return dg.SensorResult(
        run_requests=list(requests.values()),
        dynamic_partitions_requests=_partition_requests(home.open(), set(waiting.values())),
        cursor=json.dumps(sorted(requested)),
    )


def _partition_requests(home: Home, waiting: set[Partition]) -> list[Any]:
    """A home with nothing else to materialize is offered the sample's partition."""
    wikis = Ledger.wikis(Lake.of(home))
    keys, offer = sorted(map(str, waiting)), [str(sample.PARTITION)]
    if not (keys or wikis):
        return [DUMP_DATES.build_add_request(offer)]
    is_wanted = sample.PARTITION.wiki in wikis or sample.PARTITION in waiting
    withdrawal = [] if is_wanted else [DUMP_DATES.build_delete_request(offer)]
    return [DUMP_DATES.build_add_request(keys), *withdrawal]


@dg.sensor(default_status=dg.DefaultSensorStatus.RUNNING, minimum_interval_seconds=15)
def outside_work(context: dg.SensorEvaluationContext, home: HomeResource) -> dg.SkipReason:
    """Shows in the graph what commands, the Python interface or new label files have changed."""
    return dg.SkipReason(f"Materializations reported: {catch_up(context.instance, home.open())}.")


stale_assets = dg.AutomationConditionSensorDefinition(
    "stale_assets",
    target=dg.AssetSelection.all(),
    description="Materializes an asset when its code or one of its inputs has changed.",
)


class FetchConfig(dg.Config):
    wikis: list[str] = Field([], description="Default: every wiki in the home.")
    contact: str | None = Field(None, description="Your e-mail address. Default: $NATKEY_CONTACT.")
    mirror: str | None = Field(None, description="Default: $NATKEY_MIRROR, or Wikimedia's server.")


@dg.op
def fetch_missing_days(
    context: dg.OpExecutionContext, config: FetchConfig, home: HomeResource
) -> None:
    with explaining(context.log.info, context.run_id):
        fetch_all_increments(home.open(), config.wikis, config.contact, config.mirror)


@dg.job(description="Fetches the daily increments that the home lacks. The sensor then runs them.")
def fetch_daily() -> None:
    fetch_missing_days()


daily_increments = dg.ScheduleDefinition(
    name="daily_increments",
    job=fetch_daily,
    cron_schedule="0 18 * * *",
    execution_timezone="UTC",
    default_status=dg.DefaultScheduleStatus.STOPPED,
)
