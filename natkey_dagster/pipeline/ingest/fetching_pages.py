"""The histories of named pages, fetched into a home from a wiki's Action API."""

import datetime
import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from natkey_dagster.dumps.api import Api, NamedPage, api_url
from natkey_dagster.dumps.export import Site, read_pages
from natkey_dagster.dumps.names import NAMED_PAGE
from natkey_dagster.dumps.web import connect
from natkey_dagster.dumps.writing import write_export
from natkey_dagster.errors import InputError
from natkey_dagster.pipeline.ingest.fetching import ArrivedDump
from natkey_dagster.progress import say, track
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.partition import checked_wiki

DEFAULT_WIKI = "enwiki"
REVISIONS_PER_FILE = 1000
"""An interrupted fetch keeps its finished files."""


def fetch_pages(
    home: Home,
    titles: Sequence[str],
    wiki: str | None = None,
    contact: str | None = None,
    url: str | None = None,
    newest: int | None = None,
) -> ArrivedDump:
    """Fetch the revisions that no earlier call has, under today's date.

    Returns the files of these pages that still await a run, new or not.
    """
    url = url or os.environ.get("NATKEY_API") or api_url(wiki := wiki or DEFAULT_WIKI)
    today = datetime.datetime.now(datetime.UTC).date()
    with connect(contact) as client:
        api = Api(client, url)
        site = api.site()
        site = site._replace(dbname=checked_wiki(wiki or site.dbname))
        pages = _articles(api, titles, site.dbname)
        with home.create().lock(f"fetching-pages-{site.dbname}"):
            for page in pages:
                _fetch_page(home, api, site, page, today, newest)
    loads = Ledger(Lake.of(home), site.dbname).published
    done = {name for load in loads for name in load.delivery.files.values()}
    files = chain.from_iterable(_files_of(home, site.dbname, page) for page in pages)
    return ArrivedDump(site.dbname, today, [f for f in files if f.name not in done], False)


def _articles(api: Api, titles: Sequence[str], wiki: str) -> list[NamedPage]:
    articles = []
    for title in dict.fromkeys(titles):
        page = api.page(title)
        if page is None:
            say(f"{wiki} has no page {title!r}.")
        elif page.namespace != 0:
            say(f"{page.title!r} is not an article, and natkey reads only articles.")
        else:
            articles.append(page)
    if not articles:
        raise InputError(f"None of the titles is an article of {wiki}.")
    return list(dict.fromkeys(articles))


def _fetch_page(
    home: Home, api: Api, site: Site, page: NamedPage, date: datetime.date, newest: int | None
) -> None:
    """Comparing ids, not times, also finds old revisions that were imported since."""
    known = {
        revision.id
        for path in _files_of(home, site.dbname, page)
        for part in read_pages(path, None)
        for revision in part.revisions
    }
    wanted = [each for each in api.revision_ids(page, newest) if each not in known]
    hint = " For a quick look, use --newest 200." if len(wanted) > REVISIONS_PER_FILE else ""
    say(f"{page.title!r}: {len(wanted):,} new revisions.{hint}")
    for start in range(0, len(wanted), REVISIONS_PER_FILE):
        ids = wanted[start : start + REVISIONS_PER_FILE]
        name = NAMED_PAGE.format(
            wiki=site.dbname, date=date, page=page.id, revisions=f"{ids[0]}r{ids[-1]}"
        )
        revisions = track(api.revisions(ids), f"From revision {start + 1:,}", len(ids))
        write_export(home.dumps / site.dbname / str(date) / name, site, page, revisions)


def _files_of(home: Home, wiki: str, page: NamedPage) -> list[Path]:
    name = NAMED_PAGE.format(wiki=wiki, date="*", page=page.id, revisions="*")
    return sorted((home.dumps / wiki).glob(f"*/{name}"))
