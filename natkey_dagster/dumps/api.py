"""Pages and their revisions from a wiki's Action API."""

import json
import re
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import httpx

from natkey_dagster.dumps import web
from natkey_dagster.dumps.names import PROJECTS
from natkey_dagster.dumps.pages import Site
from natkey_dagster.errors import InputError

PAUSE = 0.3
"""Seconds from one request to the next: Wikimedia allows 200 a minute."""
REVISIONS_PER_REQUEST = 50

_PASSING_CODES = ("maxlag", "ratelimited", "readonly", "internal_api_error_DB")
_OWN_HOSTS = {
    "commonswiki": "commons.wikimedia.org",
    "mediawikiwiki": "www.mediawiki.org",
    "metawiki": "meta.wikimedia.org",
    "specieswiki": "species.wikimedia.org",
    "wikidatawiki": "www.wikidata.org",
}


class NamedPage(NamedTuple):
    id: int
    title: str
    namespace: int


class ApiRevision(NamedTuple):
    id: int
    timestamp: str
    model: str
    text: str | None
    """None if it is hidden or cannot be loaded."""


def api_url(wiki: str) -> str:
    """The address of a Wikimedia wiki's API, from a name such as `enwiki`."""
    found = re.fullmatch(rf"([a-z][a-z0-9_]*)({PROJECTS})", wiki)
    if found is None:
        raise InputError(f"{wiki!r} is not a name like enwiki. Give the wiki's api.php with --api.")
    project = "wikipedia" if found[2] == "wiki" else found[2]
    host = _OWN_HOSTS.get(wiki, f"{found[1].replace('_', '-')}.{project}.org")
    return f"https://{host}/w/api.php"


class Api:
    def __init__(self, client: httpx.Client, url: str) -> None:
        self._client = client
        self._url = url
        self._next_request = 0.0

    def site(self) -> Site:
        answer = next(self._query(meta="siteinfo", siprop="general|namespaces"))
        general = answer["general"]
        namespaces = {each["id"]: each["name"] for each in answer["namespaces"].values()}
        return Site(general["wikiid"], general["lang"], namespaces, general["base"])

    def page(self, title: str) -> NamedPage | None:
        """The page with this title, or the one that it redirects to. None if there is none."""
        if "|" in title or not title.isprintable():  # These would name several pages.
            return None
        for page in next(self._query(titles=title, redirects=1)).get("pages", []):
            if "pageid" in page:
                return NamedPage(int(page["pageid"]), page["title"], int(page["ns"]))
        return None

    def revision_ids(self, page: NamedPage, newest: int | None = None) -> list[int]:
        """The ids of all its revisions, or of the newest few, oldest first."""
        listed = self._revisions(pageids=page.id, rvprop="ids", rvlimit="max")
        return [int(revision["revid"]) for revision in islice(listed, newest)][::-1]

    def revisions(self, ids: Sequence[int]) -> Iterator[ApiRevision]:
        for start in range(0, len(ids), REVISIONS_PER_REQUEST):
            for revision in self._revisions(
                revids="|".join(map(str, ids[start : start + REVISIONS_PER_REQUEST])),
                rvprop="ids|timestamp|content|contentmodel",
                rvslots="main",
            ):
                # With texthidden, textmissing or slotsmissing there is no content.
                slot = revision.get("slots", {}).get("main", {})
                model, text = slot.get("contentmodel", "wikitext"), slot.get("content")
                yield ApiRevision(int(revision["revid"]), revision["timestamp"], model, text)

    def _revisions(self, **parameters: str | int) -> Iterator[dict[str, Any]]:
        for answer in self._query(prop="revisions", **parameters):
            for page in answer.get("pages", []):
                yield from page.get("revisions", [])

    def _query(self, **parameters: str | int) -> Iterator[dict[str, Any]]:
        """Each part of a query's answer, following `continue`."""
        common = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
        position: dict[str, str] = {}
        while True:
            answer = self._ask({**common, **parameters, **position})
            yield answer.get("query", {})
            if "continue" not in answer:
                return
            if answer["continue"] == position:
                raise web.FetchError(
                    f"{self._url} repeats its answer: a revision may be too large."
                )
            position = answer["continue"]

    def _ask(self, parameters: dict[str, Any]) -> dict[str, Any]:
        url = f"{self._url}?{httpx.QueryParams(parameters)}"

        def attempt() -> dict[str, Any]:
            time.sleep(max(self._next_request - time.monotonic(), 0))
            self._next_request = time.monotonic() + PAUSE
            with web.request(self._client, "GET", url) as response:
                return self._checked(web.read_body(response), response.headers)

        return web.retrying(attempt, self._url)

    def _checked(self, body: bytes, headers: httpx.Headers) -> dict[str, Any]:
        """The API reports errors, `maxlag` among them, with HTTP 200."""
        try:
            answer = json.loads(body)
            if answer.keys() & {"query", "batchcomplete", "continue"}:
                return answer
            code, info = str(answer["error"]["code"]), answer["error"].get("info")
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise web.FetchError(f"{self._url} is not a MediaWiki api.php.") from error
        if code.startswith(_PASSING_CODES):
            raise web.PassingError(f"the wiki is busy ({code!r})", web.retry_after(headers))
        raise web.FetchError(f"{self._url} answers with the error {code!r}: {info!r}.")
