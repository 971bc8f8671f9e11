"""A home of format 1 rewritten in format 2, with the same views.

Format 1 stored each changed history again with every load, and no wikitext. Its cells stay as they
are until their dumps are run again. The old files are deleted like any others that are not needed.
"""

import atexit
import datetime
import json
import shutil
import tempfile
from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import Any

import polars as pl

from natkey_dagster.errors import DamageError
from natkey_dagster.histories.extraction import Extractor
from natkey_dagster.progress import say
from natkey_dagster.store.catalogue.changes import ROW_CHANGES
from natkey_dagster.store.catalogue.corpus import TABLE_JOINS
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES, TABLE_VERSIONS
from natkey_dagster.store.catalogue.pages import PAGE_TITLES, PAGES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS, RELATION_PREDICTIONS
from natkey_dagster.store.catalogue.sources import REVISIONS, SIGHTINGS
from natkey_dagster.store.catalogue.tables import (
    EXTRACTED_TABLES,
    MARKUP,
    REJECTED,
    SNAPSHOTS,
    TABLE_ROWS,
)
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.home import FORMAT_VERSION, SETTINGS, Home
from natkey_dagster.store.lake import Lake, PageRange, Part
from natkey_dagster.store.ledger import Delivery, Ledger, Load
from natkey_dagster.store.revisions import page_revisions, snapshots_of
from natkey_dagster.tables.dialect import Dialect

ROWS_AT_ONCE = 1_000_000
_STAGES = 8
"""A load was published once it had this many receipts."""
_KEPT_AS_MADE = (
    *("dump_files", "extracted_tables", "table_histories", "key_features", "key_predictions"),
    "relation_predictions",
)
"""Stages whose results stay until their tables change. The others run for all in the next load."""
_TABLE = ["page_id", "table_id"]

Entry = dict[str, Any]


def migrate(home: Home, lake: Lake) -> Lake:
    """Returns where the files of format 2 are."""
    if not home.is_writable:
        return _temporary_copy(lake)
    with home.lock(SETTINGS):
        if home.settings["format"] < FORMAT_VERSION:
            say(f"Upgrading {home.root} to format {FORMAT_VERSION}. Its views stay as they are.")
            home.save(home.settings | {"format": FORMAT_VERSION, "wikis": _migrated(lake, lake)})
    return Lake.of(home)


@cache
def _temporary_copy(lake: Lake) -> Lake:
    copy = Lake(tempfile.mkdtemp(prefix="natkey-"))
    atexit.register(shutil.rmtree, copy.location, ignore_errors=True)
    _migrated(lake, copy)
    return copy


def _migrated(source: Lake, lake: Lake) -> list[str]:
    return [wiki for wiki in source.names("ledger") if _migrate_wiki(source, lake, wiki)]


def _migrate_wiki(source: Lake, lake: Lake, wiki: str) -> bool:
    """A load that was not finished is left out, to be run again."""
    entries = [entry for entry in _entries(source, wiki) if len(entry["receipts"]) == _STAGES]
    if not entries:
        return False
    ledger = Ledger(lake, wiki)
    ledger.loads = [Load(wiki, at, _delivery(e["delivery"])) for at, e in enumerate(entries, 1)]
    ledger.last_number, ledger.parts = len(entries), []
    ledger.rereadable = {each for load in ledger.loads for each in load.delivery.files}
    ledger.made_with = {stage: {} for stage in _KEPT_AS_MADE}
    cells = FileSet(source, tuple(part for e in entries for part in _parts(e, TABLE_ROWS.name)))
    for pages in cells.ranges(TABLE_ROWS, ROWS_AT_ONCE):
        for dataset, rows in _converted(_Old(source, entries, pages), ledger.loads):
            absent = {name: None for name in dataset.types if name not in rows.schema}
            added = rows.select(pl.lit(wiki).alias("wiki"), pl.col("load").cast(pl.Int64))
            if dataset.keeps_past:
                added = added.with_columns(until=rows["until"].cast(pl.Int64))
            stored = dataset.typed(rows.with_columns(**absent)).hstack(added)
            ledger.parts += lake.write(dataset.name, wiki, stored, len(entries))
    ledger.save()
    return True


