"""The assets with one partition for each wiki and dump date, and the warehouse that serves them."""

import dagster as dg
import polars as pl

from natkey_dagster.defs.described import described, materialized
from natkey_dagster.defs.resources import DumpResource, HomeResource
from natkey_dagster.pipeline.engine.graph import needs, upstream
from natkey_dagster.pipeline.engine.runner import advance
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest import loading
from natkey_dagster.pipeline.stages import STAGES
from natkey_dagster.pipeline.summary import summarize
from natkey_dagster.pipeline.upkeep import publish_and_tidy
from natkey_dagster.store.catalogue.pages import DUMP_FILES
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.partition import Partition
from natkey_dagster.store.views import views

DUMP_DATES = dg.DynamicPartitionsDefinition(name="dump_dates")
MODELS = {"key_predictions": ["key_model"], "relation_predictions": ["relation_model"]}


@dg.asset(**described(DUMP_FILES), partitions_def=DUMP_DATES, group_name="tables")
def dump_files(
    context: dg.AssetExecutionContext,
    home: HomeResource,
    dump: DumpResource,
    workers: dg.ResourceParam[Workers],
) -> dg.MaterializeResult:
    partition = Partition.parse(context.partition_key)
    request = dump.request(home.open(), partition)
    loading.load(home.open(), partition, request, workers)
    advance(home.open(), partition, STAGES[0], workers, dump.refresh)
    paths = dict.fromkeys([*request.paths, *request.templates])
    return materialized(DUMP_FILES, [DUMP_FILES.table((str(p), p.stat().st_size) for p in paths)])


def _asset_of(stage: Stage) -> dg.AssetsDefinition:
    dataset = stage.outputs[0]

    @dg.asset(
        **described(dataset),
        deps=[*(each.name for each in needs(stage)), *MODELS.get(stage.name, [])],
        partitions_def=DUMP_DATES,
        group_name="tables",
    )
    def stage_asset(
        context: dg.AssetExecutionContext,
        home: HomeResource,
        dump: DumpResource,
        workers: dg.ResourceParam[Workers],
    ) -> dg.MaterializeResult:
        partition = Partition.parse(context.partition_key)
        if stage.name == "extracted_tables":  # It can be launched with files, as the first step.
            loading.load(home.open(), partition, dump.request(home.open(), partition), workers)
            for earlier in upstream(stage):
                advance(home.open(), partition, earlier, workers, dump.refresh)
        advance(home.open(), partition, stage, workers, dump.refresh)
        ledger = Ledger(Lake.of(home.open()), partition.wiki)
        is_own = pl.col("load").is_in([load.number for load in ledger.loads_of(partition.date)])
        frames = ledger.files.frames(dataset, dataset.schema.names, where=is_own)
        return materialized(dataset, (dataset.conform(each.to_arrow()) for each in frames))

    return stage_asset


@dg.asset(
    deps=[stage.name for stage in STAGES if not any(stage in needs(each) for each in STAGES)],
    group_name="tables",
    kinds={"duckdb"},
    metadata={"views": {name: view.description for name, view in views().items()}},
)
def warehouse(home: HomeResource) -> dg.MaterializeResult:
    """`natkey.duckdb`: views such as `current_keys` over every load that has passed all stages."""
    publish_and_tidy(home.open())
    wikis = summarize(home.open())
    return dg.MaterializeResult(
        metadata={
            "path": dg.MetadataValue.path(home.open().warehouse),
            "dagster/row_count": sum(wiki.tables for wiki in wikis),
            "tables with a key": sum(wiki.keyed_tables for wiki in wikis),
        }
    )


ASSETS = [dump_files, *map(_asset_of, STAGES[1:]), warehouse]
