"""What the models say about each schema group of a history."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field
from natkey_dagster.store.catalogue.fields import COLUMNS, PAGE_ID, SCHEMA, TABLE_ID

KEY_PREDICTIONS = Dataset(
    "key_predictions",
    "The natural keys of each schema group, predicted on its version with the most rows.",
    (
        PAGE_ID,
        TABLE_ID,
        SCHEMA,
        Field("is_newest", pa.bool_(), "Whether the history's last version has this schema."),
        Field("column_names", pa.list_(pa.string()), "The header of each column."),
        Field("key_columns", COLUMNS, "The best key of either kind, counted from 0.", True),
        Field("probability", pa.float64(), "That the key is right.", True),
        Field("key_names", pa.list_(pa.string()), "The headers of those columns.", True),
        Field("key_kind", pa.string(), "global or local.", True),
        Field("global_columns", COLUMNS, "The best global key.", True),
        Field("global_probability", pa.float64(), "That it is right.", True),
        Field("local_columns", COLUMNS, "The best local key.", True),
        Field("local_probability", pa.float64(), "That it is right.", True),
        Field("uncertainty", pa.float64(), "From 0 to 1: how much a label would help."),
        Field("model", pa.string(), "The model's id, or 'label' where a user's label stands."),
        Field("repeated_rows", pa.int32(), "Rows that repeat an earlier row's key.", True),
        Field(
            "orientation", pa.string(), "upright, transposed (an entity a column) or matrix.", True
        ),
        Field(
            "key_row",
            pa.int32(),
            "The row that names a transposed table's entities: from 0, or negative in the header.",
            True,
        ),
    ),
    key=("page_id", "table_id", "schema"),
    keeps_past=True,
)

RELATION_PREDICTIONS = Dataset(
    "relation_predictions",
    "Knowledge-graph relations between the columns of each schema group.",
    (
        PAGE_ID,
        TABLE_ID,
        SCHEMA,
        Field("subject", pa.int32(), "The subject column, from 0."),
        Field("object", pa.int32(), "The object column."),
        Field("relation", pa.string(), "The relation's IRI."),
        Field("probability", pa.float64(), "That the relation is right."),
        Field("model", pa.string(), "The model's id."),
    ),
    key=("page_id", "table_id", "schema", "subject", "object"),
)
