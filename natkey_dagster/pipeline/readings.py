"""What a page keeps of its earlier readings, and what could not be read."""

from collections.abc import Mapping

import polars as pl

from natkey_dagster.histories.extraction import Appearance
from natkey_dagster.pipeline.engine.slices import PageSlice, Written
from natkey_dagster.store.catalogue.tables import EXTRACTED_TABLES, REJECTED, TABLE_ROWS
from natkey_dagster.store.lake import Part
from natkey_dagster.store.revisions import SOURCE, Source, distinct_revisions

NO_WIKITEXT = "its wikitext is not stored: run its dump again"
_ROW = TABLE_ROWS.key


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


class NewRows:
    """Writes a slice's rows as they come, since one page may have a million."""

    def __init__(self, pages: PageSlice) -> None:
        self._writer = pages.writer
        # A key has two rows only if a list of ends was lost.
        stored = pages.read(TABLE_ROWS, [*_ROW, "load"])
        self.stored = stored.sort("load").unique(_ROW, keep="last")
        self._held = self.stored.select(_ROW)
        self._parts: list[Part] = []

    def add(self, rows: pl.DataFrame) -> None:
        if len(self._held):
            rows = rows.join(self._held, _ROW, "anti", maintain_order="left")
        self._parts += self._writer.add(TABLE_ROWS, rows)
        self._held = pl.concat([self._held, rows.select(_ROW)])

    def written(self, contents: pl.DataFrame) -> Written:
        """The stored rows stay that these tables have."""
        if self.stored.is_empty():
            return Written(self._parts, self.stored)
        return Written(self._parts, self.stored.join(_rows_of(contents), _ROW, "semi"))


def _rows_of(contents: pl.DataFrame) -> pl.DataFrame:
    return contents.select("page_id", row_id="row_ids").explode("row_id")


def with_stored(
    pages: PageSlice,
    contents: pl.DataFrame,
    stored_rows: pl.DataFrame,
    kept: pl.DataFrame,
    unread: Mapping[Source, Appearance],
) -> pl.DataFrame:
    """New tables, with the stored ones that stay: also those that have no wikitext."""
    if kept.is_empty() and not unread:
        return contents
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
    missing = _rows_of(staying).join(stored_rows, _ROW, "anti").drop_nulls()
    if len(missing):  # Only after a file of cells without wikitext was lost.
        lost = pl.col("row_ids").list.eval(pl.element().is_in(missing["row_id"].implode()))
        staying = staying.filter(~lost.list.any())
    return pl.concat([staying, contents])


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
