"""Stages run for a wiki: on what its open load changed, or on everything if they are stale."""

from xxhash import xxh3_64_hexdigest

from natkey_dagster.errors import HomeError
from natkey_dagster.pipeline.engine.context import StageContext
from natkey_dagster.pipeline.engine.graph import (
    BY_NAME,
    MIXED,
    is_revisiting,
    is_stale,
    pending,
    upstream,
    versions,
)
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.progress import track
from natkey_dagster.store.catalogue.sources import TABLE_SOURCES
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Delivery, Ledger
from natkey_dagster.store.partition import Partition

SECONDS_PER_SOURCE = 0.0007
"""Roughly, for all stages together."""


def advance(
    home: Home, partition: Partition, stage: Stage, workers: Workers, refresh: bool = False
) -> bool:
    """Bring a stage up to date, and say whether that took any work.

    New code or a new model reaches the tables that did not change only with `refresh`.
    """
    with Ledger.editing(home, partition.wiki) as ledger:
        _check_ready(ledger, partition, stage, refresh)
        is_everything = is_stale(home, ledger, stage, refresh)
        if not (is_everything or stage in pending(ledger)):
            return False
        for earlier in upstream(stage):
            if earlier in pending(ledger):
                _run(home, ledger, earlier, workers)
        done = [BY_NAME[name] for name in ledger.draft.done] if ledger.draft else []
        if any(stage in (each, *upstream(each)) for each in done):
            finish(home, ledger, workers)
        if not (is_everything or stage in pending(ledger)):
            return False
        if ledger.draft is None:
            ledger.open(Delivery(partition.date)).is_visible = True
        _run(home, ledger, stage, workers, is_everything)
        return True


def finish(home: Home, ledger: Ledger, workers: Workers) -> None:
    """Take the open load, if there is one, through the stages that it has yet to pass."""
    while waiting := pending(ledger):
        _run(home, ledger, waiting[0], workers)
    if ledger.draft:
        ledger.close()
        ledger.save()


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


def _run(
    home: Home, ledger: Ledger, stage: Stage, workers: Workers, is_everything: bool = False
) -> None:
    draft, load = ledger.draft, ledger.loads[-1]
    assert draft is not None
    is_everything = is_everything or is_stale(home, ledger, stage, refresh=False)
    now = versions(home, ledger, stage)
    sources = (
        p for p in ledger.files.of(TABLE_SOURCES).parts if is_everything or p.run == load.number
    )
    workers.expect(SECONDS_PER_SOURCE * sum(part.rows for part in sources))
    revisit = draft.revisit if is_revisiting(ledger, stage) else []
    tasks = list(
        stage.plan(StageContext(home, ledger, stage, workers.count, is_everything, revisit))
    )
    results = track(workers.run(tasks, stage.needs_home(home)), stage.activity, len(tasks))
    parts = sorted(part for each in results for part in each)

    before = now if is_everything else ledger.made_with[stage.name]
    if tasks or is_everything:
        ledger.made_with[stage.name] = {
            name: version if before.get(name) == version else MIXED for name, version in now.items()
        }
    draft.parts += parts
    draft.done.append(stage.name)
    if parts or (draft.backdated and any(dataset.keeps_past for dataset in stage.outputs)):
        change = ([part.path for part in parts], draft.backdated)
        load.results[stage.name] = xxh3_64_hexdigest(ascii(change).encode())
    if parts:
        draft.is_visible &= not stage.is_structural
    if not pending(ledger):
        ledger.close()
    ledger.save()
