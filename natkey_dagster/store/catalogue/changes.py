"""Which entity each row of a data table is, and the log of what happened to it."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field
from natkey_dagster.store.catalogue.fields import (
    COLUMNS,
    PAGE_ID,
    REVISION_ID,
    SCHEMA,
    TABLE_ID,
    TEXTS,
    TIMESTAMP,
)

ROW_CHANGES = Dataset(
    "row_changes",
    "Each row added or removed and each cell changed, in every data table.",
    (
        PAGE_ID,
        TABLE_ID,
        Field("sequence", pa.int64(), "The change's place in the table's log, from 0."),
        REVISION_ID._replace(description="The revision that made the change."),
        TIMESTAMP,
        Field("comment", pa.string(), "The revision's edit summary, unless it is hidden.", True),
        Field("reverted_by", pa.int64(), "The revision that undid the change.", True),
        Field("is_revert", pa.bool_(), "Whether the change undoes earlier ones."),
        Field(
            "change",
            pa.string(),
            "row_added, row_removed, cell_changed, column_added, column_removed, column_renamed "
            "or row_reread.",
        ),
        SCHEMA._replace(description="The schema group after the change; before it, for a removal."),
        Field("entity", pa.int32(), "The number that the row keeps through the history.", True),
        Field("key_value", TEXTS, "The row's cells in the key columns.", True),
        Field("column_id", pa.int32(), "The number that the column keeps when it moves.", True),
        Field("column_name", pa.string(), "The column's header.", True),
        Field("old_value", pa.string(), "The cell or header before; null in a new column.", True),
        Field("new_value", pa.string(), "The cell or header afterwards.", True),
        Field("cells", TEXTS, "The cells of a row that was added or removed.", True),
        Field("column_ids", COLUMNS, "The column of each of those cells.", True),
    ),
    key=("page_id", "table_id", "sequence"),
    is_bulky=True,
)

VERSION_ENTITIES = Dataset(
    "version_entities",
    "The entity of each row of each version.",
    (
        PAGE_ID,
        TABLE_ID,
        Field("version", pa.int32(), "The version's number in its history, from 1."),
        Field("entities", pa.list_(pa.int32()), "One for each row, in order; null for a total."),
    ),
    key=("page_id", "table_id", "version"),
)
