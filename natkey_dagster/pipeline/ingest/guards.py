"""Deliveries that are refused, or that the user must vouch for, before anything is added."""

import datetime
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from natkey_dagster.dumps.manifest import last_page_id
from natkey_dagster.errors import HomeError, InputError, UnconfirmedError
from natkey_dagster.pipeline.ingest.dates import DAY, dates_of, day_of, misdated
from natkey_dagster.progress import say
from natkey_dagster.store.catalogue.pages import PAGES
from natkey_dagster.store.catalogue.sources import REVISIONS
from natkey_dagster.store.lake import Part
from natkey_dagster.store.ledger import Delivery, Ledger
from natkey_dagster.store.queries import query
from natkey_dagster.store.warehouse import open_database, parquet_files

SEVERAL = 3
LARGE_REMOVALS = ((SEVERAL, 0.5), (20, 0.1))
"""A removal is large if it reaches one of these counts, and passes the share beside it."""
_IS_THERE = pl.col("gone_since").is_null()


def refuse_future(date: datetime.date) -> None:
    """A mistyped date would outrank every later dump."""
    if date > datetime.date.today() + DAY:
        raise InputError(f"{date} is in the future. Give the dump's date with --date.")


def ends_early(ledger: Ledger, date: datetime.date, paths: Sequence[Path]) -> bool:
    """Whether these are only an export's first files, which a user's own manifest may list."""
    if (last := last_page_id(path.name for path in paths)) is None:
        return False
    is_beyond = _IS_THERE & (pl.col("last_seen") < date) & (pl.col("page_id") > last)
    if (count := len(ledger.files.read(PAGES, ["page_id"], where=is_beyond))) >= SEVERAL:
        say(
            f"The files do not count as a whole dump: they end at page id {last}, and "
            f"{ledger.wiki} has {count:,} pages after that. If they are one, add --complete."
        )
    return count >= SEVERAL


def refuse_while_lost(ledger: Ledger, delivery: Delivery) -> None:
    """Histories would be matched without their lost revisions."""
    names = {lost_name(delivery.date, name) for name in delivery.files.values()}
    if ledger.lost and not (delivery.is_history or names & ledger.lost.keys()):
        raise HomeError(
            f"{ledger.wiki} has lost stored sources. First run a complete history dump, or else: "
            + "; ".join(ledger.lost.values())
        )


def lost_name(date: datetime.date, file_name: str) -> str:
    return f"{date}/{file_name}"


def refuse_conflicts(ledger: Ledger, new: Sequence[Part], delivery: Delivery) -> None:
    if not (arrived := [part for part in new if part.dataset == REVISIONS.name]):
        return
    lake = ledger.lake
    with open_database(lake) as database:
        database.execute(f"CREATE VIEW arrived AS FROM {parquet_files(lake, arrived)}")
        oldest = database.execute("SELECT min(revision_id) FROM arrived").fetchall()[0][0]
        stored = [part for part in ledger.files.of(REVISIONS).parts if part.last_revision >= oldest]
        database.execute(f"CREATE VIEW revisions AS FROM {parquet_files(lake, stored + arrived)}")
        conflict = database.execute(query("conflicting_revision")).fetchone()
    if conflict:
        revision_id, page_ids = conflict
        raise InputError(
            f"{_names(delivery)}: conflicting revision ids. In "
            f"{ledger.wiki}, revision {revision_id} (page {' and '.join(map(str, page_ids))}) "
            "comes with two different texts or times. Nothing was added; if the files are from "
            "another wiki, name it with --wiki."
        )


def ask_if_misdated(ledger: Ledger, yes: bool) -> None:
    delivery = ledger.loads[-1].delivery
    ends = misdated([load.delivery for load in ledger.loads]).get(delivery.date)
    if ends and delivery.complete:
        if not yes:
            raise UnconfirmedError(
                f"{_names(delivery)} ends on {ends} and lacks edits of earlier dumps, which would "
                f"be erased. Was it really made on {delivery.date}?"
            )
        delivery.is_confirmed = True


def ask_if_outranked(ledger: Ledger) -> None:
    """A complete dump of a later date should not end before the open load's edits."""
    load, deliveries = ledger.loads[-1], [each.delivery for each in ledger.loads]
    complete = {each.date for each in deliveries if each.complete} - misdated(deliveries).keys()
    if (date := max(complete, default=datetime.date.min)) <= load.delivery.date:
        return
    end = _newest(ledger, date)
    is_newer = (pl.col("load") == load.number) & (pl.col("timestamp") > end)
    if len(ledger.files.read(REVISIONS, ["page_id"], where=is_newer)) >= SEVERAL:
        raise UnconfirmedError(
            f"{_names(load.delivery)} has edits that the complete dump of {date} would erase, as "
            f"it ends on {day_of(end)}. If its date is wrong, `natkey forget --date {date}` takes "
            f"it back. Was it really made on {date}?"
        )


def ask_if_behind(ledger: Ledger, sighted: pl.Series) -> None:
    """Nor should one end before the edits that earlier dates show of its pages, but for a few."""
    delivery = ledger.loads[-1].delivery
    end = _newest(ledger, delivery.date)
    is_ahead = (pl.col("last_seen") < delivery.date) & (pl.col("timestamp") > end)
    if (count := len(ledger.files.read(PAGES, ["page_id"], sighted, is_ahead))) >= SEVERAL:
        raise UnconfirmedError(
            f"{_names(delivery)} ends on {day_of(end)}, and would erase the later edits of "
            f"{count:,} pages. Was it really made on {delivery.date}?"
        )


def ask_if_much_goes(ledger: Ledger, sighted: pl.Series, lacking: pl.DataFrame) -> None:
    """`sighted` has the pages of the open load's date, and `lacking` the revisions to erase."""
    delivery, files = ledger.loads[-1].delivery, ledger.files
    removals = {"revisions": (len(lacking), files.count(REVISIONS))}
    if delivery.complete:
        pages = files.read(PAGES, ["page_id", "last_seen"], where=_IS_THERE)
        is_older = pl.col("last_seen") < dates_of(ledger.loads)["date"][-1]
        gone = pages.filter(is_older, ~pl.col("page_id").is_in(sighted.implode()))
        removals = {"pages": (len(gone), len(pages)), **removals}
    complete = (each.delivery.date for each in ledger.loads if each.delivery.complete)
    date = delivery.date if delivery.complete else max(complete, default=None)
    for what, (count, total) in removals.items():
        if any(count >= least and count > share * total for least, share in LARGE_REMOVALS):
            raise UnconfirmedError(
                f"{_names(delivery)} would remove {count:,} of the {total:,} {what} of "
                f"{ledger.wiki}. Is the dump of {date} really complete?"
            )


def _newest(ledger: Ledger, date: datetime.date) -> int:
    return max(each.delivery.newest or 0 for each in ledger.loads_of(date))


def _names(delivery: Delivery) -> str:
    return ", ".join(list(delivery.files.values())[:3]) or f"The dump of {delivery.date}"
