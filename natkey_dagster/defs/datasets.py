"""The asset that gathers a family of tables into one dataset."""

import dagster as dg
from pydantic import Field

from natkey_dagster.defs.resources import HomeResource
from natkey_dagster.outputs import datasets


class CollectConfig(dg.Config):
    table_id: str = Field("", description="Any table of the family. By default, the largest's.")


@dg.asset(deps=["warehouse"], group_name="datasets", kinds={"parquet"})
def collected_tables(home: HomeResource, config: CollectConfig) -> dg.MaterializeResult:
    """What `natkey collect` gives: a table and all like it, as `collected/<table_id>.parquet`."""
    opened = home.open()
    table_id = config.table_id or next(iter(datasets.families(opened)["family_id"]), None)
    if table_id is None:
        return dg.MaterializeResult(metadata={"dagster/row_count": 0})
    frame, path = datasets.collected(opened, table_id), opened.collected / f"{table_id}.parquet"
    datasets.write_dataset(frame, path)
    columns = [dg.TableColumn(name, str(dtype)) for name, dtype in frame.schema.items()]
    return dg.MaterializeResult(
        metadata={
            "path": dg.MetadataValue.path(path),
            "dagster/row_count": len(frame),
            "dagster/column_schema": dg.TableSchema(columns),
            "tables": frame["table_id"].n_unique(),
        }
    )
