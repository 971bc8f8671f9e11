"""The assets with one partition for each wiki and dump date, and the warehouse that serves them."""

from functools import partial

import dagster as dg

from natkey_dagster.defs.declaring import declared
from natkey_dagster.defs.materializing import Results, materializing
from natkey_dagster.defs.resources import DumpResource, HomeResource
from natkey_dagster.defs.states import PARTITIONS, ancestors
from natkey_dagster.pipeline.engine.graph import upstream
from natkey_dagster.pipeline.engine.provenance import WAREHOUSE
from natkey_dagster.pipeline.engine.runner import advance
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest import loading
from natkey_dagster.pipeline.stages import STAGES, dump_files, extracted_tables
from natkey_dagster.pipeline.upkeep import publish_and_tidy
from natkey_dagster.store.partition import Partition
from natkey_dagster.store.views import views
from natkey_dagster.store.writing import CatalogueError
from natkey_dagster.training.steps import STEPS

DUMP_DATES = dg.DynamicPartitionsDefinition(name=PARTITIONS)
TAKE_FILES = (dump_files.STAGE, extracted_tables.STAGE)
"""Either can be a partition's first step."""
_FIRST = {
    "description": "The pages in one wiki and dump date's files: those in the run's config, or "
    "else those that were fetched into the home. The wikitext of their tables is stored."
}


def _asset_of(stage: Stage) -> dg.AssetsDefinition:
    @dg.asset(
        **declared(stage.name, "tables", **(_FIRST if stage is dump_files.STAGE else {})),
        partitions_def=DUMP_DATES,
    )
    def stage_asset(
        context: dg.AssetExecutionContext,
        home: HomeResource,
        dump: DumpResource,
        workers: dg.ResourceParam[Workers],
    ) -> Results:
        opened = home.open()

        def work() -> bool:
            partition, stages, is_loaded = Partition.parse(context.partition_key), [stage], False
            if stage in TAKE_FILES:
                is_loaded = loading.load(
                    opened, partition, dump.request(opened, partition), workers
                )
                stages = [*upstream(stage), stage]
            run = partial(advance, opened, partition, workers=workers, refresh=dump.refresh)
            try:
                worked = [run(each, along=_ready_along(context)) for each in stages]
            except CatalogueError:  # Of any stage in the pass. It is to fail its own asset's check.
                worked = [run(each) for each in stages]
            return is_loaded or worked[-1]

        yield from materializing(context, opened, work)

    return stage_asset


def _ready_along(context: dg.AssetExecutionContext) -> list[Stage]:
    """The run's stages that may share this one's pass: those that wait for no training in it."""
    selected = {key.to_user_string() for key in context.job_def.asset_layer.executable_asset_keys}
    awaited = (selected & STEPS.keys()) - ancestors(context.asset_key.to_user_string())
    return [each for each in STAGES if each.name in selected and not awaited & ancestors(each.name)]


@dg.asset(
    **declared(WAREHOUSE, "tables"),
    kinds={"duckdb"},
    metadata={"views": {name: view.description for name, view in views().items()}},
)
def warehouse(context: dg.AssetExecutionContext, home: HomeResource) -> Results:
    """`natkey.duckdb`: views such as `current_keys` over every load that has passed all stages."""
    yield from materializing(context, home.open(), lambda: publish_and_tidy(home.open()))


ASSETS = [*map(_asset_of, STAGES), warehouse]
