"""What the tables of fetched articles depend on: transcluded pages, modules and redirects."""

import datetime
import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from natkey_dagster.dumps.api import Api, ApiRevision, NamedPage, UsedPage
from natkey_dagster.dumps.export import Site, read_pages
from natkey_dagster.dumps.names import USED_PAGES
from natkey_dagster.dumps.writing import write_export
from natkey_dagster.errors import LimitError
from natkey_dagster.progress import say, track
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.page import read_wikitext
from natkey_dagster.tables.wikitext.preprocess import strip_tags
from natkey_dagster.templates.calls import find_calls

CHARACTERS_PER_TEMPLATE = 10_000
"""Of old revisions' calls, the wiki is asked about this much for each template, shortest first."""
CHARACTERS_PER_REQUEST = 100_000
_TRANSCLUDED = re.compile(r"\{\{\s*(?:#(?:lst[xh]?|section(?:-[xh])?))?:([^{}|]+)", re.I)
_TARGET = re.compile(r"\[\[\s*:?([^\[\]|]+)")


def fetch_templates(
    api: Api,
    site: Site,
    folder: Path,
    date: datetime.date,
    articles: Mapping[NamedPage, Sequence[Path]],
) -> None:
    """Write into a wiki's `folder` the newest revisions that it lacks of what the articles use.

    Each article comes with its new files. The wiki knows what it uses now, and is asked what the
    calls in those files would use.
    """
    calls: set[str] = set()
    titles: set[str] = set()
    linked: set[str] = set()
    for article, files in articles.items():
        old_calls, newest = _scan(files)
        calls |= old_calls
        titles.update(api.templates_of(article), _TRANSCLUDED.findall(strip_tags(newest)))
        linked |= _linked_from_tables(newest, site)
    titles.update(title for text in _requests(calls) for title in api.templates_in(text))
    used = {each for each in api.newest_of(sorted(titles)) if each.page not in articles}
    used |= {each for each in api.newest_of(sorted(linked)) if each.is_redirect}
    held = {
        revision.id
        for path in template_files(folder)
        for page in read_pages(path, None)
        for revision in page.revisions
    }
    wanted = {each.revision_id: each for each in sorted(used) if each.revision_id not in held}
    if not wanted:
        return
    say(f"{len(wanted):,} new templates, modules and redirects.")
    digest = hashlib.sha256(str(list(wanted)).encode()).hexdigest()[:12]
    name = USED_PAGES.format(wiki=site.dbname, date=date, digest=digest)
    revisions = track(api.revisions(list(wanted)), "Fetching templates", len(wanted))
    pages = (_saved(wanted[each.id], each) for each in revisions)
    write_export(folder / str(date) / name, site, pages)


def template_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/" + USED_PAGES.format(wiki="*", date="*", digest="*")))


def _scan(files: Iterable[Path]) -> tuple[set[str], str]:
    """The calls that only older revisions make, and the text of the newest."""
    calls: set[str] = set()
    newest = (0, 0, "")
    for path in files:
        for revision in (each for page in read_pages(path) for each in page.revisions):
            if revision.text is not None:
                calls |= _calls(revision.text)
                newest = max(newest, (revision.timestamp, revision.id, revision.text))
    return calls - _calls(newest[2]), newest[2]


def _linked_from_tables(text: str, site: Site) -> set[str]:
    linked: set[str] = set()
    with suppress(LimitError):
        for table in read_wikitext(text, Dialect.of(site.language, site.namespaces)):
            cells = (cell for row in table.markup or () for cell in row if cell)
            linked.update(link for cell in cells for link in cell.links)
    return linked


def _calls(text: str) -> set[str]:
    text = strip_tags(text)
    try:
        return {text[start:end] for start, end in find_calls(text)}
    except LimitError:
        return set()


def _requests(calls: Iterable[str]) -> Iterator[str]:
    """Texts that hold a sample of each template's calls. {{flag|Peru}} has templates of its own."""
    taken: Counter[str] = Counter()
    text = ""
    for call in sorted(calls, key=lambda call: (len(call), call)):
        name = call.partition("|")[0].strip()
        if taken[name] < CHARACTERS_PER_TEMPLATE and len(call) < CHARACTERS_PER_REQUEST:
            taken[name] += len(call)
            if len(text) + len(call) > CHARACTERS_PER_REQUEST:
                yield text
                text = ""
            text += call + "\n"
    if text:
        yield text


def _saved(used: UsedPage, revision: ApiRevision) -> tuple[NamedPage, list[ApiRevision]]:
    """With a redirect's target, and without a template's comment, which nothing reads."""
    target = _TARGET.search(revision.text or "") if used.is_redirect else None
    title = " ".join(target[1].partition("#")[0].replace("_", " ").split()) if target else ""
    page = used.page._replace(redirect=title[:1].upper() + title[1:])
    return page, [revision._replace(comment="") if page.namespace else revision]
