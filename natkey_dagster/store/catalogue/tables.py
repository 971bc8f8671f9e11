"""The tables that are read from a page's sources."""

import pyarrow as pa

from natkey_dagster.histories.extraction import Made, Placement
from natkey_dagster.histories.sources import Moment
from natkey_dagster.store.catalogue.dataset import Dataset, Field, struct_of
from natkey_dagster.store.catalogue.fields import (
    COLUMNS,
    COMMENT,
    PAGE_ID,
    REVISION_ID,
    TABLE_ID,
    TEXTS,
    TIMESTAMP,
)
from natkey_dagster.tables.table import Item, Markup

MOMENT = struct_of(Moment, timestamp=pa.int64(), revision_id=pa.int64())
CONTENT_ID = Field("content_id", pa.uint64(), "A hash of the table's wikitext.")
KIND = Field("kind", pa.string(), "data, layout, infobox or navigation. Only data has keys.")
CAPTION = Field("caption", pa.string(), "The table's caption.")
ROW_COUNT = Field("row_count", pa.int32(), "The number of data rows.")
READER = Field("reader", pa.int8(), "0 for cells that format 1 stored without wikitext, else 1.")
DIGEST = Field("digest", pa.uint64(), "A hash of all that was read, to tell what changed.")
_ITEMS = pa.list_(struct_of(Item, text=pa.string(), link=pa.string()))
MARKUP = struct_of(
    Markup,
    links=TEXTS,
    images=pa.int32(),
    templates=pa.int32(),
    bold=pa.int32(),
    italic=pa.int32(),
    other_style=pa.int32(),
    is_row_header=pa.bool_(),
    anchors=_ITEMS,
    items=_ITEMS,
)

EXTRACTED_TABLES = Dataset(
    "extracted_tables",
    "Each distinct table of a page, read once, with templates run and spans expanded.",
    (
        PAGE_ID,
        CONTENT_ID,
        TIMESTAMP._replace(description="When the text first appeared."),
        REVISION_ID._replace(description="The revision in which it first appeared."),
        KIND,
        CAPTION,
        Field("header", pa.list_(TEXTS), "The header rows."),
        ROW_COUNT,
        Field("row_ids", pa.list_(pa.uint64()), "The data rows, as ids in table_rows."),
        Field("total_rows", COLUMNS, "Which rows are totals or footers, from 0."),
        Field("text_before", pa.string(), "The paragraph before a data table."),
        Field("text_after", pa.string(), "The paragraph after it."),
        READER,
        DIGEST,
    ),
    key=("page_id", "content_id"),
)

TABLE_ROWS = Dataset(
    "table_rows",
    "Each distinct data row of a page. Versions of a table share the rows that did not change.",
    (
        PAGE_ID,
        Field("row_id", pa.uint64(), "A hash of the cells and their markup."),
        Field("cells", TEXTS, "The visible text of each cell."),
        Field(
            "markup",
            pa.list_(MARKUP),
            "Each cell's links, images, templates and styled characters; null for a plain cell. "
            "`anchors` has each link's words and target, unless the cell is one link to a whole "
            "page. `items` has its lines or list items, if there are several.",
        ),
    ),
    key=("page_id", "row_id"),
    is_bulky=True,
)

READINGS = Dataset(
    "readings",
    "How each table source was read.",
    (
        PAGE_ID,
        Field("source_id", pa.uint64(), "The source's text_id."),
        Field("stamp", pa.uint64(), "A hash of the reader, the title and the first appearance."),
        Field(
            "made",
            pa.list_(
                struct_of(
                    Made, content_id=pa.uint64(), lines_above=pa.int32(), is_literal=pa.bool_()
                )
            ),
            "The tables that it makes.",
        ),
        Field("rejected", pa.string(), "Why it was set aside.", True),
        Field("templates", TEXTS, "The pages that were looked up for it, found or not."),
        Field(
            "fallbacks",
            pa.list_(
                pa.struct(
                    [("template", pa.string()), ("reason", pa.string()), ("calls", pa.int32())]
                )
            ),
            "The calls that could not be run.",
        ),
    ),
    key=("page_id", "source_id"),
)

SNAPSHOTS = Dataset(
    "snapshots",
    "The revisions whose tables differ from those of the revision before.",
    (
        PAGE_ID,
        TIMESTAMP,
        REVISION_ID,
        COMMENT,
        Field("restores", MOMENT, "The earlier revision whose whole text it restores.", True),
        Field(
            "placements",
            pa.list_(
                struct_of(
                    Placement,
                    content_id=pa.uint64(),
                    line=pa.int32(),
                    section=pa.string(),
                    number=pa.int32(),
                )
            ),
            "The revision's tables, in page order.",
        ),
    ),
    key=("page_id", "revision_id"),
)

REJECTED = Dataset(
    "rejected",
    "Revisions and tables that were set aside because they pass a limit.",
    (
        PAGE_ID,
        REVISION_ID,
        Field("line", pa.int32(), "Where the table opens; null for a whole revision.", True),
        Field("reason", pa.string(), "Why it was set aside."),
    ),
    key=("page_id", "revision_id", "line", "reason"),
)

FAILURES = Dataset(
    "failures",
    "Pages and tables on which a stage failed. They are tried again when they or the stage change.",
    (
        PAGE_ID,
        TABLE_ID._replace(description="The table; null for a whole page.", nullable=True),
        Field("stage", pa.string(), "The stage's asset."),
        Field("reason", pa.string(), "The kind of error."),
    ),
    key=("page_id", "table_id", "stage"),
)
