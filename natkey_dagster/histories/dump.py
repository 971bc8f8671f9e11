"""The table histories of one dump file, streamed without a home."""

from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from operator import attrgetter
from pathlib import Path

from natkey_dagster.dumps.export import Page, Site, read_batches
from natkey_dagster.dumps.names import parse_name
from natkey_dagster.dumps.templates import NAMESPACES, TemplatePages
from natkey_dagster.errors import InputError
from natkey_dagster.histories.extraction import (
    Content,
    Extractor,
    first_appearances,
    restored_revisions,
)
from natkey_dagster.histories.matching import PageHistories, match_page
from natkey_dagster.histories.sources import PageSources, ScannedRevision
from natkey_dagster.progress import say
from natkey_dagster.tables.dialect import Dialect

WINDOW = 100_000_000
"""Characters held back in case their page's element comes again."""


def dialect_of(site: Site) -> Dialect:
    return Dialect.of(site.language, site.namespaces)


def read_histories(
    path: Path,
    titles: Collection[str] | None = None,
    paragraphs: bool = True,
    templates: Iterable[TemplatePages] = (),
) -> Iterator[PageHistories]:
    """The histories of each article that ever held a table, in the order of the file.

    Only the key model reads the paragraphs around a table, so other callers can do without.
    `templates` are those of other files. The file's own may stand anywhere in it, so a file that
    is too large to hold back until its end is read twice.
    """
    batches = read_batches(path)
    first = next(batches)
    wiki = first.site.dbname or parse_name(path.name)[0] or "wiki"
    dialect, own, is_read, extractor = dialect_of(first.site), TemplatePages(), False, None

    def articles() -> Iterator[Page]:
        nonlocal is_read
        for batch in chain([first], batches):
            for piece in batch.pages(others=NAMESPACES):
                if extractor is None:
                    own.add(piece)
                if not piece.namespace and (titles is None or piece.title in titles):
                    yield piece
        is_read = True

    for page in _whole_pages(path, articles(), dialect):
        if extractor is None:
            whole = own if is_read else TemplatePages.of(path)
            extractor = Extractor(dialect, TemplatePages([whole, *templates]).templates())
        revisions = _readable(path, page)
        made, contents = {}, {}
        for source_id, seen in first_appearances(revisions).items():
            around = page.paragraphs if paragraphs else {}
            found = extractor.extract(page.sources.pop(source_id), seen, page.title, around)
            made[source_id] = found.made
            contents.update({key: Content(table) for key, table in found.tables})
            if found.rejected:
                where = f"revision {seen.moment.revision_id}, line {seen.place.line}"
                say(f"{path}: set aside {page.title!r}, {where}: {found.rejected}")
        if contents:
            restores = restored_revisions((*each.moment, each.checksum or 0) for each in revisions)
            snapshots = extractor.snapshots(revisions, made, restores)
            yield match_page(wiki, page.id, page.title, snapshots, contents)


def _readable(path: Path, page: PageSources) -> list[ScannedRevision]:
    """Each revision once and in order of time, without those that were set aside."""
    seen: dict[int, ScannedRevision] = {}
    for revision in page.revisions:
        revision_id = revision.revision_id
        if revision.rejected:
            say(f"{path}: set aside {page.title!r}, revision {revision_id}: {revision.rejected}")
            continue
        first = seen.setdefault(revision_id, revision)
        if (first.timestamp, first.checksum) != (revision.timestamp, revision.checksum):
            raise InputError(
                f"{path}: conflicting revision ids. Revision {revision_id} of {page.title!r} comes "
                "with two different texts or times."
            )
    return sorted(seen.values(), key=attrgetter("timestamp", "revision_id"))


def _whole_pages(path: Path, pieces: Iterable[Page], dialect: Dialect) -> Iterator[PageSources]:
    held: OrderedDict[int, PageSources] = OrderedDict()
    released: set[int] = set()
    size = 0
    for piece in pieces:
        if piece.id in released:
            raise InputError(
                f"{path}: the revisions of {piece.title!r} lie too far apart to be streamed. "
                "Use `natkey run`, which takes revisions in any order."
            )
        page = held.setdefault(piece.id, PageSources(piece.id))
        size -= page.size
        page.scan(piece, dialect)
        size += page.size
        while size > WINDOW and next(iter(held)) != piece.id:
            _, oldest = held.popitem(last=False)
            size -= oldest.size
            released.add(oldest.id)
            yield oldest
    yield from held.values()
