"""Which dumps a server offers."""

import datetime
import re
from dataclasses import dataclass
from typing import NamedTuple

import httpx

from natkey_dagster.dumps import web
from natkey_dagster.dumps.kinds import LAYOUTS, Kind
from natkey_dagster.dumps.manifest import Listing, parse_manifest
from natkey_dagster.dumps.names import parse_name

_DATED_LINK = re.compile(r"""href=["'](?:[^"'<>]{0,500}/)?([\d-]{8,10})/?["']""")


class Offer(NamedTuple):
    """A finished dump on a mirror."""

    wiki: str
    kind: Kind
    date: datetime.date
    url: str
    """Of its folder, with the closing slash."""
    listing: Listing
    manifest_name: str
    manifest: bytes


@dataclass(frozen=True)
class Mirror:
    client: httpx.Client
    url: str

    def dates(self, wiki: str, kind: Kind) -> list[datetime.date]:
        """The dates that have a folder, finished or not, oldest first."""
        url = self._folder(wiki, kind)
        try:
            page = web.get(self.client, url).decode(errors="replace")
        except web.MissingError as error:
            raise web.MissingError(
                f"{error} Check the wiki's name; if the mirror lists no folders, give --date."
            ) from error
        return sorted({date for link in _DATED_LINK.findall(page) if (date := parse_name(link)[1])})

    def offer(self, wiki: str, kind: Kind, date: datetime.date) -> Offer | None:
        """The dump of that date, or None if there is none or it is still being written."""
        layout = LAYOUTS[kind]
        day = date.strftime(layout.date_format)
        url = f"{self._folder(wiki, kind)}{day}/{layout.below}"
        name = layout.manifest.format(wiki=wiki, date=day)
        try:
            if kind is Kind.daily and not self._is_done(url):
                return None
            manifest = web.get(self.client, url + name)
        except web.MissingError:
            return None
        for listing in parse_manifest(name, manifest, url + name):
            if listing.job == layout.job:
                return Offer(wiki, kind, date, url, listing, name, manifest)
        return None

    def newest(self, wiki: str, kind: Kind, date: datetime.date | None = None) -> Offer:
        """The newest finished dump, or the one of `date`."""
        for day in [date] if date else reversed(self.dates(wiki, kind)):
            if offer := self.offer(wiki, kind, day):
                return offer
        when = f" for {date}" if date else ""
        raise web.MissingError(f"{self._folder(wiki, kind)} has no finished {kind} dump{when}.")

    def _folder(self, wiki: str, kind: Kind) -> str:
        return f"{self.url.rstrip('/')}/{LAYOUTS[kind].root}{wiki}/"

    def _is_done(self, url: str) -> bool:
        return web.get(self.client, f"{url}status.txt").strip() in (b"done", b"done:all")
