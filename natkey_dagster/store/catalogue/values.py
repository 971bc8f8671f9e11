"""The typed values of cells, and what sort of table each is."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field
from natkey_dagster.store.catalogue.fields import PAGE_ID, TABLE_ID, TEXTS
from natkey_dagster.store.catalogue.tables import CONTENT_ID, DIGEST

TYPED_VALUES = Dataset(
    "typed_values",
    "Each distinct text of a table that is a number, a date or a mark for a missing value.",
    (
        PAGE_ID,
        TABLE_ID,
        Field("format", pa.uint32(), "How its column is read, as in column_formats."),
        Field("text", pa.string(), "The cell's visible text."),
        Field(
            "number",
            pa.float64(),
            "The number as written, with scale words applied. A duration is in seconds.",
            True,
        ),
        Field("unit", pa.string(), "Its unit or currency, from the cell or the header.", True),
        Field("date", pa.date32(), "The date; of a month or year, its first day.", True),
        Field("date_precision", pa.string(), "day, month or year.", True),
        Field("is_missing", pa.bool_(), "Whether the cell is empty, or a mark such as N/A."),
    ),
    key=("page_id", "table_id", "format", "text"),
)

COLUMN_FORMATS = Dataset(
    "column_formats",
    "How the columns of each distinct version of a table are read: separators, unit and so on.",
    (
        PAGE_ID,
        TABLE_ID,
        CONTENT_ID,
        DIGEST._replace(description="That of the content that was judged."),
        Field(
            "by_row_from",
            pa.int8(),
            "If rows are the attributes, the first column of values.",
            True,
        ),
        Field("formats", pa.list_(pa.uint32()), "A hash for each column, or for each row."),
    ),
    key=("page_id", "table_id", "content_id"),
)

TABLE_FAMILIES = Dataset(
    "table_families",
    "What sort each current data table is of. The view of this name groups them for collecting.",
    (
        PAGE_ID,
        TABLE_ID,
        Field("layout", pa.string(), "The words of its headers. Equal layouts are one family."),
        Field("column_names", TEXTS, "Its top headers, and the labels that recur in its cells."),
        Field("subject_style", pa.string(), "Whether its rows' names are italic or quoted."),
        Field("terms", TEXTS, "Words of its headers and heading, by which layouts are compared."),
        Field("weights", pa.list_(pa.int32()), "What each term counts."),
    ),
    key=("page_id", "table_id"),
)
