"""Dump files taken into a partition, as a new load in their wiki's ledger."""

import datetime

import polars as pl

from natkey_dagster.dumps.export import read_site
from natkey_dagster.dumps.manifest import is_increment, is_whole
from natkey_dagster.dumps.names import parse_name
from natkey_dagster.errors import InputError
from natkey_dagster.pipeline.engine.runner import finish
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest import guards
from natkey_dagster.pipeline.ingest.dates import complete_dates, day_of, misdated, skipped_days
from natkey_dagster.pipeline.ingest.erasing import erase_withdrawn
from natkey_dagster.pipeline.ingest.request import DumpFile, Request
from natkey_dagster.pipeline.ingest.scanning import scan_files
from natkey_dagster.pipeline.ingest.sites import refuse_other_wikis, remember_site
from natkey_dagster.pipeline.ingest.withdrawals import HIDES
from natkey_dagster.progress import say
from natkey_dagster.store.catalogue.sources import SIGHTINGS
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Delivery, Ledger
from natkey_dagster.store.partition import Partition
from natkey_dagster.store.warehouse import verify

HISTORY_SHARE = 0.2
"""A dump has whole histories if this share of its articles has several revisions."""


def date_of(home: Home, wiki: str, request: Request, workers: Workers) -> datetime.date:
    """The date in the files' names, or else that of their newest revision.

    Finding that one reads the files. The run that follows resumes from there.
    """
    dates = {parse_name(path.name)[1] for path in request.paths} - {None}
    if len(dates) > 1:
        listed = ", ".join(sorted(map(str, dates)))
        raise InputError(f"The files are dated {listed}. Run one date at a time, or give --date.")
    if dates and (date := dates.pop()):
        return date
    with Ledger.editing(home, wiki) as ledger:
        files = request.files
        for each in ledger.loads:
            if files.keys() <= each.delivery.files.keys() and each.delivery.newest:
                return each.delivery.date
        _prepare(home, ledger, request, workers)
        newest = scan_files(ledger, files.values(), workers).newest
    if newest is None:
        wanted = "of the pages asked for" if request.selection.titles else "of an article"
        raise InputError(f"{request.paths[0]}: there is no revision {wanted}, and so no tables.")
    date = day_of(newest)
    if date < (complete := max(complete_dates(ledger.loads), default=date)):
        raise InputError(
            f"When was {request.paths[0]} made? Its revisions end on {date}, and pages that the "
            f"complete dump of {complete} lacks would count as gone. Say it with --date."
        )
    return date


def load(home: Home, partition: Partition, request: Request, workers: Workers) -> bool:
    """Store the files' sources and open a load for them. False if the partition has all that."""
    with Ledger.editing(home, partition.wiki) as ledger:
        earlier = [each.delivery for each in ledger.loads_of(partition.date)]
        loaded = {each for delivery in earlier for each in delivery.files} - ledger.rereadable
        files = {key: file for key, file in request.files.items() if key not in loaded}
        if not (files or earlier):
            raise InputError(
                f"There are no dump files for {partition}. Fetch them with `natkey fetch`, "
                "or list their paths in the run's config, under resources: dump."
            )
        was_complete = any(delivery.complete for delivery in earlier)
        complete = request.complete or (
            bool(request.paths and (files or not was_complete))
            and not request.selection.is_partial
            and (request.is_listed_whole or is_whole(request.paths))
            and not guards.ends_early(ledger, partition.date, request.paths)
        )
        if not files and (was_complete or not complete):
            return False
        if not earlier:
            guards.refuse_future(partition.date)
        _prepare(home, ledger, request, workers)
        _deliver(ledger, Delivery(partition.date, complete=complete), files, request, workers)
        if ledger.erased:
            from natkey_dagster.pipeline.erasure.labels import note_copied_labels

            note_copied_labels(home, ledger, ledger.erased)
        ledger.save()
        _warn(ledger)
        return True


