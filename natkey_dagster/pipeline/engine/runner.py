"""Stages run for a wiki: on what its open load changed, or on everything if they are stale."""

from collections.abc import Collection, Iterable

from natkey_dagster.errors import HomeError
from natkey_dagster.pipeline.engine.graph import (
    BY_NAME,
    is_stale,
    pending,
    upstream,
)
from natkey_dagster.pipeline.engine.passes import run_pass
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Delivery, Ledger
from natkey_dagster.store.partition import Partition


def advance(
    home: Home,
    partition: Partition,
    stage: Stage,
    workers: Workers,
    refresh: bool = False,
    along: Collection[Stage] = (),
) -> bool:
    """Bring a stage up to date, and say whether that took any work.

    New code or a new model reaches the tables that did not change only with `refresh`. Later
    stages of `along` may be done in the same pass.
    """
    with Ledger.editing(home, partition.wiki) as ledger:
        return _advance(home, ledger, partition, stage, workers, refresh, along)


def advance_all(home: Home, partition: Partition, workers: Workers, refresh: bool = False) -> None:
    """The same for every stage. A large wiki's ledger is not worth reading for each."""
    with Ledger.editing(home, partition.wiki) as ledger:
        for stage in STAGES:
            _advance(home, ledger, partition, stage, workers, refresh, STAGES)


def _advance(
    home: Home,
    ledger: Ledger,
    partition: Partition,
    stage: Stage,
    workers: Workers,
    refresh: bool,
    along: Collection[Stage],
) -> bool:
    _check_ready(ledger, partition, stage, refresh)
    is_everything = is_stale(home, ledger, stage, refresh)
    if not (is_everything or stage in pending(ledger)):
        return False
    for earlier in upstream(stage):
        if earlier in pending(ledger):
            run_pass(home, ledger, earlier, workers)
    done = [BY_NAME[name] for name in ledger.draft.done] if ledger.draft else []
    if any(stage in (each, *upstream(each)) for each in done):
        finish(home, ledger, workers)
    if not (is_everything or stage in pending(ledger)):
        return False
    if ledger.draft is None:
        ledger.open(Delivery(partition.date)).is_visible = True
    run_pass(home, ledger, stage, workers, refresh, along)
    return True


def finish(home: Home, ledger: Ledger, workers: Workers) -> None:
    """Take the open load, if there is one, through the stages that it has yet to pass."""
    while waiting := pending(ledger):
        run_pass(home, ledger, waiting[0], workers, along=STAGES)
    if ledger.draft:
        ledger.close()
        ledger.save()


def work_again(
    home: Home, ledger: Ledger, page_ids: Iterable[int], stage: str, workers: Workers
) -> None:
    """Take these pages through the stages from this one on, as a load of its own."""
    finish(home, ledger, workers)
    draft = ledger.open(Delivery(ledger.latest.date))
    draft.revisit, draft.revisit_from = sorted(page_ids), stage
    finish(home, ledger, workers)


def _check_ready(ledger: Ledger, partition: Partition, stage: Stage, refresh: bool) -> None:
    """A partition's own load passes the stages in order, and new code needs new inputs."""
    is_own = ledger.draft and ledger.loads[-1].partition == partition
    missing = [
        each.name
        for each in upstream(stage)
        if (is_own and each in pending(ledger))
        or (refresh and ledger.made_with.get(each.name, {}).get("code") != each.code_version)
    ]
    if not ledger.loads_of(partition.date):
        missing = [STAGES[0].name]
    if names := ", ".join(missing):
        raise HomeError(f"{partition} is not ready for {stage.name}: materialize {names} first.")
