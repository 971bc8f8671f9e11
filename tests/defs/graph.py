"""The asset graph as its user sees it: what can be launched, and what is shown as stale."""

import datetime
import hashlib

import dagster as dg
from dagster._core.definitions.data_version import CachingStaleStatusResolver
from dagster._core.loader import LoadingContextForTest

from natkey_dagster.defs.catching_up import catch_up
from natkey_dagster.defs.definitions import ALL_ASSETS, defs
from natkey_dagster.defs.instance import QUIET
from natkey_dagster.defs.resources import WorkersResource
from natkey_dagster.defs.tables import ASSETS
from natkey_dagster.store.home import Home
from tests.wikis import write_dump

FIRST, SECOND = "testwiki-2026-03-01", "testwiki-2026-03-02"
GRAPH = defs.resolve_asset_graph()


def arrive(day, edits, with_manifest=True):
    folder = Home.at().dumps / "testwiki" / str(datetime.date(2026, 3, day))
    path = write_dump(folder / f"testwiki-{folder.name}-p1p9.xml", edits)
    if with_manifest:
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        (folder / "SHA256SUMS").write_text(f"{digest}  {path.name}\n")
    return path


def launch(instance, partition, *assets, config=None, **options):
    """Materialize these assets, or else those of the group `tables`."""
    if partition:
        instance.add_dynamic_partitions("dump_dates", [partition])
    return dg.materialize(
        ALL_ASSETS,
        QUIET | (config or {}),
        instance,
        {**defs.resources, "workers": WorkersResource(count=1)},
        partition_key=partition,
        selection=list(assets) or ASSETS,
        **options,
    )


def status(instance, asset, partition=None):
    """FRESH, STALE or MISSING."""
    judge = CachingStaleStatusResolver(instance, GRAPH, LoadingContextForTest(instance))
    key = dg.AssetKey(asset)
    return judge.get_status(key, partition if GRAPH.get(key).is_partitioned else None).value


def statuses(instance, partition=None):
    """Of every asset, after the sensor's next tick."""
    catch_up(instance, Home.at())
    judge = CachingStaleStatusResolver(instance, GRAPH, LoadingContextForTest(instance))
    return {
        node.key.to_user_string(): judge.get_status(
            node.key, partition if node.is_partitioned else None
        ).value
        for node in GRAPH.asset_nodes
    }


def stale(instance, partition=None):
    return {name for name, status in statuses(instance, partition).items() if status == "STALE"}


def latest(instance, asset, partition=None):
    wanted = dg.AssetRecordsFilter(dg.AssetKey(asset), asset_partitions=partition and [partition])
    return instance.fetch_materializations(wanted, limit=1).records[0].asset_materialization


def version(instance, asset, partition=None):
    return latest(instance, asset, partition).tags["dagster/data_version"]
