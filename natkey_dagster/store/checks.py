"""Where rows break what the catalogue says of them."""

import polars as pl
import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset

EXAMPLES = 3


def offences(dataset: Dataset, table: pa.Table) -> list[str]:
    if missing := [name for name in dataset.schema.names if name not in table.column_names]:
        return [f"missing columns: {', '.join(missing)}"]
    rows = pl.DataFrame(table.select(dataset.schema.names))
    declared = pl.DataFrame(dataset.schema.empty_table()).schema
    found = [
        f"{name} is {rows.schema[name]}, not {type_}"
        for name, type_ in declared.items()
        if rows.schema[name] != type_
    ]
    found += [
        f"{field.name} is null in {nulls} rows"
        for field in dataset.fields
        if not field.nullable and (nulls := rows[field.name].null_count())
    ]
    if dataset.key:
        keys = rows.select(dataset.key)
        repeated = keys.filter(keys.is_duplicated()).unique(maintain_order=True).head(EXAMPLES)
        found += [f"more than one row has {key}" for key in repeated.to_dicts()]
    return found
