"""The stage that matches tables across revisions, for the pages whose tables changed.

Such a page is matched afresh from its stored revisions, so its histories are those of a single run
however its revisions were delivered. Only the histories that come out different are written.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from math import ceil

import polars as pl

from natkey_dagster.histories.history import History
from natkey_dagster.histories.matching import match_page, origin_of
from natkey_dagster.pipeline.job import Job, Share, Task
from natkey_dagster.pipeline.records import Row, history_row
from natkey_dagster.pipeline.restoring import read_contents, read_snapshots, turning_points
from natkey_dagster.store.catalogue.histories import (
    EXTRACTED_TABLES,
    PAGES,
    REVISIONS,
    SIGHTINGS,
    TABLE_HISTORIES,
    TABLE_ROWS,
)
from natkey_dagster.store.lake import PageRange, Part
from natkey_dagster.store.ledger import Delivery, last_complete_date
from natkey_dagster.store.shelf import ALL_PAGES, Shelf, ranges_from

# A share's weight counts distinct rows, and what other things cost in those.
MAX_SHARE = 160_000
MIN_SHARE = 15_000
TABLE_WEIGHT = 10
REPEATED_ROW_WEIGHT = 0.1
REVISION_WEIGHT = 0.3
PLANNED_AT_ONCE = 5_000_000


def plan(job: Job) -> Iterator[Task]:
    delivery, whole = job.load.delivery, job.whole
    last_complete = last_complete_date(job.ledger.loads[: job.load.number])
    for pages in _shares(whole, delivery, job.workers):
        yield partial(_match, whole.within(pages), delivery, last_complete)


def _shares(whole: Share, delivery: Delivery, workers: int) -> list[PageRange]:
    """Ranges of about equal work that cover every page."""
    stored = whole.stored if delivery.concerns_all_pages else whole.added
    weights = pl.concat(
        _weights(whole.stored.within(pages), stored.within(pages))
        for pages in whole.stored.ranges(REVISIONS, PLANNED_AT_ONCE)
    )
    total = int(weights["weight"].sum())
    count = workers * ceil(total / MAX_SHARE / workers) if total > 2 * MIN_SHARE else 1
    share = pl.col("weight").cum_sum().shift(fill_value=0) // max(total // count + 1, MIN_SHARE)
    starts = weights.filter(share.is_first_distinct())["page_id"].to_list()
    return ranges_from([ALL_PAGES.first, *starts[1:]])


def _weights(stored: Shelf, touched: Shelf) -> pl.DataFrame:
    page_ids = touched.read(SIGHTINGS, ["page_id"])
    tables = stored.read(EXTRACTED_TABLES, ["page_id", "row_count"]).select(
        "page_id", weight=pl.col("row_count") * REPEATED_ROW_WEIGHT + TABLE_WEIGHT
    )
    rows = stored.read(TABLE_ROWS, ["page_id"]).with_columns(weight=1.0)
    revisions = stored.read(REVISIONS, ["page_id"]).with_columns(weight=REVISION_WEIGHT)
    weights = pl.concat([tables, rows, revisions]).join(page_ids, on="page_id", how="semi")
    return weights.group_by("page_id").sum().sort("page_id")


def _match(share: Share, delivery: Delivery, last_complete: datetime.date) -> list[Part]:
    sighted = share.added.read(SIGHTINGS).with_columns(last_seen=delivery.date)
    page_ids = None if delivery.concerns_all_pages else {*sighted["page_id"], *delivery.revisit}
    before = share.stored.latest(PAGES, PAGES.schema.names, page_ids).drop("load")
    pages = (
        pl.concat(each.select(PAGES.schema.names[:-1]) for each in (before, sighted))
        .sort("page_id", "last_seen", "timestamp", "page_title")
        .unique("page_id", keep="last", maintain_order=True)
        .with_columns(is_gone=pl.col("last_seen") < last_complete)
    )
    again = set(pages["page_id"]) if delivery.refresh else set(delivery.revisit)
    renamed_or_gone = pages.join(before, on=["page_id", "page_title", "is_gone"], how="anti")
    wanted = again | set(renamed_or_gone["page_id"]) | _with_changed_tables(share)
    histories = _changed_histories(share, pages.filter(pl.col("page_id").is_in(wanted)), again)
    changed_pages = pages.join(before, on=PAGES.schema.names, how="anti").sort("page_id")
    return [
        *share.write(TABLE_HISTORIES, TABLE_HISTORIES.table(histories)),
        *share.write(PAGES, PAGES.conform(changed_pages.to_arrow())),
    ]


def _with_changed_tables(share: Share) -> set[int]:
    """Pages with a new revision whose tables differ from those of the revision before it."""
    new = share.added.read(REVISIONS, ["page_id", "revision_id"])
    columns = ["page_id", "timestamp", "revision_id", "checksum", "layout"]
    turns = turning_points(share.stored.read(REVISIONS, columns, set(new["page_id"])))
    return set(turns.join(new, on=["page_id", "revision_id"], how="semi")["page_id"])


def _changed_histories(share: Share, pages: pl.DataFrame, again: set[int]) -> Iterator[Row]:
    contents = read_contents(share.stored, set(pages["page_id"]))
    digests: dict[int, dict[str, int]] = defaultdict(dict)
    stored = share.stored.latest(TABLE_HISTORIES, ["page_id", "digest"], contents.keys())
    for page_id, table_id, digest in stored.select("page_id", "table_id", "digest").iter_rows():
        digests[page_id][table_id] = digest
    origins = {origin_of(table_id)[0] for table_id in stored["table_id"]}
    snapshots = read_snapshots(share.stored, contents.keys(), also=origins)

    for page_id, title, is_gone in pages.select("page_id", "page_title", "is_gone").iter_rows():
        if page_id not in contents:
            continue
        page = match_page(share.wiki, page_id, title, snapshots[page_id], contents[page_id])
        rows = [history_row(history, title, is_gone) for history in page.histories]
        for old_id in sorted(digests[page_id].keys() - {each.id for each in page.histories}):
            alias = History(old_id, page_id=page_id)
            rows.append(history_row(alias, title, is_gone, page.resolve(old_id).id))
        for row in rows:
            _, table_id, *_, digest, _ = row
            if page_id in again or digests[page_id].get(table_id) != digest:
                yield row