def _prepare(home: Home, ledger: Ledger, request: Request, workers: Workers) -> None:
    refuse_other_wikis(ledger, request.paths, request.yes)
    if ledger.loads:
        verify(home)
    finish(home, ledger, workers)


def _deliver(
    ledger: Ledger,
    delivery: Delivery,
    files: dict[str, DumpFile],
    request: Request,
    workers: Workers,
) -> None:
    """Open the load, in memory."""
    scanned = scan_files(ledger, files.values(), workers)
    delivery.files = {key: file.path.name for key, file in files.items()}
    delivery.folders = {key: str(file.path.resolve().parent) for key, file in files.items()}
    delivery.newest = scanned.newest
    if request.paths:
        delivery.base_url = read_site(request.paths[0]).base_url
        delivery.site = remember_site(ledger, request.paths)
    guards.refuse_conflicts(ledger, scanned.parts, delivery)
    ledger.open(delivery, [*ledger.parts, *scanned.parts])

    sighted = _sighted(ledger)
    if delivery.complete:
        if sighted.is_empty():
            raise InputError(f"{request.paths[0]}: a dump without articles cannot be complete.")
        delivery.is_history = _is_history(ledger, sighted)
    guards.refuse_while_lost(ledger, delivery)
    guards.ask_if_misdated(ledger, request.yes)
    if not request.yes:
        guards.ask_if_outranked(ledger)
        if delivery.complete:
            guards.ask_if_behind(ledger, sighted["page_id"].unique())
    erase_withdrawn(ledger, sighted, request.yes)

    ledger.rereadable -= files.keys()
    for partition, key, path in ledger.incomplete_files():
        if partition.date == delivery.date and path.name in delivery.files.values():
            ledger.incomplete.discard(key)
    for name in delivery.files.values():
        ledger.lost.pop(guards.lost_name(delivery.date, name), None)
    if delivery.is_history:
        ledger.lost.clear()


def _sighted(ledger: Ledger) -> pl.DataFrame:
    """The articles of the open load, or of its whole date if it completes that."""
    last = ledger.loads[-1]
    loads = ledger.loads_of(last.delivery.date) if last.delivery.complete else [last]
    files = ledger.files.of(SIGHTINGS)
    files = files.only([part for part in files.parts if part.run >= loads[0].number])
    is_wanted = pl.col("load").is_in([each.number for each in loads])
    count = pl.col("revision_ids").list.len() + pl.col("hidden_ids").list.len()
    return pl.concat(
        frame.select("page_id", "timestamp", "in_increment", hides=HIDES, count=count)
        for frame in [
            SIGHTINGS.frame(),
            *files.frames(SIGHTINGS, where=is_wanted & pl.col("page_title").is_not_null()),
        ]
    )


def _is_history(ledger: Ledger, sighted: pl.DataFrame) -> bool:
    """Wikimedia's exports of current text and of whole histories have the same file names."""
    loads = ledger.loads_of(ledger.loads[-1].delivery.date)
    names = [n for each in loads for n in each.delivery.files.values() if not is_increment(n)]
    if all("pages-meta-history" in name for name in names):
        return True
    several = (pl.col("count").max() > 1) | (pl.col("timestamp").n_unique() > 1)
    pages = sighted.remove("in_increment").group_by("page_id").agg(has_several=several)
    return pages["has_several"].sum() >= HISTORY_SHARE * len(pages)


def _warn(ledger: Ledger) -> None:
    deliveries = [each.delivery for each in ledger.loads]
    for date, day in misdated(deliveries).items() - misdated(deliveries[:-1]).items():
        say(f"The complete dump of {date} lacks earlier edits, so it counts as one of {day}.")
    for first, last in set(skipped_days(ledger.loads)) - set(skipped_days(ledger.loads[:-1])):
        days = str(first) if first == last else f"{first} to {last}"
        say(f"Warning: {ledger.wiki} has no increment of {days}. Run that, or edits are missing.")
