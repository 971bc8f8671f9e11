"""Dumps made of real revisions: merged, thinned or cut."""

import bz2
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from xml.sax.saxutils import escape

from natkey_dagster.atomic import replacing
from natkey_dagster.dumps.export import Page, Revision, read_pages
from natkey_dagster.tables.files import read_file

IDS_PER_WIKI = 10**8


def merged(paths: Sequence[Path]) -> Iterator[Page]:
    """Several wikis as one, with ids moved apart."""
    for number, path in enumerate(paths):
        shift = number * IDS_PER_WIKI
        for page in read_pages(path):
            revisions = [each._replace(id=each.id + shift) for each in page.revisions]
            yield page._replace(id=page.id + shift, revisions=revisions)


def as_pages(path: Path) -> Iterator[Page]:
    """Each table of a file as a page with one revision. Short capitalized cells become links."""
    for number, table in enumerate(read_file(path), 1):
        lines = ["{|", "! " + " !! ".join(table.column_names)]
        for row in table.rows:
            cells = (
                f"[[{cell}]]" if cell[:1].isupper() and len(cell) < 25 else cell for cell in row
            )
            lines += "|-", "| " + " || ".join(cells)
        yield Page(number, f"Page {number}", 0, [Revision(number, 0, "\n".join([*lines, "|}"]))])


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


def _revision(revision: Revision) -> str:
    time = datetime.fromtimestamp(revision.timestamp, UTC).isoformat()
    text = "" if revision.text is None else f"<text>{escape(revision.text)}</text>"
    return f"<revision><id>{revision.id}</id><timestamp>{time}</timestamp>{text}</revision>\n"
