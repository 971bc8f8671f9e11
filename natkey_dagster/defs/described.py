"""An asset's description, column schema, row count, preview and check, all from the catalogue.

@dg.asset(**described(DATASET), deps=[...])
def some_asset(home: HomeResource) -> dg.MaterializeResult:
    return materialized(DATASET, [table])
"""

from collections.abc import Iterable, Mapping
from typing import Any

import dagster as dg
import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.checks import offences

CHECK = "matches_catalogue"
PREVIEW_ROWS = 5
PREVIEW_CHARACTERS = 80


def described(dataset: Dataset) -> dict[str, Any]:
    """Arguments for `dg.asset`. The asset must return `materialized(dataset, ...)`."""
    columns = [
        dg.TableColumn(name, str(type_), description, dg.TableColumnConstraints(nullable))
        for name, type_, description, nullable in dataset.fields
    ]
    rule = "Columns have their declared types, and required ones are filled."
    if dataset.key:
        rule += f" No two rows share ({', '.join(dataset.key)})."
    return {
        "name": dataset.name,
        "description": dataset.description,
        "kinds": {"parquet"},
        "metadata": {"dagster/column_schema": dg.TableSchema(columns)},
        "check_specs": [dg.AssetCheckSpec(CHECK, asset=dataset.name, description=rule)],
    }


def materialized(
    dataset: Dataset, tables: Iterable[pa.Table], metadata: Mapping[str, Any] | None = None
) -> dg.MaterializeResult:
    """Count, preview and check the rows, which come one file at a time."""
    count, found = 0, []
    preview: list[dict[str, Any]] = []
    for table in tables:
        count += table.num_rows
        found += offences(dataset, table)
        declared = [name for name in dataset.schema.names if name in table.column_names]
        preview += table.slice(0, PREVIEW_ROWS - len(preview)).select(declared).to_pylist()
    check = dg.AssetCheckResult(
        passed=not found, check_name=CHECK, metadata={"offences": found[:PREVIEW_ROWS]}
    )
    facts: dict[str, Any] = {"dagster/row_count": count, **(metadata or {})}
    if preview:
        facts["preview"] = _as_table(preview)
    return dg.MaterializeResult(metadata=facts, check_results=[check])


def _as_table(rows: list[dict[str, Any]]) -> dg.TableMetadataValue:
    """A table, unlike Markdown, shows a wiki's text as text."""
    records = [
        dg.TableRecord({name: str(value)[:PREVIEW_CHARACTERS] for name, value in row.items()})
        for row in rows
    ]
    return dg.MetadataValue.table(records, dg.TableSchema(list(map(dg.TableColumn, rows[0]))))
