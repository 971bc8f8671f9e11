"""A whole wiki's tables, read with its own templates, against the same pages as MediaWiki expands.

    python -m benchmarks.templates.wikis DUMP [--differences]

A table counts if it is data in the expanded page, and is not written just so in the page itself.
It is equal if natkey reads one with the same header and rows. Tables in which
MediaWiki shows a red link to a template, or an error, are counted apart: natkey must not
show those. So are the tables that stand within infoboxes and navigation boxes, which it skips.
"""

import argparse
import re
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.tables.pages import last_revisions
from benchmarks.templates.mediawiki import MediaWiki
from natkey_dagster.dumps.export import read_site
from natkey_dagster.dumps.templates import TemplatePages
from natkey_dagster.histories.dump import dialect_of
from natkey_dagster.tables.compression import open_binary
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.page import read_wikitext
from natkey_dagster.tables.wikitext.preprocess import strip_tags
from natkey_dagster.tables.wikitext.scan import scan
from natkey_dagster.tables.wikitext.sources import read_source
from natkey_dagster.templates.failures import has_error

BOX = re.compile(r"[^\n>]*(?:infobox|navbox|mbox|sidebar)", re.I)


def expanded_pages(dump: Path, folder: Path, pages: dict[str, str]) -> list[str]:
    """How a red link to a template begins, then each page's text."""
    wiki = MediaWiki(folder, read_site(dump).language)
    if not folder.exists():
        with open_binary(dump) as stream, tempfile.NamedTemporaryFile(suffix=".xml") as plain:
            plain.write(stream.read())
            plain.flush()
            wiki.load(Path(plain.name))
    return wiki.expand([("Example", "[[:{{ns:10}}:"), *pages.items()])


def expected_tables(
    text: str, expanded: str, red_link: str, dialect: Dialect
) -> list[tuple[str, list]]:
    """The group and the grid of each data table that a template has a part in."""
    written = {tuple(strip_tags(span.source).split()) for span in scan(text, dialect)}
    found, box_end = [], 0
    for span in scan(expanded, dialect):
        if BOX.match(span.source):
            box_end = max(box_end, span.line + span.source.count("\n"))
        is_written = tuple(strip_tags(span.source).split()) in written
        for table in () if is_written else read_source(span.source, dialect).tables:
            is_broken = red_link in span.source or has_error(span.source)
            group = "in boxes" if span.line <= box_end else "broken" if is_broken else "tables"
            found += [(group, table.header + table.rows)] * (table.kind == "data")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--wiki", type=Path, help="a folder that keeps the wiki between runs")
    parser.add_argument("--differences", action="store_true")
    options = parser.parse_args()
    dialect, templates = (
        dialect_of(read_site(options.dump)),
        TemplatePages.of(options.dump).templates(),
    )
    pages = {title: text for title, text in last_revisions(options.dump) if "{{" in text}
    with tempfile.TemporaryDirectory() as scratch:
        red_link, *expanded = expanded_pages(
            options.dump, options.wiki or Path(scratch, "wiki"), pages
        )
    counts: Counter[tuple[str, bool]] = Counter()
    for (title, text), truth in zip(pages.items(), expanded, strict=True):
        tables = read_wikitext(text, dialect, templates, title, int(time.time()))
        grids = [table.header + table.rows for table in tables]
        for group, grid in expected_tables(text, truth, red_link, dialect):
            counts[group, grid in grids] += 1
            if options.differences and grid not in grids and group != "in boxes":
                rows = [row for row in grid if not any(row in other for other in grids)]
                print(
                    f"{title} ({group}): {len(rows)} of {len(grid)} rows, as {str(rows[:2])[:300]}"
                )
    for group in ("tables", "broken", "in boxes"):
        print(
            f"{group}: {counts[group, True]} of {counts[group, True] + counts[group, False]} equal"
        )


if __name__ == "__main__":
    main()
