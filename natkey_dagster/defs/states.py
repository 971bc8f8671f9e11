"""What the home says of each asset: the versions of what it holds, and of what made that."""

from functools import cache, cached_property
from graphlib import TopologicalSorter
from itertools import chain
from typing import NamedTuple

from natkey_dagster.pipeline.engine.graph import BY_NAME, needs
from natkey_dagster.pipeline.engine.provenance import (
    WAREHOUSE,
    Provenance,
    digest,
    overall_version,
    provenances,
    warehouse_version,
)
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.published import PUBLISHED
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.partition import Partition
from natkey_dagster.store.warehouse import views_version
from natkey_dagster.training.receipts import NEVER_MADE, receipt_of
from natkey_dagster.training.steps import NONE, SOURCES, STEPS

PARTITIONS = "dump_dates"
MODELS = {
    "key_predictions": ["key_model", "label_files"],
    "relation_predictions": ["relation_model"],
}
"""The names in each stage's `models`, which the graph needs before it has a home."""
_SERVED = [
    stage.name
    for stage in STAGES
    if set(stage.outputs) & set(PUBLISHED) or not any(stage in needs(each) for each in STAGES)
]
DEPENDENCIES: dict[str, list[str]] = {
    **{name: [] for name in SOURCES},
    **{name: list(step.needs) for name, step in STEPS.items()},
    **{
        stage.name: [*(each.name for each in needs(stage)), *MODELS.get(stage.name, ())]
        for stage in STAGES
    },
    WAREHOUSE: _SERVED,
}
ORDER = tuple(TopologicalSorter(DEPENDENCIES).static_order())
"""Each asset after those that it reads."""


@cache
def ancestors(asset: str) -> frozenset[str]:
    return frozenset(each for name in DEPENDENCIES[asset] for each in (name, *ancestors(name)))


def code_version_of(asset: str) -> str:
    if asset in SOURCES:
        return "1"
    return (
        views_version() if asset == WAREHOUSE else (BY_NAME.get(asset) or STEPS[asset]).code_version
    )


def dataset_of(asset: str) -> Dataset | None:
    """The one whose columns, row count and preview the asset shows."""
    if asset in BY_NAME:
        return BY_NAME[asset].outputs[0]
    return STEPS[asset].dataset if asset in STEPS else None


class State(NamedTuple):
    asset: str
    partition: Partition | None
    provenance: Provenance

    @property
    def key(self) -> str | None:
        return str(self.partition) if self.partition else None

    @property
    def signature(self) -> str:
        version, code, inputs = self.provenance
        return digest(version, code, sorted(inputs.items()))


class HomeState:
    """A home at one moment."""

    def __init__(self, home: Home) -> None:
        self.home = home

    @cached_property
    def ledgers(self) -> dict[str, Ledger]:
        return {ledger.wiki: ledger for ledger in Ledger.all(Lake.of(self.home))}

    @cached_property
    def partitions(self) -> set[str]:
        return {str(load.partition) for ledger in self.ledgers.values() for load in ledger.loads}

    def overall_version(self, stage: str) -> str:
        loads = (load for ledger in self.ledgers.values() for load in ledger.loads)
        return overall_version(loads, BY_NAME[stage])

    def states(self, asset: str) -> list[State]:
        """One for each partition that is made, or at most one."""
        if asset in BY_NAME:
            made = (provenances(self.home, each, BY_NAME[asset]) for each in self.ledgers.values())
            return [State(asset, *each) for each in chain.from_iterable(made)]
        provenance = self._of_warehouse() if asset == WAREHOUSE else self._of_step(asset)
        return [State(asset, None, provenance)] if provenance else []

    def _of_warehouse(self) -> Provenance | None:
        """It serves every published load, since it renews itself when it is read."""
        if not self.home.warehouse.exists():
            return None
        loads = [load for ledger in self.ledgers.values() for load in ledger.published]
        inputs = {name: overall_version(loads, BY_NAME[name]) for name in _SERVED}
        return Provenance(warehouse_version(loads), views_version(), inputs)

    def _of_step(self, asset: str) -> Provenance | None:
        if asset in SOURCES:
            return Provenance(SOURCES[asset](self.home), code_version_of(asset), {})
        if receipt := receipt_of(self.home, asset):
            return Provenance(receipt.data_version, receipt.code_version, receipt.inputs)
        if model_id := (step := STEPS[asset]).model_id:
            inputs = {name: NONE if name in SOURCES else NEVER_MADE for name in step.needs}
            return Provenance(model_id(self.home), step.code_version, inputs)
        return None
