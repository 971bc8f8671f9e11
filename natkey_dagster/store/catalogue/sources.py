"""What is kept of dumps. Everything else is derived from it. Rows may repeat."""

import pyarrow as pa

from natkey_dagster.histories.sources import SourcePlace
from natkey_dagster.store.catalogue.dataset import Dataset, Field, struct_of
from natkey_dagster.store.catalogue.fields import (
    COMMENT,
    PAGE_ID,
    PAGE_TITLE,
    REVISION_ID,
    TIMESTAMP,
)

_IDS = pa.list_(pa.int64())
REDIRECT = Field(
    "redirect", pa.string(), "The title that it redirects to, and any #Section; '' if erased.", True
)
TEMPLATE_ID = PAGE_ID._replace(description="A hash of the title, since templates go by title.")
TEMPLATE_TITLE = Field("title", pa.string(), "Template:Name, Module:Name or an article's title.")
_TEXT = (
    Field("text_id", pa.uint64(), "A hash of the text."),
    Field("characters", pa.int32(), "Its length."),
    Field("text", pa.string(), "The wikitext."),
)

SIGHTINGS = Dataset(
    "sightings",
    "The pages that each dump file holds, and which of their revisions.",
    (
        PAGE_ID,
        PAGE_TITLE._replace(description="Null for a page that is no article.", nullable=True),
        REDIRECT,
        TIMESTAMP._replace(description="When its newest revision there was saved."),
        Field("in_increment", pa.bool_(), "Whether the file holds only recent revisions."),
        Field("revision_ids", _IDS, "The revisions whose text is not hidden."),
        Field("hidden_ids", _IDS, "Those whose text is."),
        Field("hidden_comment_ids", _IDS, "Those whose comment is."),
    ),
)

REVISIONS = Dataset(
    "revisions",
    "Every revision read, with the places of its table sources.",
    (
        PAGE_ID,
        TIMESTAMP,
        REVISION_ID,
        Field("checksum", pa.uint64(), "Of the whole text; null if it is rejected.", True),
        COMMENT,
        Field("rejected", pa.string(), "Why the revision was set aside.", True),
        Field("has_sources", pa.bool_(), "False if format 1 stored its cells without wikitext."),
        Field("layout", pa.uint64(), "Equal for the same sources under the same headings."),
        Field(
            "places",
            pa.list_(
                struct_of(
                    SourcePlace,
                    source_id=pa.uint64(),
                    line=pa.int32(),
                    heading=pa.string(),
                    before=pa.uint64(),
                    after=pa.uint64(),
                )
            ),
            "Its sources in page order, each with the ids of the paragraphs around it.",
        ),
    ),
)

TABLE_SOURCES = Dataset(
    "table_sources",
    "Each distinct span of a page's wikitext that is a table or can make some.",
    (PAGE_ID, *_TEXT),
)

PARAGRAPHS = Dataset(
    "paragraphs", "Each distinct paragraph next to a table source.", (PAGE_ID, *_TEXT)
)

TEMPLATE_SIGHTINGS = Dataset(
    "template_sightings",
    "The newest revision of each template, module and transcludable article in each dump file.",
    (
        TEMPLATE_ID,
        TEMPLATE_TITLE,
        Field("article_id", pa.int64(), "The page's id, if it is an article.", True),
        REVISION_ID,
        TIMESTAMP,
        _TEXT[0],
    ),
)

TEMPLATE_TEXTS = Dataset("template_texts", "Each distinct text of those.", (TEMPLATE_ID, *_TEXT))

SOURCES = (SIGHTINGS, REVISIONS, TABLE_SOURCES, PARAGRAPHS, TEMPLATE_SIGHTINGS, TEMPLATE_TEXTS)
