"""The histories of named pages, fetched into a home from a wiki's Action API."""

import datetime
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import polars as pl

from natkey_dagster.dumps.api import Api, ApiRevision, Hidden, NamedPage, api_url
from natkey_dagster.dumps.export import Site, read_pages
from natkey_dagster.dumps.names import NAMED_PAGE
from natkey_dagster.dumps.web import FetchError, connect
from natkey_dagster.dumps.writing import write_export
from natkey_dagster.errors import InputError
from natkey_dagster.pipeline.ingest.fetching import ArrivedDump
from natkey_dagster.pipeline.ingest.fetching_templates import fetch_templates, template_files
from natkey_dagster.pipeline.unwanted import is_titled
from natkey_dagster.progress import say, track
from natkey_dagster.store.catalogue.pages import PAGES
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
        folder = home.dumps / site.dbname
        gone = _gone(home, api, site.dbname, titles, pages)
        if not (pages or gone):
            raise InputError(f"None of the titles is an article of {site.dbname}.")
        with home.create().lock(f"fetching-pages-{site.dbname}"):
            for page in [*pages, *gone]:
                _fetch_page(folder, api, site, page, today, newest, page in gone)
            done = _names_run(home, site.dbname)
            waiting = {
                page: [file for file in _files_of(folder, page) if file.name not in done]
                for page in [*pages, *gone]
            }
            try:
                fetch_templates(api, site, folder, today, {page: waiting[page] for page in pages})
            except FetchError as error:
                say(f"{error} The pages are read without the templates that the home lacks.")
    templates = [file for file in template_files(folder) if file.name not in done]
    return ArrivedDump(site.dbname, today, [*chain(*waiting.values()), *templates], False)


def _names_run(home: Home, wiki: str) -> set[str]:
    loads = Ledger(Lake.of(home), wiki).published
    return {name for load in loads for name in load.delivery.files.values()}


def _articles(api: Api, titles: Sequence[str], wiki: str) -> list[NamedPage]:
    articles = []
    for title in dict.fromkeys(titles):
        page = api.page(title)
        if page is None:
            say(f"{wiki} has no page '{title}'.")
        elif page.namespace != 0:
            say(f"'{page.title}' is not an article, and natkey reads only articles.")
        else:
            articles.append(page)
    return list(dict.fromkeys(articles))


def _gone(
    home: Home, api: Api, wiki: str, titles: Sequence[str], articles: Sequence[NamedPage]
) -> list[NamedPage]:
    """The pages that were fetched under these titles, and are no articles any more."""
    is_named = pl.any_horizontal(
        is_titled("page_title", title) for title in [*titles, *(page.title for page in articles)]
    )
    stored = Ledger(Lake.of(home), wiki).files.read(
        PAGES, ["page_id", "page_title"], where=is_named
    )
    former = {NamedPage(page_id, title, 0) for page_id, title in stored.rows()} - {*articles}
    fetched = (page for page in sorted(former) if _files_of(home.dumps / wiki, page))
    return [page for page in fetched if not api.is_article(page.id)]


def _fetch_page(
    folder: Path,
    api: Api,
    site: Site,
    page: NamedPage,
    date: datetime.date,
    newest: int | None,
    is_gone: bool,
) -> None:
    """Comparing ids, not times, also finds old revisions that were imported since."""

    def write(label: str, revisions: Iterable[ApiRevision]) -> None:
        name = NAMED_PAGE.format(wiki=site.dbname, date=date, page=page.id, revisions=label)
        write_export(folder / str(date) / name, site, [(page, revisions)])

    files = _files_of(folder, page)
    held = {each.id: each._replace(text=each.text and "") for f in files for each in _saved(f)}
    listed = {} if is_gone else api.revision_ids(page, None if held else newest)
    wanted = [each for each in [*listed][-(newest or 0) :] if each not in held]
    hint = " For a quick look, use --newest 200." if len(wanted) > REVISIONS_PER_FILE else ""
    say(f"'{page.title}': {len(wanted):,} new revisions.{hint}")
    for start in range(0, len(wanted), REVISIONS_PER_FILE):
        ids = wanted[start : start + REVISIONS_PER_FILE]
        revisions = track(api.revisions(ids), f"From revision {start + 1:,}", len(ids))
        write(f"{ids[0]}r{ids[-1]}", revisions)
    if (listed or is_gone) and (changed := _changed(api, held, listed)):
        write(f"{min(changed)}r{max(changed)}-{len(files)}", changed.values())
        for path in files:
            if any(each.id in changed for each in _saved(path)):
                write_export(path, site, [(page, (changed.get(r.id, r) for r in _saved(path)))])


def _changed(
    api: Api, held: dict[int, ApiRevision], listed: dict[int, Hidden]
) -> dict[int, ApiRevision]:
    """What the wiki has since hidden or shown again. A deleted revision counts as hidden.

    Saved anew, it is gone from the earlier files, and a run erases it from the home.
    """
    asked = [n for n in sorted(held.keys() & listed.keys()) if held[n].hidden != listed[n]]
    gone = sorted(held.keys() - listed)
    deleted = (held[n]._replace(text=None, comment=None, is_hidden=True) for n in gone)
    return {r.id: r for r in chain(api.revisions(asked), deleted) if r.hidden != held[r.id].hidden}


def _saved(path: Path) -> Iterator[ApiRevision]:
    for revision in (each for part in read_pages(path, None) for each in part.revisions):
        timestamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(revision.timestamp))
        yield ApiRevision(
            revision.id, timestamp, "wikitext", revision.text, revision.comment, revision.is_hidden
        )


def _files_of(folder: Path, page: NamedPage) -> list[Path]:
    name = NAMED_PAGE.format(wiki=folder.name, date="*", page=page.id, revisions="*")
    return sorted(folder.glob(f"*/{name}"))
