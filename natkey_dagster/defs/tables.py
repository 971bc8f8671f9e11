"""The assets with one partition for each wiki and dump date, and the warehouse that serves them."""

import dagster as dg

from natkey_dagster.defs.described import described, materialized
from natkey_dagster.defs.resources import DumpResource, HomeResource
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest import loading
from natkey_dagster.pipeline.stages import STAGES, Stage, advance
from natkey_dagster.pipeline.summary import summarize
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.histories import DUMP_FILES, EXTRACTED_TABLES, REJECTED
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.partition import Partition
from natkey_dagster.store.views import views
from natkey_dagster.store.warehouse import publish

DUMP_DATES = dg.DynamicPartitionsDefinition(name="dump_dates")
MODELS = {"key_predictions": ["key_model"], "relation_predictions": ["relation_model"]}
LAST_STAGES = ["row_changes", "table_joins", "relation_predictions"]


@dg.asset(**described(DUMP_FILES), partitions_def=DUMP_DATES, group_name="tables")
def dump_files(
    context: dg.AssetExecutionContext, home: HomeResource, dump: DumpResource
) -> dg.MaterializeResult:
    paths = dump.request(home.open(), Partition.parse(context.partition_key)).paths
    files = DUMP_FILES.table((str(path), path.stat().st_size) for path in dict.fromkeys(paths))
    return materialized(DUMP_FILES, [files])


@dg.asset(
    **described(EXTRACTED_TABLES), deps=[dump_files], partitions_def=DUMP_DATES, group_name="tables"
)
def extracted_tables(
    context: dg.AssetExecutionContext,
    home: HomeResource,
    dump: DumpResource,
    workers: dg.ResourceParam[Workers],
) -> dg.MaterializeResult:
    partition = Partition.parse(context.partition_key)
    loading.load(home.open(), partition, dump.request(home.open(), partition), workers)
    return _stored(home.open(), partition, EXTRACTED_TABLES, REJECTED)


def _asset_of(stage: Stage) -> dg.AssetsDefinition:
    @dg.asset(
        **described(stage.dataset),
        deps=[*(each.name for each in stage.needs), *MODELS.get(stage.dataset.name, [])],
        partitions_def=DUMP_DATES,
        group_name="tables",
    )
    def stage_asset(
        context: dg.AssetExecutionContext, home: HomeResource, workers: dg.ResourceParam[Workers]
    ) -> dg.MaterializeResult:
        partition = Partition.parse(context.partition_key)
        advance(home.open(), partition, stage, workers)
        return _stored(home.open(), partition, stage.dataset)

    return stage_asset


def _stored(
    home: Home, partition: Partition, dataset: Dataset, *counted: Dataset
) -> dg.MaterializeResult:
    """Report on what the partition's loads added."""
    ledger = Ledger(Lake.of(home), partition.wiki)
    shelf = ledger.shelf(ledger.loads_of(partition.date))
    tables = (
        ledger.lake.scan([part]).to_table(columns=dataset.schema.names)
        for part in shelf.of(dataset).parts
    )
    return materialized(dataset, tables, {each.name: shelf.count(each) for each in counted})


@dg.asset(
    deps=LAST_STAGES,
    group_name="tables",
    kinds={"duckdb"},
    metadata={"views": {name: view.description for name, view in views().items()}},
)
def warehouse(home: HomeResource) -> dg.MaterializeResult:
    """`natkey.duckdb`: views such as `current_keys` over every load that has passed all stages."""
    publish(home.open())
    wikis = summarize(home.open())
    return dg.MaterializeResult(
        metadata={
            "path": dg.MetadataValue.path(home.open().warehouse),
            "dagster/row_count": sum(wiki.tables for wiki in wikis),
            "tables with a key": sum(wiki.keyed_tables for wiki in wikis),
        }
    )


ASSETS = [dump_files, extracted_tables, *map(_asset_of, STAGES), warehouse]
