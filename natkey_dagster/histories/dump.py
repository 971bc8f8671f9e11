"""The table histories of one dump file, streamed without a home."""

from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path

from natkey_dagster.dumps.export import Page, Site, read_batches
from natkey_dagster.dumps.names import parse_name
from natkey_dagster.errors import InputError
from natkey_dagster.histories.extraction import PageTables, Snapshot
from natkey_dagster.histories.matching import PageHistories, match_page
from natkey_dagster.progress import say
from natkey_dagster.tables.dialect import Dialect

WINDOW = 300_000
"""Rows and revisions held back in case their page's element comes again."""


def dialect_of(site: Site) -> Dialect:
    return Dialect.of(site.language, site.namespaces)


def read_histories(
    path: Path, titles: Collection[str] | None = None, paragraphs: bool = True
) -> Iterator[PageHistories]:
    """The histories of each article that ever held a table, in the order of the file.

    Only the key model reads the paragraphs around a table, so other callers can do without.
    """
    batches = read_batches(path)
    first = next(batches)
    wiki = first.site.dbname or parse_name(path.name)[0] or "wiki"
    pieces = (piece for batch in chain([first], batches) for piece in batch.pages())
    wanted = (piece for piece in pieces if titles is None or piece.title in titles)
    for page in _whole_pages(path, wanted, dialect_of(first.site), paragraphs):
        for revision_id, line, reason in page.rejections:
            where = f"revision {revision_id}" + (f", line {line}" if line else "")
            say(f"{path}: set aside {page.title!r}, {where}: {reason}")
        _refuse_conflicts(path, page)
        if page.contents:
            yield match_page(wiki, page.id, page.title, page.snapshots, page.contents)


def _refuse_conflicts(path: Path, page: PageTables) -> None:
    seen: dict[int, Snapshot] = {}
    for snapshot in page.snapshots:
        revision_id = snapshot.moment.revision_id
        if snapshot.checksum is not None and seen.setdefault(revision_id, snapshot) != snapshot:
            raise InputError(
                f"{path}: conflicting revision ids. Revision {revision_id} of {page.title!r} comes "
                "with two different texts or times."
            )


def _whole_pages(
    path: Path, pieces: Iterable[Page], dialect: Dialect, paragraphs: bool
) -> Iterator[PageTables]:
    held: OrderedDict[int, PageTables] = OrderedDict()
    released: set[int] = set()
    size = 0
    for piece in pieces:
        if piece.id in released:
            raise InputError(
                f"{path}: the revisions of {piece.title!r} lie too far apart to be streamed. "
                "Use `natkey run`, which takes revisions in any order."
            )
        page = held.setdefault(piece.id, PageTables(piece.id, paragraphs))
        size -= page.size
        page.read(piece.title, piece.revisions, dialect)
        size += page.size
        while size > WINDOW and next(iter(held)) != piece.id:
            _, oldest = held.popitem(last=False)
            size -= oldest.size
            released.add(oldest.id)
            yield oldest
    yield from held.values()
