"""The histories that are matched from a page's tables."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field
from natkey_dagster.store.catalogue.fields import (
    COLUMNS,
    COMMENT,
    PAGE_ID,
    PAGE_TITLE,
    REVISION_ID,
    SCHEMA,
    TABLE_ID,
)
from natkey_dagster.store.catalogue.tables import (
    CAPTION,
    CONTENT_ID,
    DIGEST,
    KIND,
    READER,
    ROW_COUNT,
)

TABLE_HISTORIES = Dataset(
    "table_histories",
    "Tables matched across revisions. A row changes whenever one of its table's versions does.",
    (
        PAGE_ID,
        TABLE_ID,
        PAGE_TITLE,
        Field("is_current", pa.bool_(), "Whether the page exists and still holds the table."),
        Field("page_is_gone", pa.bool_(), "Whether the page has left the wiki."),
        Field("replaced_by", pa.string(), "The id to use since backdated revisions came.", True),
        Field("created", pa.int64(), "When the revision in its id was saved."),
        Field("version_count", pa.int32(), "How many versions it has; none if it was replaced."),
        Field("weight", pa.float32(), "What it costs to work on, in rows."),
        DIGEST._replace(description="A hash of its versions, to tell what changed."),
    ),
    key=("page_id", "table_id"),
    keeps_past=True,
)

TABLE_VERSIONS = Dataset(
    "table_versions",
    "Each state of each table, with its columns matched to those before.",
    (
        PAGE_ID,
        TABLE_ID,
        Field("version", pa.int32(), "The version's number in its history, from 1."),
        Field("column_ids", COLUMNS, "For each column, a number that it keeps in the history."),
        SCHEMA,
        CONTENT_ID,
        REVISION_ID._replace(description="The revision that made this version."),
        Field("valid_from", pa.int64(), "When that revision was saved."),
        Field("end_revision_id", pa.int64(), "The revision that changed or removed it.", True),
        Field("valid_to", pa.int64(), "When it was changed or removed; null if it stands.", True),
        READER,
        COMMENT,
        Field("restores", pa.int64(), "The time of a revision whose text it brought back.", True),
        Field("end_comment", pa.string(), "The summary of the revision that removed it.", True),
        Field("end_restores", pa.int64(), "What that revision brought back.", True),
        Field("section", pa.string(), "The heading above the table."),
        Field("line", pa.int32(), "Where the table opens in the revision's wikitext, from 1."),
        CAPTION,
        KIND,
        ROW_COUNT,
        DIGEST._replace(description="That of its content in extracted_tables."),
    ),
    key=("page_id", "table_id", "version"),
    keeps_past=True,
)
