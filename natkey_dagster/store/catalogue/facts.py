"""What the tables that exist now state, row by row."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field
from natkey_dagster.store.catalogue.fields import PAGE_ID, TABLE_ID

FACTS = Dataset(
    "facts",
    "The facts of each table that exists now, with its links as they are written.",
    (
        PAGE_ID,
        TABLE_ID,
        Field("row_index", pa.int32(), "The row's position among the data rows, from 0."),
        Field("place", pa.int32(), "The fact's position among those of its row."),
        Field("subject_column", pa.int32(), "The subject's column; null for the page.", True),
        Field("subject_text", pa.string(), "The subject as the table writes it."),
        Field("subject_link", pa.string(), "The title that it links to, and any #Section.", True),
        Field("subject", pa.string(), "Its IRI within the table, if it has no link.", True),
        Field("relation", pa.string(), "The relation's IRI."),
        Field("object_column", pa.int32(), "The object's column; null for the page.", True),
        Field("object_text", pa.string(), "The object as the table writes it."),
        Field("object_link", pa.string(), "The title that it links to, and any #Section.", True),
        Field("object", pa.string(), "A literal or a local IRI, if it has no link.", True),
        Field("datatype", pa.string(), "The IRI of a literal's datatype; null for an IRI.", True),
        Field("probability", pa.float64(), "That the relation is right for these columns."),
        Field("status", pa.string(), "known, new or conflict; null if no graph can tell.", True),
        Field("namespace", pa.string(), "What stands before a title in an entity's IRI."),
    ),
    key=("page_id", "table_id", "row_index", "place"),
)
