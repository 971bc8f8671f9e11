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
SLOW, PAUSE_AFTER_SLOW = 1, 5
"""After a request that took more than a second, it asks for five seconds of rest."""
PER_REQUEST = 50
"""Revisions with their text, or pages by title or id."""

_LONGEST_URL = 4000
_TEMPLATE_NAMESPACES = (10, 828)
_NOT_IN_TITLES = re.compile(r"[|\x00-\x1f\ud800-\udfff]")
"""The API would take these to divide several titles, or cannot be sent them."""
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
    redirect: str = ""
    """The title that it redirects to, if it does."""


class UsedPage(NamedTuple):
    page: NamedPage
    revision_id: int
    """Of its newest revision."""
    is_redirect: bool


class Hidden(NamedTuple):
    """What the wiki keeps of a revision from the public."""

    text: bool
    comment: bool


class ApiRevision(NamedTuple):
    id: int
    timestamp: str
    model: str
    text: str | None
    """None if it is hidden or cannot be loaded."""
    comment: str | None = ""
    """None if it is hidden."""
    is_hidden: bool = False
    """Whether its text is."""

    @property
    def hidden(self) -> Hidden:
        return Hidden(self.is_hidden, self.comment is None)


def api_url(wiki: str) -> str:
    """The address of a Wikimedia wiki's API, from a name such as `enwiki`."""
    found = re.fullmatch(rf"([a-z][a-z0-9_]*)({PROJECTS})", wiki)
    if found is None:
        raise InputError(f"{wiki!r} is not a name like enwiki. Give the wiki's api.php with --api.")
    project = "wikipedia" if found[2] == "wiki" else found[2]
    host = _OWN_HOSTS.get(wiki, f"{found[1].replace('_', '-')}.{project}.org")
    return f"https://{host}/w/api.php"


def _named(page: dict[str, Any]) -> NamedPage:
    return NamedPage(int(page["pageid"]), page["title"], int(page["ns"]))


def _batches(values: Sequence[object]) -> Iterator[str]:
    for start in range(0, len(values), PER_REQUEST):
        yield "|".join(map(str, values[start : start + PER_REQUEST]))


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
        if _NOT_IN_TITLES.search(title):
            return None
        for page in next(self._query(titles=title, redirects=1, converttitles=1)).get("pages", []):
            if "pageid" in page:
                return _named(page)
        return None

    def is_article(self, page_id: int) -> bool:
        """False for a page that was deleted, or moved to another namespace."""
        return any(page.get("ns") == 0 for page in next(self._query(pageids=page_id))["pages"])

    def revision_ids(self, page: NamedPage, newest: int | None = None) -> dict[int, Hidden]:
        """The ids of all its revisions or the newest few, oldest first."""
        listed = self._revisions(pageids=page.id, rvprop="ids|sha1|comment", rvlimit="max")
        return {
            int(each["revid"]): Hidden("sha1hidden" in each, "commenthidden" in each)
            for each in [*islice(listed, newest)][::-1]
        }

    def revisions(self, ids: Sequence[int]) -> Iterator[ApiRevision]:
        wanted = "ids|timestamp|comment|content|contentmodel"
        for some in _batches(ids):
            for revision in self._revisions(revids=some, rvprop=wanted, rvslots="main"):
                # With texthidden, textmissing or slotsmissing there is no content.
                slot = revision.get("slots", {}).get("main", {})
                model, text = slot.get("contentmodel", "wikitext"), slot.get("content")
                comment = None if "commenthidden" in revision else revision.get("comment", "")
                moment = int(revision["revid"]), revision["timestamp"]
                yield ApiRevision(*moment, model, text, comment, "texthidden" in slot)

    def templates_of(self, page: NamedPage) -> list[str]:
        """The titles of the templates and modules that it uses now, directly or through others."""
        return self._templates(pageid=page.id)

    def templates_in(self, text: str) -> list[str]:
        """Those that this wikitext would use."""
        return self._templates(contentmodel="wikitext", text=text)

    def newest_of(self, titles: Sequence[str]) -> Iterator[UsedPage]:
        for some in _batches([title for title in titles if not _NOT_IN_TITLES.search(title)]):
            for answer in self._query(prop="info", titles=some):
                for page in answer.get("pages", []):
                    if page.get("lastrevid") and page.get("contentmodel") != "sanitized-css":
                        yield UsedPage(_named(page), int(page["lastrevid"]), "redirect" in page)

    def _templates(self, **source: str | int) -> list[str]:
        """Parsing also answers on a wiki whose link tables lag behind, as after an import."""
        answer = self._ask({"action": "parse", "prop": "templates", **source})
        listed = answer.get("parse", {}).get("templates", [])
        return [t["title"] for t in listed if t.get("exists") and t["ns"] in _TEMPLATE_NAMESPACES]

    def _revisions(self, **parameters: str | int) -> Iterator[dict[str, Any]]:
        for answer in self._query(prop="revisions", **parameters):
            for page in answer.get("pages", []):
                yield from page.get("revisions", [])

    def _query(self, **parameters: str | int) -> Iterator[dict[str, Any]]:
        """Each part of a query's answer, following `continue`."""
        position: dict[str, str] = {}
        while True:
            answer = self._ask({"action": "query", **parameters, **position})
            yield answer.get("query", {})
            if "continue" not in answer:
                return
            if answer["continue"] == position:
                raise web.FetchError(
                    f"{self._url} repeats its answer: a revision may be too large."
                )
            position = answer["continue"]

    def _ask(self, parameters: dict[str, Any]) -> dict[str, Any]:
        parameters = {"format": "json", "formatversion": 2, "maxlag": 5, **parameters}
        query = str(httpx.QueryParams(parameters))
        method, url, form = (
            ("GET", f"{self._url}?{query}", None)
            if len(query) < _LONGEST_URL
            else ("POST", self._url, parameters)
        )

        def attempt() -> dict[str, Any]:
            time.sleep(max(self._next_request - time.monotonic(), 0))
            start = time.monotonic()
            try:
                with web.request(self._client, method, url, form=form) as response:
                    return self._checked(web.read_body(response), response.headers)
            finally:
                end = time.monotonic()
                self._next_request = end + PAUSE_AFTER_SLOW if end - start > SLOW else start + PAUSE

        return web.retrying(attempt, self._url)

    def _checked(self, body: bytes, headers: httpx.Headers) -> dict[str, Any]:
        """The API reports errors, `maxlag` among them, with HTTP 200."""
        try:
            answer = json.loads(body)
            if answer.keys() & {"query", "parse", "batchcomplete", "continue"}:
                return answer
            code, info = str(answer["error"]["code"]), answer["error"].get("info")
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise web.FetchError(f"{self._url} is not a MediaWiki api.php.") from error
        if code.startswith(_PASSING_CODES):
            raise web.PassingError(f"the wiki is busy ({code!r})", web.retry_after(headers))
        raise web.FetchError(f"{self._url} answers with the error {code!r}: {info!r}.")
