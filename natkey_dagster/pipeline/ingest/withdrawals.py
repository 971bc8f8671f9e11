"""The stored revisions that the wiki has withdrawn: their text is hidden, or they are gone."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from natkey_dagster.pipeline.ingest.dates import dates_of
from natkey_dagster.store.catalogue.sources import REVISIONS, SIGHTINGS
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.ledger import Load

REVISION = ["page_id", "revision_id"]
_IS_ARTICLE = pl.col("page_title").is_not_null()
_HIDES = pl.col("hidden_ids").list.len() > 0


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
    matters = _IS_ARTICLE | _HIDES
    return files.read(SIGHTINGS, None, page_ids, matters, with_load=True).join(dates, "load")


def hidden_elsewhere(files: FileSet, loads: Sequence[Load]) -> pl.DataFrame:
    """What these loads hide outside the articles: of templates, and of articles that were moved."""
    files, numbers = files.of(SIGHTINGS), [load.number for load in loads]
    files = files.only([part for part in files.parts if part.run >= min(numbers)])
    is_wanted = pl.col("load").is_in(numbers) & ~_IS_ARTICLE & _HIDES
    found = files.read(SIGHTINGS, ["page_id", "hidden_ids"], where=is_wanted)
    return found.select("page_id", revision_id="hidden_ids").explode("revision_id")


def withdrawn_of(revisions: pl.DataFrame, sightings: pl.DataFrame) -> Withdrawn:
    complete = (
        sightings.filter(_IS_ARTICLE & pl.col("complete") & ~pl.col("in_increment"))
        .group_by("page_id", complete_date="date")
        .agg(
            newest=pl.col("timestamp").max(),
            has_all=pl.col("is_history").any() | (pl.col("revision_ids").list.len() > 1).any(),
        )
    )
    dated = revisions.join(listed(sightings, "revision_ids", "shown"), REVISION, "left")
    hidden = dated.join(listed(sightings, "hidden_ids", "hidden"), REVISION).filter(
        pl.col("shown").is_null() | (pl.col("hidden") >= pl.col("shown"))
    )
    lacking = dated.join(complete, "page_id").filter(
        pl.col("complete_date") > pl.col("shown"),
        pl.col("has_all") | (pl.col("timestamp") > pl.col("newest")),
    )
    comments = revisions.drop_nulls("comment").join(
        listed(sightings, "hidden_comment_ids", "hidden"), REVISION
    )
    return Withdrawn(*(each.select(REVISION).unique() for each in (hidden, lacking, comments)))


def listed(sightings: pl.DataFrame, column: str, name: str) -> pl.DataFrame:
    """Each revision in a column of lists, with the latest date that lists it as `name`."""
    return (
        sightings.select("page_id", "date", revision_id=column)
        .explode("revision_id")
        .group_by(REVISION)
        .agg(pl.col("date").max().alias(name))
    )
