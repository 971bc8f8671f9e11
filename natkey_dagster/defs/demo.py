"""Every asset, materialized on the sample."""

from natkey_dagster import sample
from natkey_dagster.defs.definitions import ALL_ASSETS
from natkey_dagster.defs.instance import materialize
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest.request import Request
from natkey_dagster.store.home import Home

SMALL = {
    "key_model": {"config": {"members": 2, "trees": 40, "epochs": 8}},
    "key_ablation": {
        "config": {"protocols": ["unseen"], "other_methods": ["U"], "feature_sets": ["L", "LS"]}
    },
}


def run_demo(home: Home) -> None:
    sample.furnish(home)
    with Workers(1) as workers:
        materialize(home, sample.PARTITION, Request((sample.DUMP,)), workers, ALL_ASSETS, SMALL)
