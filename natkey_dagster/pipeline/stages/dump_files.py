"""Each page's title, and whether it is gone, from all the dumps that have held it."""

from functools import partial

import polars as pl
from xxhash import xxh3_64_hexdigest

from natkey_dagster.pipeline.engine.context import Pagewise, StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage, Versions
from natkey_dagster.pipeline.ingest.dates import complete_dates, dates_of
from natkey_dagster.store.catalogue.pages import PAGE_TITLES, PAGES
from natkey_dagster.store.catalogue.sources import SIGHTINGS
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger

_SEEN = ["page_id", "page_title", "redirect", "timestamp", "load"]


def _plan(context: StageContext) -> Pagewise:
    scope = context.changed([SIGHTINGS, PAGES], ["page_id"])
    if not context.is_everything:
        scope = pl.concat([scope, _namesakes(context, scope["page_id"])]).unique().sort("page_id")
    dates = dates_of(context.ledger.loads)
    compute = partial(_pages, dates, context.files.of(SIGHTINGS))
    return context.per_page(compute, lambda pages: pages.with_columns(weight=0), scope)


def _namesakes(context: StageContext, page_ids: pl.Series) -> pl.DataFrame:
    """The pages whose titles these have, or had before the load took something back."""
    titles = pl.concat(
        [
            context.added.read(SIGHTINGS, ["page_title"]),
            context.before.read(SIGHTINGS, ["page_title"], context.revisit),
        ]
    )
    is_claimed = pl.col("page_title").is_in(titles["page_title"].drop_nulls().implode())
    return context.files.read(PAGE_TITLES, ["page_id"], where=is_claimed)


def _pages(dates: pl.DataFrame, sightings: FileSet, pages: PageSlice) -> Results:
    seen = pages.read(SIGHTINGS, _SEEN).join(dates.select("load", "date"), "load")
    latest = (
        seen.drop_nulls("page_title")
        .sort("date", "timestamp", "page_title", "redirect")
        .unique("page_id", keep="last")
        .rename({"date": "last_seen"})
    )
    complete = dates.filter("complete")["date"].unique().sort()
    lacking = latest.select(
        "page_id",
        date=pl.lit(complete.extend_constant(None, 1)).gather(
            pl.lit(complete).search_sorted(pl.col("last_seen"), side="right")
        ),
    )
    is_later = pl.col("date") > pl.col("last_seen")
    is_later |= (pl.col("date") == pl.col("last_seen")) & (pl.col("timestamp") > pl.col("newest"))
    moved = (
        seen.filter(pl.col("page_title").is_null())
        .join(latest.select("page_id", "last_seen", newest="timestamp"), "page_id")
        .filter(is_later)
    )
    reasons = [lacking, moved.select("page_id", "date"), _displaced(latest, dates, sightings)]
    gone = pl.concat(reasons).group_by("page_id").agg(gone_since=pl.col("date").min())
    found = latest.join(gone, "page_id").sort("page_id")
    return {
        PAGES: found,
        PAGE_TITLES: found.with_columns(is_gone=pl.col("gone_since").is_not_null()),
    }


def _displaced(latest: pl.DataFrame, dates: pl.DataFrame, sightings: FileSet) -> pl.DataFrame:
    """The later dates that give a page's title to another. A redirect is what a move leaves."""
    later = dates.filter(pl.col("date") > latest["last_seen"].min()) if len(latest) else dates[:0]
    first_load = min(later["load"], default=2**62)
    claims = sightings.only([part for part in sightings.parts if part.run >= first_load]).read(
        SIGHTINGS,
        ["page_title", "load"],
        where=pl.col("redirect").is_null()
        & pl.col("page_title").is_in(latest["page_title"].implode()),
    )
    return (
        latest.select("page_id", "page_title", "last_seen")
        .join(claims.join(later, "load"), "page_title")
        .filter(pl.col("date") > pl.col("last_seen"))
        .select("page_id", "date")
    )


def _dates(home: Home, ledger: Ledger) -> Versions:
    return {"complete dates": xxh3_64_hexdigest(str(complete_dates(ledger.loads)).encode())}


STAGE = Stage(
    "dump_files",
    "Listing pages",
    _plan,
    inputs=(SIGHTINGS,),
    outputs=(PAGES, PAGE_TITLES),
    code=("pipeline/ingest/dates",),
    settings=_dates,
    is_structural=True,
)