def _entries(lake: Lake, wiki: str) -> Iterator[Entry]:
    last = max((int(n[:-5]) for n in lake.names(f"ledger/{wiki}") if n[:-5].isdigit()), default=0)
    for number in range(1, last + 1):
        path = f"ledger/{wiki}/{number}.json"
        try:
            yield json.loads(lake.get(path) or "")
        except ValueError:
            raise DamageError(lake.url(path), "missing or damaged") from None


def _delivery(old: Entry) -> Delivery:
    same = {name: old[name] for name in ("files", "complete", "newest", "base_url")}
    return Delivery(datetime.date.fromisoformat(old["date"]), **same)


def _parts(entry: Entry, dataset: str) -> list[Part]:
    """Format 1 noted no sizes, so rows stand for them."""
    listed = (part for parts in entry["receipts"].values() for part in parts)
    return [
        Part(name, path, rows, rows, PageRange(*pages), first_load=0, run=0)
        for name, path, rows, pages in listed
        if name == dataset
    ]


class _Old:
    """The rows of a range of pages, each with the load that brought it."""

    def __init__(self, lake: Lake, entries: list[Entry], pages: PageRange) -> None:
        self._lake, self._entries, self._pages = lake, entries, pages

    def read(self, dataset: str, first_load: int = 1) -> pl.DataFrame | None:
        frames = [
            pl.read_parquet(self._lake.read(part.path)).with_columns(load=pl.lit(load, pl.Int64))
            for load, entry in zip(count(first_load), self._entries[first_load - 1 :])
            for part in _parts(entry, dataset)
            if part.pages.overlaps(self._pages)
        ]
        if not frames:
            return None
        rows = pl.concat(frames).drop("wiki")
        if "page_id" not in rows.schema:
            rows = rows.with_columns(page_id=_page_of("table_id"))
        return rows.filter(pl.col("page_id").is_between(*self._pages))


def _page_of(table_id: str) -> pl.Expr:
    return pl.col(table_id).str.extract(r"-(\d+)-\d+-\d+$").cast(pl.Int64)


def _converted(old: _Old, loads: list[Load]) -> Iterator[tuple[Dataset, pl.DataFrame]]:
    if (revisions := old.read("revisions")) is not None:
        yield from _sources(old, revisions)
        yield from _pages(old, loads)
    if (contents := old.read("extracted_tables")) is None:
        return
    contents = contents.sort("timestamp", "revision_id").unique(EXTRACTED_TABLES.key, keep="first")
    digest = pl.struct("page_id", "content_id", "row_ids", "header", "text_before").hash()
    contents = contents.with_columns(reader=0, digest=digest)
    yield EXTRACTED_TABLES, contents
    if (rows := old.read("table_rows")) is not None:
        yield TABLE_ROWS, _with_items(rows.unique(TABLE_ROWS.key, maintain_order=True))
    if (histories := old.read("table_histories")) is not None:
        yield from _histories(old, histories, contents)
    if (joins := old.read("table_joins", first_load=len(loads))) is not None:
        yield TABLE_JOINS, joins.with_columns(key_page_id=_page_of("key_table_id"))


