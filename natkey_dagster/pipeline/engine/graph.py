"""What the stages' declarations imply: their order, and which of them has work to do."""

from functools import cache

from natkey_dagster.pipeline.engine.stage import Stage, Versions
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.sources import SOURCES
from natkey_dagster.store.catalogue.tables import FAILURES
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger

MIXED = "mixed"
"""The version of results that were not all made with the same one."""
BY_NAME = {stage.name: stage for stage in STAGES}
PRODUCERS = dict.fromkeys(SOURCES, STAGES[0]) | {
    dataset: stage for stage in STAGES for dataset in stage.outputs
}
DATASETS: tuple[Dataset, ...] = (*PRODUCERS, FAILURES)


@cache
def needs(stage: Stage) -> tuple[Stage, ...]:
    """The stages whose datasets it reads."""
    read = {PRODUCERS[dataset] for dataset in (*stage.inputs, *stage.lookups)}
    return tuple(each for each in STAGES if each in read and each != stage)


@cache
def upstream(stage: Stage) -> tuple[Stage, ...]:
    found = {each for needed in needs(stage) for each in (needed, *upstream(needed))}
    return tuple(each for each in STAGES if each in found)


def downstream(stage: Stage) -> list[Stage]:
    return [each for each in STAGES if stage in upstream(each)]


def versions(home: Home, ledger: Ledger, stage: Stage) -> Versions:
    """Of the code, models and settings with which the stage would run now."""
    return {"code": stage.code_version} | stage.models(home, ledger) | stage.settings(home, ledger)


def is_stale(home: Home, ledger: Ledger, stage: Stage, refresh: bool = True) -> bool:
    """Whether all its results are to be made again. Without `refresh`, only settings count."""
    if (made_with := ledger.made_with.get(stage.name)) is None:
        return True
    now = versions(home, ledger, stage) if refresh else stage.settings(home, ledger)
    return any(made_with.get(name) != version for name, version in now.items())


def is_revisiting(ledger: Ledger, stage: Stage) -> bool:
    draft = ledger.draft
    return bool(
        draft
        and draft.revisit
        and draft.revisit_from in (None, stage.name, *(each.name for each in upstream(stage)))
    )


def pending(ledger: Ledger) -> list[Stage]:
    """The stages that the open load has yet to pass. One whose inputs stay the same is spared."""
    if (draft := ledger.draft) is None:
        return []
    load = ledger.loads[-1]
    changed = {part.dataset for part in draft.parts if part.run == load.number}
    waiting: list[Stage] = []
    for stage in STAGES:
        has_work = (
            any(dataset.name in changed for dataset in stage.inputs)
            or any(each in waiting for each in needs(stage))
            or is_revisiting(ledger, stage)
            or (stage == STAGES[0] and bool(load.delivery.files or load.delivery.complete))
        )
        if has_work and stage.name not in draft.done:
            waiting.append(stage)
    return waiting
