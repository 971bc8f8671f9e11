"""The containment index and the joins found with it."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field
from natkey_dagster.store.catalogue.fields import PAGE_ID, TABLE_ID

HASHES = pa.list_(pa.uint32())
_COLUMN = (
    PAGE_ID,
    TABLE_ID,
    Field("column", pa.int16(), "The column's position, from 0."),
    Field("header", pa.string(), "The first letters of its header, in lower case."),
    Field("values", HASHES, "Hashes of its distinct values, ascending."),
)

CONTAINMENT_INDEX = Dataset(
    "containment_index",
    "The columns that could refer to a key, in the newest version of each data table that exists.",
    (
        *_COLUMN,
        Field("is_common", pa.bool_(), "Whether most values are such as countries or months."),
        Field("is_key", pa.bool_(), "Whether it is its table's key."),
        Field("probes", HASHES, "The buckets in which it looks for keys."),
    ),
    key=("page_id", "table_id", "column"),
)

INDEXED_KEYS = Dataset(
    "indexed_keys",
    "Those of the indexed columns that are their table's key.",
    (
        *_COLUMN,
        Field("is_global", pa.bool_(), "Whether it is a global key."),
        Field("is_topic", pa.bool_(), "Whether the page's title has the word of its header."),
        Field("bands", HASHES, "The buckets of a long key in the LSH Ensemble."),
        Field("rank", pa.uint64(), "Its place among the keys of a bucket."),
    ),
    key=("page_id", "table_id"),
)

TABLE_JOINS = Dataset(
    "table_joins",
    "Columns whose values are found in the key of another table.",
    (
        Field("page_id", pa.int64(), "The page of the table that refers."),
        Field("table_id", pa.string(), "The table that refers."),
        Field("column", pa.int16(), "Its column that refers, from 0."),
        Field("key_page_id", pa.int64(), "The page of the table that is referred to."),
        Field("key_table_id", pa.string(), "The table that is referred to."),
        Field("key_column", pa.int16(), "That table's key column, from 0."),
        Field("containment", pa.float64(), "The exact share of the column's values in the key."),
        Field("shared_values", pa.int32(), "The number of distinct values in both."),
    ),
    key=("page_id", "table_id", "column", "key_table_id"),
)
