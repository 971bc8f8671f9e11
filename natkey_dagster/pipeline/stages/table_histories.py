"""Tables matched across revisions, for the pages whose tables changed.

Such a page is matched afresh, so its histories are those of a single run however its revisions
were delivered. Only the histories and versions that come out different are stored.
"""

from collections import defaultdict
from functools import partial
from typing import Any

import polars as pl

from natkey_dagster.histories.extraction import Content, Placement, Snapshot
from natkey_dagster.histories.history import History
from natkey_dagster.histories.matching import match_page
from natkey_dagster.histories.sources import Moment
from natkey_dagster.pipeline.engine.context import TABLE_WEIGHT, Pagewise, StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES, TABLE_VERSIONS
from natkey_dagster.store.catalogue.pages import PAGE_TITLES
from natkey_dagster.store.catalogue.tables import EXTRACTED_TABLES, SNAPSHOTS, TABLE_ROWS
from natkey_dagster.store.codec import nested, optional, records
from natkey_dagster.store.contents import read_tables
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.former_ids import former_ids, successors
from natkey_dagster.store.histories import Encoder

REPEATED_ROW_WEIGHT = 0.1


def _plan(context: StageContext) -> Pagewise:
    # What `natkey forget` takes back leaves no id behind. What a dump withdraws does.
    is_withdrawal = context.writer.backdated and context.ledger.loads[-1].delivery.files
    before = context.before.of(TABLE_HISTORIES, TABLE_VERSIONS) if is_withdrawal else None
    return context.per_page(partial(_match, before), partial(_weigh, context.files))


def _weigh(files: FileSet, scope: pl.DataFrame) -> pl.DataFrame:
    rows = pl.col("row_count")
    weight = (rows * REPEATED_ROW_WEIGHT + TABLE_WEIGHT).sum() + rows.unique().top_k(20).sum()
    tables = files.read(EXTRACTED_TABLES, ["page_id", "row_count"], scope["page_id"])
    return tables.group_by("page_id").agg(weight=weight)


def _match(before: FileSet | None, pages: PageSlice) -> Results:
    contents, digests = _contents(pages)
    snapshots = _snapshots(pages)
    former = former_ids(before or pages.files, pages.page_ids, pages.writer.backdated)
    histories, encoder = [], Encoder()
    titles = pages.read(PAGE_TITLES).join(
        pl.DataFrame({"page_id": list(contents)}, {"page_id": pl.Int64}), "page_id"
    )
    for page_id, title, is_gone in titles.sort("page_id").iter_rows():
        page = match_page(pages.wiki, page_id, title, snapshots[page_id], contents[page_id])
        common = {"page_id": page_id, "page_title": title, "page_is_gone": is_gone}
        for history in page.histories:
            digest = encoder.add(history, title, digests[page_id])
            histories.append(common | _summary(history, is_gone) | {"digest": digest})
        for old, successor in successors(page, former.get(page_id, {})):
            histories.append(
                common
                | {"table_id": old.table_id, "replaced_by": successor, "created": old.created}
                | {"is_current": False, "version_count": 0, "weight": 0, "digest": 0}
            )
    return {TABLE_HISTORIES: TABLE_HISTORIES.frame(histories), TABLE_VERSIONS: encoder.versions()}


def _summary(history: History, is_gone: bool) -> dict[str, Any]:
    sizes = [len(version.table.rows) for version in history.versions]
    return {
        "table_id": history.id,
        "is_current": history.exists and not is_gone,
        "created": history.versions[0].valid_from,
        "version_count": len(sizes),
        "weight": TABLE_WEIGHT * len(sizes) + REPEATED_ROW_WEIGHT * sum(sizes) + max(sizes),
    }


def _contents(pages: PageSlice) -> tuple[dict[int, dict[int, Content]], dict[int, dict[int, int]]]:
    """By page and content id: the tables, and their digests."""
    stored = pages.read(EXTRACTED_TABLES, ["page_id", "content_id", "digest", "reader"])
    tables = read_tables(pages.files, stored)
    contents: dict[int, dict[int, Content]] = defaultdict(dict)
    digests: dict[int, dict[int, int]] = defaultdict(dict)
    for page_id, content_id, digest, reader in stored.iter_rows():
        contents[page_id][content_id] = Content(tables[digest], reader)
        digests[page_id][content_id] = digest
    return contents, digests


def _snapshots(pages: PageSlice) -> dict[int, list[Snapshot]]:
    stored = pages.read(SNAPSHOTS)
    snapshots = defaultdict(list)
    for page_id, moment, placements, comment, restores in zip(
        stored["page_id"].to_list(),
        records(stored, Moment),
        nested(stored["placements"], Placement),
        stored["comment"].to_list(),
        optional(stored["restores"], Moment),
        strict=True,
    ):
        snapshots[page_id].append(Snapshot(moment, tuple(placements), comment, restores))
    return snapshots


STAGE = Stage(
    "table_histories",
    "Matching tables",
    _plan,
    inputs=(SNAPSHOTS, EXTRACTED_TABLES, PAGE_TITLES),
    lookups=(TABLE_ROWS,),
    outputs=(TABLE_HISTORIES, TABLE_VERSIONS),
    code=("histories", "store/histories", "store/former_ids"),
    is_structural=True,
)
