"""What is read from dumps, and the histories matched from it. Times are epoch seconds in UTC."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field

PAGE_ID = Field("page_id", pa.int64(), "The page's id in its wiki.")
PAGE_TITLE = Field("page_title", pa.string(), "The page's title.")
TABLE_ID = Field("table_id", pa.string(), "Its wiki, page, first revision and position there.")
REVISION_ID = Field("revision_id", pa.int64(), "The revision's id.")
TIMESTAMP = Field("timestamp", pa.int64(), "When the revision was saved.")
_ITEMS = pa.list_(pa.struct([("text", pa.string()), ("link", pa.string())]))

DUMP_FILES = Dataset(
    "dump_files",
    "The files of one wiki and dump date: those in the run's config, or else those that were "
    "fetched into the home.",
    (
        Field("path", pa.string(), "Where the file lies."),
        Field("bytes", pa.int64(), "Its size on disk."),
    ),
    key=("path",),
)

REVISIONS = Dataset(
    "revisions",
    "Every revision read, with the table texts that it holds.",
    (
        PAGE_ID,
        TIMESTAMP,
        REVISION_ID,
        Field("checksum", pa.uint64(), "Of the text; null if it is hidden or rejected.", True),
        Field("layout", pa.uint64(), "Equal for the same tables in the same sections; 0 for none."),
        Field(
            "placements",
            pa.list_(
                pa.struct(
                    [("content_id", pa.uint64()), ("line", pa.int32()), ("section", pa.string())]
                )
            ),
            "The revision's tables, in page order.",
        ),
    ),
)

SIGHTINGS = Dataset(
    "sightings",
    "The pages that a dump file holds, each with its title and newest revision there.",
    (PAGE_ID, PAGE_TITLE, TIMESTAMP, REVISION_ID),
)

EXTRACTED_TABLES = Dataset(
    "extracted_tables",
    "Each distinct table text of a page, parsed once, with spans expanded.",
    (
        PAGE_ID,
        Field("content_id", pa.uint64(), "A hash of the table's wikitext."),
        TIMESTAMP._replace(description="When the text first appeared."),
        REVISION_ID._replace(description="The revision in which it first appeared."),
        Field("kind", pa.string(), "data, layout, infobox or navigation."),
        Field("caption", pa.string(), "The table's caption."),
        Field("header", pa.list_(pa.list_(pa.string())), "The header rows."),
        Field("row_count", pa.int32(), "The number of data rows."),
        Field("row_ids", pa.list_(pa.uint64()), "The data rows, as ids in table_rows."),
        Field("total_rows", pa.list_(pa.int32()), "Which rows are totals or footers, from 0."),
        Field("text_before", pa.string(), "The paragraph before a data table."),
        Field("text_after", pa.string(), "The paragraph after it."),
    ),
)

TABLE_ROWS = Dataset(
    "table_rows",
    "Each distinct data row of a page. Versions of a table share the rows that did not change.",
    (
        PAGE_ID,
        Field("row_id", pa.uint64(), "A hash of the cells and their markup."),
        Field("cells", pa.list_(pa.string()), "The visible text of each cell."),
        Field(
            "markup",
            pa.list_(
                pa.struct(
                    [
                        ("links", pa.list_(pa.string())),
                        ("images", pa.int32()),
                        ("templates", pa.int32()),
                        ("bold", pa.int32()),
                        ("italic", pa.int32()),
                        ("other_style", pa.int32()),
                        ("is_row_header", pa.bool_()),
                        ("anchors", _ITEMS),
                        ("items", _ITEMS),
                    ]
                )
            ),
            "Each cell's links, images, templates and styled characters; null for a plain cell. "
            "`anchors` has each link's words and target, unless the cell is one link to a whole "
            "page. `items` has its lines or list items, if there are several.",
        ),
    ),
)

REJECTED = Dataset(
    "rejected",
    "Revisions and tables that were set aside because they pass a limit.",
    (
        PAGE_ID,
        PAGE_TITLE,
        REVISION_ID,
        Field("line", pa.int32(), "Where the table opens; null for a whole revision.", True),
        Field("reason", pa.string(), "Why it was set aside."),
    ),
)

PAGES = Dataset(
    "pages",
    "Each page as the latest dump that holds it shows it.",
    (
        PAGE_ID,
        PAGE_TITLE,
        Field("last_seen", pa.date32(), "The latest dump date that holds the page."),
        TIMESTAMP._replace(description="When its newest revision in that dump was saved."),
        Field("is_gone", pa.bool_(), "Whether a later complete dump lacks the page."),
    ),
    key=("page_id",),
)

TABLE_HISTORIES = Dataset(
    "table_histories",
    "Tables and their columns matched across revisions. A load holds those that it changed.",
    (
        PAGE_ID,
        TABLE_ID,
        PAGE_TITLE,
        Field("is_current", pa.bool_(), "Whether the page exists and still holds the table."),
        Field("page_is_gone", pa.bool_(), "Whether the page has left the wiki."),
        Field("replaced_by", pa.string(), "The id to use since backdated revisions came.", True),
        Field("digest", pa.uint64(), "A hash of the other fields, to tell what changed."),
        Field(
            "versions",
            pa.list_(
                pa.struct(
                    [
                        ("column_ids", pa.list_(pa.int32())),
                        ("schema", pa.int32()),
                        ("content_id", pa.uint64()),
                        ("revision_id", pa.int64()),
                        ("valid_from", pa.int64()),
                        ("end_revision_id", pa.int64()),
                        ("valid_to", pa.int64()),
                        ("section", pa.string()),
                        ("line", pa.int32()),
                    ]
                )
            ),
            "The versions, oldest first; none if the id was replaced.",
        ),
    ),
    key=("table_id",),
)