def _sources(old: _Old, revisions: pl.DataFrame) -> Iterator[tuple[Dataset, pl.DataFrame]]:
    """Format 1 noted a revision only for the first load that had it."""
    on = ["page_id", "revision_id"]
    reasons = REJECTED.frame()
    if (rejected := old.read("rejected")) is not None:
        yield REJECTED, rejected.unique(REJECTED.key)
        reasons = rejected.filter(pl.col("line").is_null()).unique(on)
    placed, unknown = pl.element().struct.field, pl.lit(None, pl.UInt64)
    place = pl.struct(
        source_id=placed("content_id"),
        line=placed("line"),
        heading=placed("section"),
        before=unknown,
        after=unknown,
    )
    revisions = (
        revisions.join(reasons.select(*on, rejected="reason"), on, "left")
        .filter(pl.col("checksum").is_not_null() | pl.col("rejected").is_not_null())
        .with_columns(has_sources=False, places=pl.col("placements").list.eval(place))
    )
    yield REVISIONS, revisions
    readable = page_revisions(revisions.with_columns(comment=pl.lit(None, pl.String)))
    yield SNAPSHOTS, snapshots_of(readable, {}, Extractor(Dialect())).with_columns(load=1)
    brought = revisions.group_by("page_id", "load").agg(revision_ids="revision_id")
    none = pl.lit([], pl.List(pl.Int64))
    if (sightings := old.read("sightings")) is not None:
        yield (
            SIGHTINGS,
            sightings.join(brought, ["page_id", "load"], "left").with_columns(
                pl.col("revision_ids").fill_null(none),
                hidden_ids=none,
                hidden_comment_ids=none,
                in_increment=True,  # Its list is not whole, and so shows no revision to be gone.
            ),
        )


def _pages(old: _Old, loads: list[Load]) -> Iterator[tuple[Dataset, pl.DataFrame]]:
    if (pages := old.read("pages")) is None:
        return
    complete = sorted(load.delivery.date for load in loads if load.delivery.complete)
    next_complete = {
        seen: next((date for date in complete if date > seen), None)
        for seen in pages["last_seen"].unique()
    }
    since = pl.col("last_seen").replace_strict(next_complete, return_dtype=pl.Date)
    pages = _until_next(pages, ["page_id"]).with_columns(gone_since=pl.when("is_gone").then(since))
    yield PAGES, pages
    yield PAGE_TITLES, pages.filter(pl.col("until").is_null())


def _histories(
    old: _Old, histories: pl.DataFrame, contents: pl.DataFrame
) -> Iterator[tuple[Dataset, pl.DataFrame]]:
    histories = _until_next(histories, _TABLE)
    created = pl.col("versions").list.first().struct.field("valid_from")
    yield (
        TABLE_HISTORIES,
        histories.with_columns(
            created=created.fill_null(created.max().over("table_id")),
            version_count=pl.col("versions").list.len(),
            weight=20 * pl.col("versions").list.len(),
        ),
    )
    yield (
        TABLE_VERSIONS,
        (
            histories.filter(pl.col("versions").list.len() > 0)
            .select(*_TABLE, "load", "until", "versions")
            .with_columns(version=pl.int_ranges(1, pl.col("versions").list.len() + 1))
            .explode("versions", "version")
            .unnest("versions")
            .join(contents.drop("load", "revision_id"), EXTRACTED_TABLES.key, maintain_order="left")
        ),
    )
    spans = histories.select(*_TABLE, "load", "until")
    for dataset in (KEY_PREDICTIONS, ROW_CHANGES, RELATION_PREDICTIONS):
        if (rows := old.read(dataset.name)) is not None:
            rows = rows.join(spans, [*_TABLE, "load"], maintain_order="left")
            yield dataset, rows if dataset.keeps_past else rows.filter(pl.col("until").is_null())


def _until_next(rows: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    return rows.sort(*key, "load").with_columns(until=pl.col("load").shift(-1).over(key))


def _with_items(rows: pl.DataFrame) -> pl.DataFrame:
    """Format 1 kept neither a cell's anchors nor its items."""
    cell, items = pl.element(), pl.List(pl.Struct({"text": pl.String, "link": pl.String}))
    added = {name: pl.lit([], items) for name in MARKUP.names[-2:]}
    whole = pl.when(cell.is_not_null()).then(cell.struct.with_fields(**added))
    return rows.with_columns(pl.col("markup").list.eval(whole))
