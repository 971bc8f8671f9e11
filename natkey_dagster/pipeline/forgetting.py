"""A dump date taken back, or pages and revisions erased, as if the home had never seen them."""

import datetime
from collections.abc import Sequence

import polars as pl

from natkey_dagster.pipeline.engine.runner import advance_all, finish
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.erasure.copies import erase_copies
from natkey_dagster.pipeline.erasure.labels import note_copied_labels
from natkey_dagster.pipeline.ingest import loading
from natkey_dagster.pipeline.ingest.dates import dates_of
from natkey_dagster.pipeline.ingest.erasing import Eraser
from natkey_dagster.pipeline.ingest.request import DumpFile, Request
from natkey_dagster.pipeline.ingest.withdrawals import (
    REVISION,
    dated_sightings,
    hidden_elsewhere,
    listed,
    shown_comments,
    withdrawn,
    withdrawn_of,
)
from natkey_dagster.pipeline.unwanted import Forgetting
from natkey_dagster.pipeline.upkeep import publish_and_tidy
from natkey_dagster.progress import say
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.pages import PAGES
from natkey_dagster.store.catalogue.sources import REVISIONS, SIGHTINGS
from natkey_dagster.store.garbage import sweep
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import COPIES, Delivery, Ledger, Load

_LISTS = ("revision_ids", "hidden_ids", "hidden_comment_ids")


def forget(home: Home, forgetting: Forgetting, workers: Workers) -> None:
    """Erase it from every file, also from those that an open connection still reads."""
    for path in forgetting.fetched_dumps(home):
        path.unlink()
    with Ledger.editing(home, forgetting.wiki) as ledger:
        taken = [each for each in ledger.loads if each.delivery.date == forgetting.date]
        if not any(each.delivery.files for each in ledger.loads if each not in taken):
            _remove_wiki(home, ledger)
            return
        if ledger.draft and ledger.loads[-1] in taken and ledger.loads[-1].delivery.files:
            ledger.discard()  # It may be one that cannot be finished.
        finish(home, ledger, workers)
        _open_erasure(ledger, forgetting)
        note_copied_labels(home, ledger, ledger.erased)
        ledger.save()
        finish(home, ledger, workers)
        latest = ledger.latest
    _read_again(home, forgetting.wiki, workers)
    advance_all(home, latest, workers)
    publish_and_tidy(home)
    with Ledger.editing(home, forgetting.wiki) as ledger:
        sweep(ledger, ())


def resume(home: Home, workers: Workers) -> None:
    """Finish what an erasure that was killed has left undone."""
    for wiki in Ledger.wikis(Lake.of(home)):
        with Ledger.editing(home, wiki) as ledger:
            if ledger.erased:
                finish(home, ledger, workers)
        _read_again(home, wiki, workers)
    publish_and_tidy(home)


def _read_again(home: Home, wiki: str, workers: Workers) -> None:
    for partition, key, path in Ledger(Lake.of(home), wiki).incomplete_files():
        if path.is_file() and DumpFile(path).fingerprint == key:
            loading.load(home, partition, Request((path,), yes=True), workers)
            with Ledger.editing(home, wiki) as ledger:
                finish(home, ledger, workers)
        else:
            say(f"For the text that was erased, run {path.name} of {partition} again.")


def _remove_wiki(home: Home, ledger: Ledger) -> None:
    note_copied_labels(home, ledger, None)
    erase_copies(home, ledger, None)
    home.expect(ledger.wiki, is_held=False)
    ledger.loads, ledger.parts, ledger.draft, ledger.sites, ledger.made_with = [], [], None, {}, {}
    ledger.save()
    sweep(ledger, ())
    for copy in reversed(COPIES):
        ledger.lake.delete(ledger.path(copy))
    publish_and_tidy(home)


