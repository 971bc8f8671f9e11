"""Where rows break what the catalogue says of them."""

import polars as pl
import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset

EXAMPLES = 3


def offences(dataset: Dataset, table: pl.DataFrame | pa.Table) -> list[str]:
    rows = table if isinstance(table, pl.DataFrame) else pl.DataFrame(table)
    schema = rows.schema
    if missing := [name for name in dataset.types if name not in schema]:
        return [f"missing columns: {', '.join(missing)}"]
    found = [
        f"{name} is {schema[name]}, not {type_}"
        for name, type_ in dataset.types.items()
        if schema[name] != type_
    ]
    found += [
        f"{field.name} is null in {nulls} rows"
        for field in dataset.fields
        if not field.nullable and (nulls := rows[field.name].null_count())
    ]
    if dataset.key and (keys := rows.select(dataset.key)).hash_rows().n_unique() < len(keys):
        repeated = keys.filter(keys.is_duplicated()).unique(maintain_order=True).head(EXAMPLES)
        found += [f"more than one row has {key}" for key in repeated.to_dicts()]
    return found
