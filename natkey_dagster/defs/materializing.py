"""What every asset does around its work: it logs, fails with the cause, and says what it holds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import dagster as dg

from natkey_dagster.defs.catching_up import Recorder
from natkey_dagster.defs.checks import broken_catalogue, check_results
from natkey_dagster.defs.previews import metadata_of
from natkey_dagster.defs.states import ancestors
from natkey_dagster.errors import NatkeyError
from natkey_dagster.progress import also_logging
from natkey_dagster.store.home import Home
from natkey_dagster.store.tracking import dagster_run
from natkey_dagster.store.writing import CatalogueError
from natkey_dagster.training.receipts import Facts, make

Results = Iterator[dg.MaterializeResult | dg.AssetCheckResult]
STATUS, MADE = "status", dg.MetadataValue.text("made")


def materializing(
    context: dg.AssetExecutionContext, home: Home, work: Callable[[], bool]
) -> Results:
    """`work` brings the asset up to date, and says whether there was anything to do."""
    asset = context.asset_key.to_user_string()
    with explaining(context.log.info, context.run.run_id):
        try:
            is_new = work()
        except CatalogueError as error:
            if context.selected_asset_check_keys:
                yield broken_catalogue(error.dataset, error.offences)
            raise
        recorder = Recorder(context.instance, home)
        key = context.partition_key if context.assets_def.partitions_def else None
        state = next((each for each in recorder.now.states(asset) if each.key == key), None)
        if state is None:
            raise NatkeyError(f"{asset} lacks part of a load. Materialize the assets before it.")
        earlier = recorder.reported.by_run(context.run.run_id, ancestors(asset))
        if any(each.metadata.get(STATUS) == MADE for each in earlier.values()):
            # It may have been made in the same pass as one of those.
            is_new |= recorder.reported.signatures(asset).get(key) != state.signature
        recorder.report({asset} | (ancestors(asset) - earlier.keys()), but=state)
        (metadata,) = metadata_of(recorder.now, [state])
        checks = list(check_results(recorder.now, asset))
    if not is_new:
        context.log.info(f"{asset} is up to date.")
    yield dg.MaterializeResult(
        metadata={STATUS: MADE if is_new else "up to date"} | metadata,
        check_results=checks,
        data_version=dg.DataVersion(state.provenance.data_version),
        tags=recorder.tags(state),
    )


def making(
    context: dg.AssetExecutionContext,
    home: Home,
    build: Callable[[], Facts | None],
    config: dg.Config | None = None,
) -> Results:
    """The same for a step, which is built unless its code, inputs and config are as before."""
    step, settings = context.asset_key.to_user_string(), config.model_dump() if config else {}
    force = settings.pop("force", False)
    yield from materializing(context, home, lambda: make(home, step, build, settings, force))


@contextmanager
def explaining(log: Callable[[str], None], run_id: str) -> Iterator[None]:
    """Messages go to the run's log, MLflow's runs link to it, and a failure is its cause alone."""
    token = dagster_run.set(run_id)
    try:
        with also_logging(log):
            yield
    except (NatkeyError, OSError) as error:
        raise dg.Failure(str(error), allow_retries=isinstance(error, OSError)) from error
    finally:
        dagster_run.reset(token)
