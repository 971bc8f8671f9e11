"""The containment index and the joins found with it."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field

CONTAINMENT_INDEX = Dataset(
    "containment_index",
    "The columns of each data table's newest version, as an LSH Ensemble finds and checks them.",
    (
        Field("table_id", pa.string(), "The table's history."),
        Field("page_id", pa.int64(), "The page that holds the table."),
        Field("column", pa.int16(), "The column's position, from 0."),
        Field("level", pa.int8(), "How crowded a bucket may be and still sample this column."),
        Field("holds_names", pa.bool_(), "Whether most values are words or codes, not numbers."),
        Field("values", pa.list_(pa.int64()), "Hashes of the distinct values, ascending."),
        Field("signature", pa.list_(pa.uint32()), "Their MinHash; empty under nine values."),
    ),
    key=("page_id", "table_id", "column"),
)

TABLE_JOINS = Dataset(
    "table_joins",
    "Columns whose values are found in the key of another table.",
    (
        Field("page_id", pa.int64(), "The page of the table that refers."),
        Field("table_id", pa.string(), "The table that refers."),
        Field("column", pa.int16(), "Its column that refers, from 0."),
        Field("key_table_id", pa.string(), "The table that is referred to."),
        Field("key_column", pa.int16(), "That table's key column, from 0."),
        Field("containment", pa.float64(), "The exact share of the column's values in the key."),
        Field("shared_values", pa.int32(), "The number of distinct values in both."),
    ),
    key=("page_id", "table_id", "column", "key_table_id", "key_column"),
)
