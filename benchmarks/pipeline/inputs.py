"""Dumps made of real revisions: merged, thinned or cut."""

import bz2
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from xml.sax.saxutils import escape

import py7zr

from benchmarks.data import DATA
from natkey_dagster.atomic import replacing
from natkey_dagster.dumps.export import Page, Revision, read_pages
from natkey_dagster.tables.files import read_file

CACHE = Path(".bench")
"""Keeps made-up dumps, which take minutes to compress."""
TABLES = DATA / "relations" / "wikipedia-tables.jsonl.gz"
IDS_PER_WIKI = 10**8
LAST_CELL, FIRST_LINK = "\n|}", "]]"
_LZMA = [{"id": py7zr.FILTER_LZMA, "preset": 3}]
_TABLE = re.compile(r"\{\|.*?(?:\n\|\}|\Z)|<table.*?(?:</table>|\Z)", re.S | re.I)


def merged(paths: Sequence[Path]) -> Iterator[Page]:
    """Several wikis as one, with ids moved apart."""
    for number, path in enumerate(paths):
        shift = number * IDS_PER_WIKI
        for page in read_pages(path):
            revisions = [each._replace(id=each.id + shift) for each in page.revisions]
            yield page._replace(id=page.id + shift, revisions=revisions)


def as_pages(path: Path, places: range) -> Iterator[Page]:
    """Pages of one table each, going round a file's tables as often as it takes to reach these.

    Short capitalized cells become links. Each round gives those a word of its own.
    """
    tables = [(table.column_names, table.rows) for table in islice(read_file(path), places.stop)]
    for at in places:
        turn, (names, rows) = at // len(tables), tables[at % len(tables)]
        word = f" {''.join(chr(97 + int(digit)) for digit in str(turn)).title()}ia" if turn else ""
        lines = [f"This is page {at + 1}.", "{|", "! " + " !! ".join(names)]
        for row in rows:
            cells = (f"[[{c}{word}]]" if c[:1].isupper() and len(c) < 25 else c for c in row)
            lines += "|-", "| " + " || ".join(cells)
        yield Page(at + 1, f"Page {at + 1}", 0, [Revision(at + 1, 0, "\n".join([*lines, "|}"]))])


def edited(page: Page, number: int, before: str = LAST_CELL) -> Page:
    """The page with a later revision, which has `number` at the end of a cell."""
    last = page.revisions[-1]
    text = (last.text or "").replace(before, f" {number}{before}", 1)
    later = Revision(10**9 * number + page.id, last.timestamp + 86_400 * number, text)
    return page._replace(revisions=[later])


def with_prose(pages: Iterable[Page], share: int) -> Iterator[Page]:
    """Each page, and after it `share` more that have its revisions without their tables."""
    for page in pages:
        yield page
        revisions = [e._replace(text=e.text and _TABLE.sub("", e.text)) for e in page.revisions]
        for copy in range(1, share + 1):
            shift = copy * IDS_PER_WIKI
            moved = [each._replace(id=each.id + shift) for each in revisions]
            yield Page(page.id + shift, f"{page.title} {copy}", 0, moved)


def only(pages: Iterable[Page], keep: Callable[[Page, Revision], bool]) -> Iterator[Page]:
    for page in pages:
        if revisions := [each for each in page.revisions if keep(page, each)]:
            yield page._replace(revisions=revisions)


def written(path: Path, pages: Iterable[Page]) -> Path:
    """The pages as export XML, in bz2 if the name says so. An existing file is kept."""
    if not path.exists():
        opener = bz2.open if path.suffix == ".bz2" else open
        with replacing(path) as scratch, opener(scratch, "wt", encoding="utf-8") as file:
            file.write("<mediawiki><siteinfo><dbname>benchwiki</dbname></siteinfo>\n")
            for page in pages:
                file.write(f"<page><title>{escape(page.title)}</title><ns>0</ns><id>{page.id}</id>")
                file.writelines(map(_revision, page.revisions))
                file.write("</page>\n")
            file.write("</mediawiki>\n")
    return path


def compressed(plain: Path, suffix: str) -> Path:
    """As `.bz2` or `.7z`. An existing file is kept."""
    path = plain.with_name(plain.name + suffix)
    if not path.exists():
        with replacing(path) as scratch:
            if suffix == ".7z":
                with py7zr.SevenZipFile(scratch, "w", filters=_LZMA) as archive:
                    archive.write(plain, plain.name)
            else:
                scratch.write_bytes(bz2.compress(plain.read_bytes()))
    return path


def _revision(revision: Revision) -> str:
    time = datetime.fromtimestamp(revision.timestamp, UTC).isoformat()
    text = "" if revision.text is None else f"<text>{escape(revision.text)}</text>"
    return f"<revision><id>{revision.id}</id><timestamp>{time}</timestamp>{text}</revision>\n"
