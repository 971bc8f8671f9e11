"""One pass over an open load: a stage, and the later ones that can share its slices."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain

from xxhash import xxh3_64_hexdigest

from natkey_dagster.pipeline.engine.context import Pagewise, StageContext
from natkey_dagster.pipeline.engine.graph import (
    MIXED,
    downstream,
    is_revisiting,
    is_stale,
    pending,
    upstream,
    versions,
)
from natkey_dagster.pipeline.engine.slices import work_through
from natkey_dagster.pipeline.engine.stage import Stage, Task, Versions
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.progress import track
from natkey_dagster.store.catalogue.sources import TABLE_SOURCES
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Part
from natkey_dagster.store.ledger import Ledger

SECONDS_PER_SOURCE = 0.001
"""Roughly, for all stages together."""


def run_pass(
    home: Home,
    ledger: Ledger,
    stage: Stage,
    workers: Workers,
    refresh: bool = False,
    along: Collection[Stage] = (),
) -> None:
    def context_of(each: Stage) -> StageContext:
        is_everything = is_stale(home, ledger, each, refresh)
        sources = ledger.files.of(TABLE_SOURCES).parts
        count = sum(p.rows for p in sources if is_everything or p.run == ledger.last_number)
        workers.expect(SECONDS_PER_SOURCE * count)
        revisits = is_revisiting(ledger, each)
        return StageContext.of(home, ledger, each, workers.count, is_everything, revisits)

    contexts = [context_of(stage)]
    plan = stage.plan(contexts[0])
    if isinstance(plan, Pagewise):
        able = [each for each in along if not (workers.are_remote and each.needs_home(home))]
        later = list(_followers(contexts[0], able, context_of))
        contexts += [each.context for each in later]
        tasks = [
            partial(
                work_through,
                plan.work,
                pages,
                [(each.work, each.context.within(pages.files.pages)) for each in later],
            )
            for pages in plan.slices()
        ]
    else:
        tasks = [partial(_named, stage.name, task) for task in plan]
    made_with = [versions(home, ledger, each.stage) for each in contexts]
    results = list(track(workers.run(tasks, stage.needs_home(home)), stage.activity, len(tasks)))
    for context, now in zip(contexts, made_with, strict=True):
        written = [each[context.stage.name] for each in results if context.stage.name in each]
        _record(context, now, written)
    if not pending(ledger):
        ledger.close()
    ledger.save()


def _named(stage: str, task: Task) -> dict[str, list[Part]]:
    return {stage: task()}


def _followers(
    first: StageContext, able: Collection[Stage], context_of: Callable[[Stage], StageContext]
) -> Iterator[Pagewise]:
    """The plans of the later stages that can work on the first one's slices, straight after it.

    Such a stage reads only what the pass has in hand, and waits for no stage outside the pass.
    """
    draft, later = first.ledger.draft, downstream(first.stage)
    assert draft is not None
    outside = {*pending(first.ledger), *later} - {first.stage}
    in_hand = {*first.inputs, *first.stage.outputs}
    for stage in (each for each in later if each in able and each.name not in draft.done):
        is_ready = in_hand.issuperset(stage.inputs) and outside.isdisjoint(upstream(stage))
        if is_ready and (plan := _plan_within(first, context_of(stage))):
            outside.remove(stage)
            in_hand.update(stage.outputs)
            yield plan


def _plan_within(first: StageContext, later: StageContext) -> Pagewise | None:
    """None if the later stage may have work on pages that the first one's slices lack."""
    has_own_pages = later.is_everything or (later.revisit and not first.revisit)
    if has_own_pages and not first.is_everything:
        return None
    plan = later.stage.plan(later)
    return plan if isinstance(plan, Pagewise) and plan.scope is None else None


def _record(context: StageContext, now: Versions, written: list[list[Part]]) -> None:
    ledger, stage, parts = context.ledger, context.stage, sorted(chain.from_iterable(written))
    draft = ledger.draft
    assert draft is not None
    if written or context.is_everything:
        before = now if context.is_everything else ledger.made_with[stage.name]
        ledger.made_with[stage.name] = {
            name: version if before.get(name) == version else MIXED for name, version in now.items()
        }
    draft.parts += parts
    draft.done.append(stage.name)
    if parts or (draft.backdated and any(dataset.keeps_past for dataset in stage.outputs)):
        change = ([part.path for part in parts], draft.backdated)
        ledger.loads[-1].results[stage.name] = xxh3_64_hexdigest(ascii(change).encode())
    if parts:
        draft.is_visible &= not stage.is_structural
