"""The asset that gathers a family of tables into one dataset."""

import dagster as dg
from pydantic import Field

from natkey_dagster.defs.declaring import declared
from natkey_dagster.defs.materializing import Results, making
from natkey_dagster.defs.resources import HomeResource
from natkey_dagster.outputs import datasets
from natkey_dagster.training.receipts import Facts


class CollectConfig(dg.Config):
    table_id: str = Field("", description="Any table of the family. By default, the largest's.")


@dg.asset(**declared("collected_tables", "datasets"), kinds={"parquet"})
def collected_tables(
    context: dg.AssetExecutionContext, home: HomeResource, config: CollectConfig
) -> Results:
    """What `natkey collect` gives: a table and all like it, as `collected/<table_id>.parquet`."""
    opened = home.open()

    def collect() -> Facts:
        table_id = config.table_id or next(iter(datasets.families(opened)["family_id"]), None)
        if table_id is None:
            return {"dagster/row_count": 0}
        frame, path = datasets.collected(opened, table_id), opened.collected / f"{table_id}.parquet"
        datasets.write_dataset(frame, path)
        return {
            "file": path.name,
            "dagster/row_count": len(frame),
            "columns": frame.width,
            "tables": frame["table_id"].n_unique(),
        }

    yield from making(context, opened, collect, config)
