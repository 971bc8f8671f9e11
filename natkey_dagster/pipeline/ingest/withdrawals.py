"""The stored revisions that the wiki has withdrawn: their text is hidden, or they are gone."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from natkey_dagster.pipeline.ingest.dates import dates_of, last_history
from natkey_dagster.store.catalogue.sources import REVISIONS, SIGHTINGS, TEMPLATE_SIGHTINGS
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.ledger import Load

REVISION = ["page_id", "revision_id"]
_IS_ARTICLE = pl.col("page_title").is_not_null()
HIDES = pl.col("hidden_ids").list.len() + pl.col("hidden_comment_ids").list.len() > 0
_WITH_COMMENTS = pl.col("revision_ids").list.set_difference("hidden_comment_ids")


class Withdrawn(NamedTuple):
    """Each has the `page_id` and `revision_id` of some revisions."""

    hidden: pl.DataFrame
    lacking: pl.DataFrame
    """Those that a later complete dump should have had."""
    comments: pl.DataFrame
    """Those whose comment is hidden."""


def withdrawn(files: FileSet, loads: Sequence[Load], page_ids: pl.Series) -> Withdrawn:
    """Of the revisions that are stored for these pages. The latest date has the last word."""
    dates, found = dates_of(loads), []
    for pages in files.ranges(REVISIONS):
        if len(own := page_ids.filter(page_ids.is_between(*pages))):
            stored = files.read(REVISIONS, [*REVISION, "timestamp", "comment"], own)
            found.append(withdrawn_of(stored, dated_sightings(files, dates, own)))
    nothing = REVISIONS.frame().select(REVISION)
    return Withdrawn(*(pl.concat([nothing, *(each[at] for each in found)]) for at in range(3)))


def dated_sightings(files: FileSet, dates: pl.DataFrame, page_ids: pl.Series) -> pl.DataFrame:
    matters = _IS_ARTICLE | HIDES
    found = files.read(SIGHTINGS, None, page_ids, matters, with_load=True).join(dates, "load")
    return found.with_columns(pl.when(_IS_ARTICLE).then("revision_ids").otherwise([]))


def hidden_elsewhere(files: FileSet, loads: Sequence[Load]) -> pl.DataFrame:
    """The pages outside the articles of which these loads hide anything, with `hidden_ids`."""
    files, numbers = files.of(SIGHTINGS), [load.number for load in loads]
    files = files.only([part for part in files.parts if part.run >= min(numbers)])
    is_wanted = pl.col("load").is_in(numbers) & ~_IS_ARTICLE & HIDES
    return files.read(SIGHTINGS, ["page_id", "hidden_ids"], where=is_wanted)


def lacking_templates(files: FileSet, dates: pl.DataFrame) -> pl.Series:
    """The revisions of templates that the last history should have had, if it has templates."""
    seen = files.read(TEMPLATE_SIGHTINGS, where=pl.col("article_id").is_null(), with_load=True)
    pages = files.read(SIGHTINGS, ["load", "timestamp", "revision_ids"], where=~_IS_ARTICLE)
    # Those that came by --templates are no pages of this wiki.
    own = seen.join(pages, ["load", "timestamp"], "semi").join(dates, "load")
    last = own.filter(pl.col("date") == last_history(dates))
    ids = pages.join(last, "load", "semi")["revision_ids"].explode()
    lacking = own.filter(
        pl.col("date") < last_history(dates),
        ~pl.col("revision_id").is_in(pl.concat([ids, last["revision_id"]]).implode()),
    )
    return (lacking if len(last) else last)["revision_id"]


def loads_showing(files: FileSet, texts: pl.DataFrame, comments: pl.DataFrame) -> set[int]:
    """Those whose files have the text of some of these revisions, or the comment of those."""
    loads: set[int] = set()
    for revisions, ids in ((texts, pl.col("revision_ids")), (comments, _WITH_COMMENTS)):
        seen = files.read(SIGHTINGS, None, revisions["page_id"].unique(), with_load=True)
        shown = seen.select("page_id", "load", revision_id=ids).explode("revision_id")
        loads.update(shown.join(revisions, REVISION, "semi")["load"])
    return loads


def withdrawn_of(revisions: pl.DataFrame, sightings: pl.DataFrame) -> Withdrawn:
    has_several = (pl.col("revision_ids").list.len() > 1) & pl.col("completes")
    complete = (
        sightings.filter(_IS_ARTICLE & pl.col("complete") & ~pl.col("in_increment"))
        .group_by("page_id", complete_date="date")
        .agg(
            newest=pl.col("timestamp").max(),
            has_all=(pl.col("is_history") | has_several).any(),
        )
    )
    dated = revisions.join(listed(sightings, "revision_ids", "shown"), REVISION, "left")
    is_hidden = pl.col("shown").is_null() | (pl.col("hidden") >= pl.col("shown"))
    hidden = dated.join(listed(sightings, "hidden_ids", "hidden"), REVISION).filter(is_hidden)
    lacking = dated.join(complete, "page_id").filter(
        pl.col("complete_date") > pl.col("shown"),
        pl.col("has_all") | (pl.col("timestamp") > pl.col("newest")),
    )
    comments = (
        revisions.drop_nulls("comment")
        .join(listed(sightings, "hidden_comment_ids", "hidden"), REVISION)
        .join(shown_comments(sightings), REVISION, "left")
        .filter(is_hidden)
    )
    return Withdrawn(*(each.select(REVISION).unique() for each in (hidden, lacking, comments)))


def shown_comments(sightings: pl.DataFrame) -> pl.DataFrame:
    return listed(sightings, _WITH_COMMENTS, "shown")


def listed(sightings: pl.DataFrame, column: str | pl.Expr, name: str) -> pl.DataFrame:
    """Each revision in a column of lists, with the latest date that lists it as `name`."""
    return (
        sightings.select("page_id", "date", revision_id=column)
        .explode("revision_id")
        .group_by(REVISION)
        .agg(pl.col("date").max().alias(name))
    )
