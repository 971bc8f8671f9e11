"""What a page keeps of its earlier readings, and what could not be read."""

from collections.abc import Mapping

import polars as pl

from natkey_dagster.histories.extraction import (
    Appearance,
)
from natkey_dagster.pipeline.engine.slices import PageSlice
from natkey_dagster.store.catalogue.tables import (
    EXTRACTED_TABLES,
    REJECTED,
    TABLE_ROWS,
)
from natkey_dagster.store.revisions import SOURCE, Source, distinct_revisions

NO_WIKITEXT = "its wikitext is not stored: run its dump again"


def _appearances(first: Mapping[Source, Appearance]) -> pl.DataFrame:
    return pl.DataFrame(
        [(*source, *moment, place.line) for source, (moment, place) in first.items()],
        {
            "page_id": pl.Int64,
            "source_id": pl.UInt64,
            "timestamp": pl.Int64,
            "revision_id": pl.Int64,
            "line": pl.Int32,
        },
        orient="row",
    )


def with_stored(
    pages: PageSlice,
    contents: pl.DataFrame,
    rows: pl.DataFrame,
    kept: pl.DataFrame,
    unread: Mapping[Source, Appearance],
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """New tables and rows, with the stored ones that stay: also those that have no wikitext."""
    if kept.is_empty() and not unread:
        return contents, rows
    stored, on = pages.read(EXTRACTED_TABLES), ["page_id", "content_id"]
    of_kept = kept.select("page_id", "made").explode("made").unnest("made")
    of_unread = _appearances(unread).select("page_id", content_id="source_id", first="revision_id")
    is_same = pl.col("first") == pl.col("revision_id")
    # The paragraphs are those of the first revision, which may have been erased since.
    without_text = stored.join(of_unread, on).with_columns(
        pl.when(is_same).then(pl.col("text_before", "text_after")).otherwise(pl.lit("")),
        digest=pl.when(is_same).then("digest").otherwise(pl.col("digest") ^ 1),
        revision_id="first",
    )
    staying = pl.concat([stored.join(of_kept, on, "semi"), without_text.drop("first")])
    used = staying.select("page_id", row_id="row_ids").explode("row_id")
    old_rows = pages.read(TABLE_ROWS).join(used, used.columns, "semi")
    whole = used.join(old_rows, used.columns, "anti").drop_nulls()
    if len(whole):  # Only after a file of cells without wikitext was lost.
        lost = pl.col("row_ids").list.eval(pl.element().is_in(whole["row_id"].implode()))
        staying = staying.filter(~lost.list.any())
    all_rows = pl.concat([old_rows, rows]).unique(TABLE_ROWS.key, maintain_order=True)
    return pl.concat([staying, contents]), all_rows


def rejected(
    pages: PageSlice,
    revisions: pl.DataFrame,
    first: Mapping[Source, Appearance],
    readings: pl.DataFrame,
    unread: Mapping[Source, Appearance],
    contents: pl.DataFrame,
) -> pl.DataFrame:
    found = [REJECTED.frame()]
    if revisions["rejected"].is_not_null().any():
        whole = distinct_revisions(revisions).drop_nulls("rejected")
        found.append(whole.with_columns(line=None, reason="rejected"))
    if readings["rejected"].is_not_null().any():
        tables = readings.drop_nulls("rejected").join(_appearances(first), SOURCE)
        found.append(tables.with_columns(reason="rejected"))
    if unread:
        held = contents.select("page_id", source_id="content_id")
        found.append(
            _appearances(unread)
            .join(held, SOURCE, "anti")
            .join(pages.read(REJECTED), ["page_id", "revision_id", "line"], "left")
            .with_columns(pl.col("reason").fill_null(NO_WIKITEXT))
        )
    return pl.concat(map(REJECTED.typed, found)).unique().sort(REJECTED.key)
