"""Every asset, materialized on the sample."""

import dagster as dg

from natkey_dagster import sample
from natkey_dagster.defs.definitions import ALL_ASSETS
from natkey_dagster.defs.instance import QUIET, opened
from natkey_dagster.defs.resources import DumpResource, HomeResource, WorkersResource
from natkey_dagster.defs.states import PARTITIONS
from natkey_dagster.store.home import Home

SMALL = {
    "key_model": {"config": {"members": 2, "trees": 40, "epochs": 8}},
    "key_ablation": {
        "config": {"protocols": ["unseen"], "other_methods": ["U"], "feature_sets": ["L", "LS"]}
    },
}


def run_demo(home: Home) -> None:
    sample.furnish(home)
    resources = {
        "home": HomeResource(path=str(home.root)),
        "dump": DumpResource(),
        "workers": WorkersResource(count=1),
        "io_manager": dg.InMemoryIOManager(),
    }
    with opened(home) as instance:
        instance.add_dynamic_partitions(PARTITIONS, [str(sample.PARTITION)])
        dg.materialize(
            ALL_ASSETS,
            QUIET | {"ops": SMALL},
            instance,
            resources,
            partition_key=str(sample.PARTITION),
        )