def _open_erasure(ledger: Ledger, forgetting: Forgetting) -> None:
    taken = [each for each in ledger.loads if each.delivery.date == forgetting.date]
    kept = [each for each in ledger.loads if each not in taken]
    ledger.open(Delivery(max(each.delivery.date for each in kept)))
    eraser, numbers = Eraser(ledger), [each.number for each in taken]
    hides_templates = bool(taken) and (
        any(each.delivery.is_history for each in taken)
        or len(hidden_elsewhere(eraser.files, taken))
    )
    ledger.loads = [*kept, ledger.loads[-1]]
    is_taken = pl.col("load").is_in(numbers)

    page_ids = pl.Series(forgetting.page_ids, dtype=pl.Int64)
    is_unwanted = is_taken | pl.col("page_id").is_in(page_ids.implode())
    seen = eraser.files.read(SIGHTINGS, ["page_id", "load"], where=is_unwanted)
    eraser.concerns(seen)
    for dataset in (PAGES, TABLE_HISTORIES) if taken else ():
        eraser.concerns(eraser.files.stored(dataset, columns=["page_id", "load"]).filter(is_taken))
    eraser.edit(SIGHTINGS, seen["page_id"], lambda rows: rows.remove(is_unwanted))
    unlisted = _unlist(eraser, forgetting.revision_ids)

    concerned = pl.concat([seen["page_id"], unlisted]).unique()
    sightings = dated_sightings(eraser.files, dates_of(ledger.loads), concerned)
    shown = listed(sightings, "revision_ids", "shown")
    stored = eraser.files.read(REVISIONS, REVISION, concerned)
    eraser.erase_revisions(stored.join(shown, REVISION, "anti"))
    hidden, lacking, comments = withdrawn(eraser.files, ledger.loads, concerned)
    eraser.erase_comments(comments)
    eraser.erase_revisions(pl.concat([hidden, lacking]))
    eraser.erase_templates(
        is_taken
        | pl.col("title").is_in(pl.Series(forgetting.template_titles, dtype=pl.String).implode())
        | pl.col("article_id").is_in(page_ids.implode())
        | pl.col("revision_id").is_in(pl.Series(forgetting.revision_ids, dtype=pl.Int64).implode())
    )
    eraser.finish()

    for name in [name for name in ledger.lost if name.startswith(str(forgetting.date))]:
        del ledger.lost[name]
    dates = _dates_with_more(ledger, concerned, sightings) if taken else set()
    with_templates = set(ledger.templates_erased) if hides_templates else ()
    for load in kept:
        if load.delivery.date in forgetting.dates:  # Reading these would bring the pages back.
            ledger.rereadable.update(load.delivery.files)
            ledger.incomplete.difference_update(load.delivery.files)
        if load.delivery.date in dates or load.number in with_templates:
            _note_incomplete(ledger, load)
    _update_newest(ledger, [each for each in kept if each.delivery.date in forgetting.dates])


def _unlist(eraser: Eraser, revision_ids: Sequence[int]) -> pl.Series:
    """Take revisions out of the sightings, and return their pages."""
    if not revision_ids:
        return pl.Series("page_id", dtype=pl.Int64)
    is_unwanted = pl.col("revision_id").is_in(revision_ids)
    page_ids = eraser.files.read(REVISIONS, ["page_id"], where=is_unwanted)["page_id"]
    times = dict(eraser.files.read(REVISIONS, ["revision_id", "timestamp"], page_ids).iter_rows())
    time_of = pl.element().replace_strict(times, default=None, return_dtype=pl.Int64)
    is_kept = ~pl.element().is_in(revision_ids)
    others = pl.col("revision_ids").list.filter(is_kept)
    had_one = others.list.len() < pl.col("revision_ids").list.len()
    newest = pl.coalesce(pl.when(had_one).then(others.list.eval(time_of).list.max()), "timestamp")

    def unlist(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.remove(had_one & (others.list.len() == 0)).with_columns(
            pl.col(_LISTS).list.filter(is_kept),
            timestamp=newest,
            redirect=pl.when(newest == pl.col("timestamp")).then("redirect"),
        )

    eraser.edit(SIGHTINGS, page_ids, unlist)
    return page_ids


def _update_newest(ledger: Ledger, loads: Sequence[Load]) -> None:
    is_article = pl.col("page_title").is_not_null()
    for load in loads:
        seen = ledger.files.read(
            SIGHTINGS, ["timestamp"], where=is_article & (pl.col("load") == load.number)
        )
        load.delivery.newest = max(seen["timestamp"], default=None)


def _dates_with_more(
    ledger: Ledger, page_ids: pl.Series, sightings: pl.DataFrame
) -> set[datetime.date]:
    """Those that show a revision or comment which is not stored, though no date withdraws it."""
    stored = ledger.files.read(REVISIONS, [*REVISION, "comment", "has_sources"], page_ids)
    shown = listed(sightings, "revision_ids", "shown")
    unknown = shown.select(REVISION).with_columns(timestamp=2**62, comment=pl.lit(""))
    hidden, lacking, comments = withdrawn_of(unknown, sightings)
    whole = stored.filter(pl.col("comment").is_not_null() | ~pl.col("has_sources"))
    texts = shown.join(pl.concat([stored.select(REVISION), hidden, lacking]), REVISION, "anti")
    without_comment = (
        shown_comments(sightings)
        .join(stored, REVISION, "semi")
        .join(pl.concat([whole.select(REVISION), comments]), REVISION, "anti")
    )
    return {*texts["shown"], *without_comment["shown"]}


def _note_incomplete(ledger: Ledger, load: Load) -> None:
    """A file from which something was forgotten is only named."""
    ledger.templates_erased.discard(load.number)
    for key, name in load.delivery.files.items():
        if key not in ledger.rereadable:
            ledger.incomplete.add(key)
            ledger.rereadable.add(key)
        elif key not in ledger.incomplete:
            say(f"For the text that was erased, run {name} of {load.partition} again.")
