"""A wiki's pages and templates, as the latest dumps that hold them show them."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field
from natkey_dagster.store.catalogue.fields import PAGE_ID, PAGE_TITLE, REVISION_ID, TIMESTAMP
from natkey_dagster.store.catalogue.sources import REDIRECT, TEMPLATE_ID, TEMPLATE_TITLE

PAGES = Dataset(
    "pages",
    "Each article as the latest dump that holds it shows it.",
    (
        PAGE_ID,
        PAGE_TITLE,
        REDIRECT,
        Field("last_seen", pa.date32(), "The latest dump date that holds the article."),
        TIMESTAMP._replace(description="When its newest revision in that dump was saved."),
        Field(
            "gone_since",
            pa.date32(),
            "The first later date whose dump is complete without it, has it outside the articles, "
            "or gives its title to another page.",
            True,
        ),
    ),
    key=("page_id",),
    keeps_past=True,
)

PAGE_TITLES = Dataset(
    "page_titles",
    "What a page's tables depend on. Unlike `pages`, it does not change with every dump.",
    (PAGE_ID, PAGE_TITLE, Field("is_gone", pa.bool_(), "Whether the page has left the wiki.")),
    key=("page_id",),
)

WIKI_TEMPLATES = Dataset(
    "wiki_templates",
    "The templates, modules and transcludable articles that render all of a wiki's revisions.",
    (
        TEMPLATE_ID,
        TEMPLATE_TITLE,
        REVISION_ID,
        Field("text", pa.string(), "The newest text."),
    ),
    key=("page_id", "title"),
)
