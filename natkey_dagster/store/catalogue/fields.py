"""Fields that many datasets have. Times are seconds since 1970 in UTC."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Field

PAGE_ID = Field("page_id", pa.int64(), "The page's id in its wiki.")
PAGE_TITLE = Field("page_title", pa.string(), "The page's title.")
TABLE_ID = Field("table_id", pa.string(), "Its wiki, page, first revision and position there.")
REVISION_ID = Field("revision_id", pa.int64(), "The revision's id.")
TIMESTAMP = Field("timestamp", pa.int64(), "When the revision was saved.")
COMMENT = Field("comment", pa.string(), "The edit summary; null if hidden or unknown.", True)
SCHEMA = Field("schema", pa.int32(), "The schema group within the history, from 0.")
COLUMNS = pa.list_(pa.int32())
TEXTS = pa.list_(pa.string())
