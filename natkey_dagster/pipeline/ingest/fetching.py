"""The dumps in a home: which have arrived, and fetching more from a mirror."""

import datetime
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from natkey_dagster.dumps.checksums import Checksums
from natkey_dagster.dumps.kinds import WIKIMEDIA, Kind
from natkey_dagster.dumps.manifest import EXPORT_MANIFEST, is_increment, listings_in
from natkey_dagster.dumps.names import FROM_API
from natkey_dagster.errors import InputError, NatkeyError
from natkey_dagster.progress import say
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.partition import SAMPLE_WIKI, checked_wiki

if TYPE_CHECKING:
    from natkey_dagster.dumps.mirror import Mirror, Offer


class ArrivedDump(NamedTuple):
    wiki: str
    date: datetime.date
    files: list[Path]
    complete: bool
    """Whether the files hold every page of the wiki."""


def arrived_dumps(home: Home, wiki: str | None = None) -> list[ArrivedDump]:
    """Each delivery whose files are all there and verified, by wiki and date.

    A date can have several, such as a full dump, an increment and named pages. Checksums are
    remembered, so only files that are new since the last call are read.
    """
    arrived = []
    for dated in sorted(home.dumps.glob(f"{wiki or '*'}/*-*-*/")):
        try:
            name, date = checked_wiki(dated.parent.name), datetime.date.fromisoformat(dated.name)
            for folder in sorted(dated.glob("**/")):
                arrived += [ArrivedDump(name, date, *each) for each in _deliveries(home, folder)]
        except (InputError, ValueError, OSError) as error:  # It must not hold up the others.
            say(f"Skipping {dated}: {error}")
    return arrived


def _deliveries(home: Home, folder: Path) -> Iterator[tuple[list[Path], bool]]:
    checksums = checksums_of(home)
    for listing in listings_in(folder):
        files = {folder / file.name: file for file in listing.files}
        if not all(map(Path.is_file, files)):
            continue
        if wrong := [path for path, file in files.items() if not checksums.matches(path, file)]:
            say(f"{wrong[0]} does not match its manifest, so its dump has not arrived.")
        else:
            yield list(files), listing.is_whole
    if pages := sorted(folder.glob(FROM_API)):
        yield pages, False


def fetch_dump(
    home: Home,
    wiki: str,
    kind: Kind = Kind.history,
    date: datetime.date | None = None,
    contact: str | None = None,
    mirror: str | None = None,
    dry_run: bool = False,
) -> list[ArrivedDump]:
    """Fetch the dump of a date, or the newest finished one. A dry run only says its size."""
    with _connected(contact, mirror) as server:
        return _fetch(home, server, server.newest(checked_wiki(wiki), kind, date), dry_run)


def fetch_increments(
    home: Home,
    wiki: str,
    contact: str | None = None,
    mirror: str | None = None,
    dry_run: bool = False,
) -> list[ArrivedDump]:
    """Fetch each finished day that the home lacks, oldest first.

    Days count from the wiki's newest whole history, or else its newest whole dump, or else its
    oldest date. They include that day: a dump ends at its midnight, and its increment at its noon.
    For a wiki that is new to the home, only the newest day is fetched.
    """
    start, held = _days_held(home, checked_wiki(wiki))
    if start is None:
        return fetch_dump(home, wiki, Kind.daily, None, contact, mirror, dry_run)
    with _connected(contact, mirror) as server:
        offered = server.dates(wiki, Kind.daily)
        lacking = [day for day in offered if day >= start and day not in held]
        offers = [server.offer(wiki, Kind.daily, day) for day in lacking]
        ready = [offer for offer in offers if offer]
        _note_gap(wiki, start, held | {offer.date for offer in ready})
        return [dump for offer in ready for dump in _fetch(home, server, offer, dry_run)]


def fetch_all_increments(
    home: Home, wikis: Sequence[str] = (), contact: str | None = None, mirror: str | None = None
) -> None:
    """For these wikis, or all that the home has run. One that fails holds up no other."""
    failures = []
    for wiki in wikis or sorted(set(Ledger.wikis(Lake.of(home))) - {SAMPLE_WIKI}):
        try:
            fetch_increments(home, wiki, contact, mirror)
        except NatkeyError as error:
            failures.append(f"{wiki}: {error}")
    if failures:
        raise NatkeyError("\n".join(failures))


def _days_held(home: Home, wiki: str) -> tuple[datetime.date | None, set[datetime.date]]:
    """The date to count from, and those with an increment, even if its file was deleted since."""
    loaded = [load.delivery for load in Ledger(Lake.of(home), wiki).loads]
    arrived = arrived_dumps(home, wiki)
    deliveries = [(each.date, each.complete, list(each.files.values())) for each in loaded]
    deliveries += [(each.date, each.complete, [f.name for f in each.files]) for each in arrived]
    oldest = min((date for date, _, _ in deliveries), default=None)
    start = max((date for date, complete, _ in deliveries if complete), default=oldest)
    # A later dump of current text lacks the revisions in between.
    start = max((each.date for each in loaded if each.is_history), default=start)
    return start, {date for date, _, names in deliveries if any(map(is_increment, names))}


def _note_gap(wiki: str, start: datetime.date, days: set[datetime.date]) -> None:
    later = sorted(day for day in days if day >= start)
    if later and (lacking := (later[-1] - start).days + 1 - len(later)):
        say(
            f"{wiki}: the mirror lacks {lacking} of the days from {start} to {later[-1]}. "
            "Their revisions will come with the next full dump."
        )


@contextmanager
def _connected(contact: str | None, url: str | None) -> Iterator["Mirror"]:
    from natkey_dagster.dumps.mirror import Mirror
    from natkey_dagster.dumps.web import connect

    with connect(contact) as client:
        yield Mirror(client, url or os.environ.get("NATKEY_MIRROR") or WIKIMEDIA)


def _fetch(home: Home, mirror: "Mirror", offer: "Offer", dry_run: bool) -> list[ArrivedDump]:
    from natkey_dagster.dumps.download import Download

    if dry_run:
        Download(mirror.client, offer, _folder_for(home, offer), checksums_of(home)).plan()
        return []
    with home.create().lock(f"fetching-{offer.wiki}"):
        files = Download(mirror.client, offer, _folder_for(home, offer), checksums_of(home)).run()
    return [ArrivedDump(offer.wiki, offer.date, files, offer.listing.is_whole)]


def _folder_for(home: Home, offer: "Offer") -> Path:
    """The exports of one date share their file names, so a second one gets a subfolder."""
    folder = home.dumps / offer.wiki / offer.date.isoformat()
    manifest = folder / EXPORT_MANIFEST
    if offer.manifest_name != EXPORT_MANIFEST or not manifest.exists():
        return folder
    return folder if manifest.read_bytes() == offer.manifest else folder / offer.kind


def checksums_of(home: Home) -> Checksums:
    return Checksums(home.dumps / ".checksums")
