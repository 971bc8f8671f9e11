"""What the dates of a wiki's deliveries say: which are wrong, complete or missing."""

import datetime
from collections.abc import Iterable, Sequence
from itertools import pairwise

import polars as pl

from natkey_dagster.dumps.manifest import is_export, is_increment
from natkey_dagster.store.ledger import Delivery, Load

DAY = datetime.timedelta(1)
PLAUSIBLE_LAG = 45 * DAY
"""How long before its date a dump's newest revision may be without raising doubt."""


def day_of(timestamp: int) -> datetime.date:
    return datetime.datetime.fromtimestamp(timestamp, datetime.UTC).date()


def misdated(deliveries: Sequence[Delivery]) -> dict[datetime.date, datetime.date]:
    """Dates that cannot be right, each with the day of its newest revision.

    Such a complete dump ends long before its date, and lacks edits that an earlier date holds.
    """
    newest: dict[datetime.date, int] = {}
    for each in deliveries:
        if each.newest is not None:
            newest[each.date] = max(newest.get(each.date, each.newest), each.newest)
    is_timely = {date: date - day_of(time) <= PLAUSIBLE_LAG for date, time in newest.items()}
    doubtful = {each.date for each in deliveries if each.complete and not is_timely.get(each.date)}
    doubtful -= {each.date for each in deliveries if each.is_confirmed}
    arrived = list(newest)

    def contradicts(other: datetime.date, date: datetime.date) -> bool:
        is_run_later = arrived.index(other) > arrived.index(date) and date - other > PLAUSIBLE_LAG
        return other < date and newest[other] > newest[date] and (is_timely[other] or is_run_later)

    return {
        date: day_of(newest[date])
        for date in doubtful & newest.keys()
        if any(contradicts(other, date) for other in newest)
    }


def dates_of(loads: Sequence[Load]) -> pl.DataFrame:
    """For each `load`, the `date` that counts, and whether that is `complete` and `is_history`.

    `completes` is true for the load that made it so.
    """
    lowered = misdated([load.delivery for load in loads])
    complete = {load.delivery.date for load in loads if load.delivery.complete}
    history = {load.delivery.date for load in loads if load.delivery.is_history}
    return pl.DataFrame(
        [
            (
                load.number,
                lowered.get(date := load.delivery.date, date),
                date in complete,
                date in history,
                load.delivery.complete,
            )
            for load in loads
        ],
        {"load": pl.Int64, "date": pl.Date}
        | dict.fromkeys(("complete", "is_history", "completes"), pl.Boolean),
        orient="row",
    )


def last_history(dates: pl.DataFrame) -> datetime.date:
    """Of `dates_of`, the latest that has every revision of the wiki."""
    return max(dates.filter("is_history")["date"], default=datetime.date.min)


def complete_dates(loads: Sequence[Load]) -> list[datetime.date]:
    lowered = misdated([load.delivery for load in loads])
    dates = (load.delivery.date for load in loads if load.delivery.complete)
    return sorted({lowered.get(date, date) for date in dates})


def skipped_days(loads: Iterable[Load]) -> list[tuple[datetime.date, datetime.date]]:
    """The first and last day of each gap before an increment that no later history dump closes.

    An export ends where its date begins, so it leaves that date's increment to be run.
    """
    deliveries = [load.delivery for load in loads if load.delivery.files]
    daily, exported = (
        {each.date for each in deliveries if any(map(is_such, each.files.values()))}
        for is_such in (is_increment, is_export)
    )
    whole = max((each.date for each in deliveries if each.is_history), default=datetime.date.min)
    gaps = (
        (earlier if earlier in exported - daily else earlier + DAY, later - DAY)
        for earlier, later in pairwise(sorted({each.date for each in deliveries}))
        if later in daily and later > whole
    )
    return [(first, last) for first, last in gaps if first <= last]
