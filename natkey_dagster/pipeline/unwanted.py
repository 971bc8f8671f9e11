"""What a user wants forgotten, looked up in a home."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from natkey_dagster.dumps.manifest import is_increment
from natkey_dagster.dumps.names import FROM_API
from natkey_dagster.errors import HomeError, InputError
from natkey_dagster.pipeline.ingest.withdrawals import REVISION
from natkey_dagster.store.catalogue.pages import PAGES
from natkey_dagster.store.catalogue.sources import REVISIONS, SIGHTINGS, TEMPLATE_SIGHTINGS
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger


@dataclass(frozen=True)
class Unwanted:
    date: datetime.date | None = None
    titles: Sequence[str] = ()
    revision_ids: Sequence[int] = ()
    gone_pages: bool = False


@dataclass(frozen=True)
class Forgetting:
    """What is unwanted, as one wiki holds it."""

    wiki: str
    date: datetime.date | None
    page_ids: Sequence[int]
    template_titles: Sequence[str]
    revision_ids: Sequence[int]
    dates: Sequence[datetime.date]
    """Those whose dumps hold any of it."""

    def fetched_dumps(self, home: Home) -> list[Path]:
        """Also those that are not yet whole. Other files in their folders stay."""
        folders = (home.dumps / self.wiki / str(date) for date in self.dates)
        return sorted(path for each in folders for path in each.rglob("*.xml*") if path.is_file())


def find(home: Home, unwanted: Unwanted, wiki: str | None = None) -> Forgetting:
    """Raises HomeError unless exactly one wiki holds all of it."""
    ledgers = [each for each in Ledger.all(Lake.of(home)) if wiki in (None, each.wiki)]
    found, errors = [], []
    for ledger in ledgers:
        try:
            found.append(_found_in(ledger, unwanted))
        except HomeError as error:
            errors.append(str(error))
    if len(found) > 1:
        wikis = " and ".join(each.wiki for each in found)
        raise InputError(f"{wikis} both hold that. Say which with --wiki.")
    if not found:
        raise HomeError(" ".join(errors) or f"{home.root} holds no wiki {wiki or 'yet'}.")
    return found[0]


def _found_in(ledger: Ledger, unwanted: Unwanted) -> Forgetting:
    files, wiki = ledger.files, ledger.wiki
    if unwanted.date and not ledger.loads_of(unwanted.date):
        raise HomeError(f"{wiki} has no dump of {unwanted.date}.")
    if unwanted.date and (needed := _not_run_again(ledger, unwanted.date)):
        raise InputError(
            f"Format 1 did not note which revisions of {unwanted.date} later dumps hold too, so "
            f"they would be lost. First run these again, or forget them: {', '.join(needed)}."
        )
    page_ids, templates, loads = set[int](), set[str](), set[int]()
    for title in unwanted.titles:
        pages = _titled(ledger, title)
        named = files.read(TEMPLATE_SIGHTINGS, ["title", "load"], where=is_titled("title", title))
        if not (pages or len(named)):
            raise HomeError(f"{wiki} has no page {title!r}.")
        page_ids.update(pages)
        templates.update(named["title"])
        loads.update(named["load"])
    if unwanted.gone_pages:
        gone = files.read(PAGES, ["page_id"], where=pl.col("gone_since").is_not_null())
        if gone.is_empty():
            raise HomeError(f"No page of {wiki} is gone.")
        page_ids.update(gone["page_id"])
    loads.update(files.read(SIGHTINGS, ["load"], page_ids)["load"])
    if wanted := list(unwanted.revision_ids):
        is_wanted = pl.col("revision_id").is_in(wanted)
        stored = files.read(REVISIONS, REVISION, where=is_wanted)
        named = files.read(TEMPLATE_SIGHTINGS, ["revision_id", "load"], where=is_wanted)
        if missing := set(wanted) - {*stored["revision_id"], *named["revision_id"]}:
            raise HomeError(f"{wiki} has no revision {min(missing)}.")
        seen = files.read(SIGHTINGS, ["load", "revision_ids"], stored["page_id"])
        loads.update(
            seen.explode("revision_ids").filter(pl.col("revision_ids").is_in(wanted))["load"]
        )
        loads.update(named["load"])
    dates = {each.delivery.date for each in ledger.loads if each.number in loads}
    return Forgetting(
        wiki,
        unwanted.date,
        sorted(page_ids),
        sorted(templates),
        wanted,
        sorted(dates | ({unwanted.date} if unwanted.date else set())),
    )


def _not_run_again(ledger: Ledger, date: datetime.date) -> list[str]:
    """The files that only format 1 has read, and that may repeat what it stored for this date."""
    old = [load for load in ledger.loads if load.delivery.files and not load.delivery.folders]
    if not (taken := [load.number for load in old if load.delivery.date == date]):
        return []
    seen = ledger.files.read(SIGHTINGS, ["page_id", "load"])
    sharing = set(seen.filter(pl.col("load").is_in(taken).any().over("page_id"))["load"])
    again = {name for e in ledger.loads if e.delivery.folders for name in e.delivery.files.values()}
    return [
        f"{name} of {load.delivery.date}"
        for load in old
        if load.number in sharing and load.number > taken[0] and load.delivery.date != date
        for name in load.delivery.files.values()
        if not (name in again or is_increment(name) or Path(name).match(FROM_API))
    ]


def _titled(ledger: Ledger, title: str) -> list[int]:
    """The pages that have this title, or else those that once had it."""
    for dataset in (PAGES, SIGHTINGS):
        if len(
            found := ledger.files.read(dataset, ["page_id"], where=is_titled("page_title", title))
        ):
            return found["page_id"].to_list()
    return []


def is_titled(column: str, title: str) -> pl.Expr:
    """As in a wiki, only the first letter's case does not count, and underscores are spaces."""
    title = title.replace("_", " ").strip()
    return pl.col(column).is_in([title, title[:1].upper() + title[1:]])
