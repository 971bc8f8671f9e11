"""The stages after extraction. Each takes a wiki's loads in order, and each load once."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from natkey_dagster.errors import HomeError
from natkey_dagster.pipeline import changes, corpus, keying, matching, relating
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.job import Job, Task
from natkey_dagster.progress import track
from natkey_dagster.store.catalogue.changes import ROW_CHANGES
from natkey_dagster.store.catalogue.corpus import CONTAINMENT_INDEX, TABLE_JOINS
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.histories import EXTRACTED_TABLES, TABLE_HISTORIES
from natkey_dagster.store.catalogue.keys import KEY_FEATURES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS, RELATION_PREDICTIONS
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.partition import Partition


class Stage(NamedTuple):
    dataset: Dataset
    needs: tuple[Dataset, ...]
    plan: Callable[[Job], Iterable[Task]]
    activity: str
    needs_home: bool = False
    """Whether its tasks read the home itself, which a cluster's workers may not see."""


STAGES = (
    Stage(TABLE_HISTORIES, (EXTRACTED_TABLES,), matching.plan, "Matching tables"),
    Stage(CONTAINMENT_INDEX, (TABLE_HISTORIES,), corpus.plan_index, "Indexing columns"),
    Stage(
        KEY_FEATURES,
        (TABLE_HISTORIES, CONTAINMENT_INDEX),
        keying.plan_features,
        "Describing key candidates",
    ),
    Stage(KEY_PREDICTIONS, (KEY_FEATURES,), keying.plan_predictions, "Choosing keys"),
    Stage(ROW_CHANGES, (KEY_PREDICTIONS,), changes.plan, "Following rows"),
    Stage(TABLE_JOINS, (KEY_PREDICTIONS, CONTAINMENT_INDEX), corpus.plan_joins, "Finding joins"),
    Stage(RELATION_PREDICTIONS, (KEY_PREDICTIONS,), relating.plan, "Finding relations", True),
)


def advance(home: Home, partition: Partition, stage: Stage, workers: Workers) -> None:
    """Run a stage for the partition's loads, and for earlier ones that were interrupted."""
    name = stage.dataset.name
    with home.lock(partition.wiki):
        ledger = Ledger(Lake.of(home), partition.wiki)
        for load in ledger.loads:
            if name in load.receipts:
                continue
            if not all(dataset.name in load.receipts for dataset in stage.needs):
                break
            tasks = list(stage.plan(Job(home, ledger, load, workers.count)))
            results = workers.run(tasks, on_this_machine=stage.needs_home)
            done = track(results, stage.activity, len(tasks))
            ledger.record(load, name, [part for parts in done for part in parts])
    if not any(name in load.receipts for load in ledger.loads_of(partition.date)):
        needs = " and ".join(dataset.name for dataset in stage.needs)
        raise HomeError(f"{partition} is not ready for {name}: materialize {needs} first.")
