"""Dump files taken into a partition, as a new load in their wiki's ledger."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

from natkey_dagster.dumps.export import is_dump, read_site
from natkey_dagster.dumps.manifest import is_increment, is_whole
from natkey_dagster.dumps.names import parse_name
from natkey_dagster.errors import InputError
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest.extraction import (
    Selection,
    extract_files,
    fingerprint_file,
    fingerprint_templates,
)
from natkey_dagster.store.catalogue.histories import REVISIONS
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Delivery, Ledger, last_complete_date
from natkey_dagster.store.partition import Partition, checked_wiki
from natkey_dagster.store.queries import query
from natkey_dagster.store.shelf import Shelf

EVERYTHING = Selection()
FURTHEST_AHEAD = datetime.timedelta(365)
"""A mistyped year would outrank every later dump."""


@dataclass(frozen=True)
class Request:
    """What a run asks of a partition."""

    paths: tuple[Path, ...] = ()
    selection: Selection = EVERYTHING
    complete: bool = False
    refresh: bool = False
    revisit: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        for path in self.paths:
            if not path.is_file():
                raise InputError(f"{path}: there is no such file.")
            if not is_dump(path):
                raise InputError(
                    f"{path}: this is not a MediaWiki export. For other files use `natkey keys`."
                )
        is_full = all(not is_increment(path.name) for path in self.paths)
        if self.complete and not (self.paths and is_full and not self.selection.is_partial):
            raise InputError(
                "--complete removes every page that the date's files lack. It needs a file of a "
                "full dump, not an increment, and neither --pages nor --limit."
            )


def wiki_of(paths: Sequence[Path]) -> str:
    """The wiki that the files' `dbname` and names agree on."""
    claims = {
        wiki: f"{path} has the {source} {wiki}"
        for path in paths
        for source, wiki in (("dbname", read_site(path).dbname), ("name", parse_name(path.name)[0]))
        if wiki
    }
    if len(claims) == 1:
        return checked_wiki(next(iter(claims)))
    found = "; ".join(claims.values()) or f"{paths[0]} has no dbname, and none in its name"
    raise InputError(f"Which wiki is this? {found}. Say it with --wiki, one wiki a run.")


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
    with home.lock(wiki):
        ledger = Ledger(Lake.of(home), wiki)
        newest = extract_files(ledger, request.paths, request.selection, workers).newest
    if newest is None:
        wanted = "of the pages asked for" if request.selection.titles else "of an article"
        raise InputError(f"{request.paths[0]}: there is no revision {wanted}, and so no tables.")
    date = datetime.datetime.fromtimestamp(newest, datetime.UTC).date()
    if date < (complete := last_complete_date(ledger.loads)):
        raise InputError(
            f"When was {request.paths[0]} made? Its revisions end on {date}, and pages that the "
            f"complete dump of {complete} lacks would count as gone. Say it with --date."
        )
    return date


def load(home: Home, partition: Partition, request: Request, workers: Workers) -> None:
    """Extract the files and open a load for them, unless the partition has all of it already."""
    if partition.date > datetime.date.today() + FURTHEST_AHEAD:
        raise InputError(
            f"{partition.date} is over a year ahead. Give the dump's date with --date."
        )
    with home.create().lock(partition.wiki):
        ledger = Ledger(Lake.of(home), partition.wiki)
        if request.paths:
            _refuse_other_templates(ledger)
        earlier = [each.delivery for each in ledger.loads_of(partition.date)]
        loaded = {fingerprint for delivery in earlier for fingerprint in delivery.files}
        files = {fingerprint_file(path, request.selection): path for path in request.paths}
        files = {key: path for key, path in files.items() if key not in loaded}
        if not (files or earlier):
            raise InputError(
                f"There are no dump files for {partition}. Fetch them with `natkey fetch`, "
                "or list their paths in the run's config, under resources: dump."
            )
        complete = request.complete or (
            bool(request.paths) and not request.selection.is_partial and is_whole(request.paths)
        )
        completes = complete and not any(delivery.complete for delivery in earlier)
        if not (files or completes or request.refresh or request.revisit):
            return
        paths = list(files.values())
        extract = extract_files(ledger, paths, request.selection, workers)
        newest = [extract.newest, *(delivery.newest for delivery in earlier)]
        if complete and all(time is None for time in newest):
            raise InputError(f"{request.paths[0]}: a dump without articles cannot be complete.")
        _refuse_conflicts(ledger, Shelf(ledger.lake, tuple(extract.parts)), paths)
        delivery = Delivery(
            partition.date,
            {fingerprint: path.name for fingerprint, path in files.items()},
            complete,
            request.refresh,
            list(request.revisit),
            extract.newest,
            read_site(paths[0]).base_url if paths else "",
            fingerprint_templates(),
        )
        ledger.open(delivery, extract.parts)


def _refuse_other_templates(ledger: Ledger) -> None:
    """Stored tables are not read again, so cells that other rules render would seem edited."""
    used = {load.delivery.templates for load in ledger.loads if load.delivery.files}
    if used - {fingerprint_templates()}:
        raise InputError(
            f"{ledger.wiki} was read with other template rules than NATKEY_TEMPLATES now names. "
            "Go back to those, or run all its dumps into a new home."
        )


def _refuse_conflicts(ledger: Ledger, new: Shelf, paths: Sequence[Path]) -> None:
    if not (arrived := new.of(REVISIONS).parts):
        return
    with duckdb.connect() as database:
        database.register("arrived", ledger.lake.scan(arrived))
        stored = ledger.shelf(ledger.loads).of(REVISIONS).parts
        database.register("revisions", ledger.lake.scan([*stored, *arrived]))
        conflict = database.execute(query("conflicting_revision")).fetchone()
    if conflict:
        revision_id, page_ids = conflict
        raise InputError(
            f"{', '.join(path.name for path in paths[:3])}: conflicting revision ids. In "
            f"{ledger.wiki}, revision {revision_id} (page {' and '.join(map(str, page_ids))}) "
            "comes with two different texts or times. Nothing was added; if the files are from "
            "another wiki, name it with --wiki."
        )
