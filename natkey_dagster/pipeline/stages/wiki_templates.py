"""The newest text of each template, module and transcludable article."""

from functools import partial

import polars as pl

from natkey_dagster.pipeline.engine.context import Pagewise, StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.pipeline.ingest.dates import dates_of
from natkey_dagster.store.catalogue.pages import PAGES, WIKI_TEMPLATES
from natkey_dagster.store.catalogue.sources import TEMPLATE_SIGHTINGS, TEMPLATE_TEXTS
from natkey_dagster.store.fileset import FileSet

TEMPLATE_WEIGHT = 5


def _plan(context: StageContext) -> Pagewise:
    """An article's entry also depends on its page, which may have been edited, moved or deleted."""
    scope = context.changed([TEMPLATE_SIGHTINGS, WIKI_TEMPLATES], ["page_id"])
    if not context.is_everything and context.files.count(TEMPLATE_SIGHTINGS):
        articles = context.changed([PAGES], ["page_id"])["page_id"]
        is_changed = pl.col("article_id").is_in(articles.implode())
        found = context.files.read(TEMPLATE_SIGHTINGS, ["page_id"], where=is_changed)
        scope = pl.concat([scope, found]).unique().sort("page_id")
    compute = partial(_newest, dates_of(context.ledger.loads), context.files.of(PAGES))
    return context.per_page(compute, lambda each: each.with_columns(weight=TEMPLATE_WEIGHT), scope)


def _newest(dates: pl.DataFrame, articles: FileSet, templates: PageSlice) -> Results:
    newest = (
        templates.read(TEMPLATE_SIGHTINGS, [*TEMPLATE_SIGHTINGS.types, "load"])
        .join(dates, "load")
        .sort("date", "timestamp", "revision_id", "text_id")
        .unique("page_id", keep="last")
    )
    pages = articles.read(PAGES, page_ids=newest["article_id"].drop_nulls())
    standing = pages.filter(pl.col("gone_since").is_null()).select(
        "timestamp", article_id="page_id", title="page_title"
    )
    current = pl.concat(
        [
            newest.filter(pl.col("article_id").is_null()),
            newest.join(standing, standing.columns, "semi"),
        ]
    )
    texts = templates.read(TEMPLATE_TEXTS).unique(["page_id", "text_id"])
    return {WIKI_TEMPLATES: current.join(texts, ["page_id", "text_id"]).sort("page_id")}


STAGE = Stage(
    "wiki_templates",
    "Choosing templates",
    _plan,
    inputs=(TEMPLATE_SIGHTINGS, TEMPLATE_TEXTS, PAGES),
    outputs=(WIKI_TEMPLATES,),
    is_structural=True,
)
