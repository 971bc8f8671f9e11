"""Compare natkey's grids, and two peers', with the HTML that a real MediaWiki makes.

    python -m benchmarks.tables.differential http://127.0.0.1:8123/api.php DUMP...

The address is that of a MediaWiki of your own, without templates.
Pages are split by a hash of their title. Develop on `--part development`, and report the rest.
The reference grid is read from the HTML by the code here, which shares nothing with natkey's.
"""

import argparse
import json
import random
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import httpx
import lxml.html
import mwparserfromhell
import wikitextparser

from benchmarks.tables.pages import last_revisions
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.parse import parse_grid
from natkey_dagster.tables.wikitext.scan import scan

Grid = list[list[Any]]


@dataclass(eq=False)
class Shown:
    text: str | None
    """None for a cell of images alone: the local wiki has no files, so nobody is scored on it."""


# What a bare English wiki cannot render: templates, extensions, other wikis' namespace names.
UNRENDERABLE = re.compile(
    r"\{\{|<(?:math|source|syntaxhighlight|timeline|gallery|hiero|poem|imagemap|score|chem|section)"
    r"|\[\[(?!\s*(?:file|image|category)\s*:)[^\[\]|:]{2,20}:[^ ]",
    re.I,
)
UNSEEN = (
    ".//style | .//sup[contains(@class, 'reference')] | .//*[contains(@class, 'mw-editsection')]"
    " | .//*[contains(@class, 'mw-ext-cite-error')] | .//a[contains(@class, 'autonumber')]"
    " | .//*[contains(translate(@style, ' ', ''), 'display:none')] | .//*[@id='toc']"
    " | .//*[contains(translate(@style, ' ', ''), 'visibility:hidden')] | .//*[@class='sortkey']"
    " | .//*[contains(@typeof, 'mw:File') and not(contains(@typeof, 'mw:File/'))]/figcaption"
)
MISSING_FILE = (
    ".//a[contains(@href, 'wpDestFile') or contains(@href, 'index.php/File:')]"
    " | .//*[contains(@class, 'mw-broken-media')]"
)
BLOCKS = "br hr p div center li dd dt ul ol dl td th caption table pre blockquote h1 h2 h3 h4 h5 h6"


def sample(dumps: list[Path], part: str, size: int) -> list[str]:
    sources = {
        span.source
        for dump in dumps
        for title, text in last_revisions(dump)
        if (zlib.crc32(title.encode()) % 2 == 0) == (part == "development")
        for span in scan(text, Dialect.of())
        if not UNRENDERABLE.search(span.source)
    }
    return random.Random(0).sample(sorted(sources), min(size, len(sources)))


def render(api: str, sources: list[str]) -> dict[str, str]:
    query = {"action": "parse", "contentmodel": "wikitext", "prop": "text", "format": "json"}
    with httpx.Client(timeout=300, trust_env=False) as client:
        return {
            source: client.post(api, data={**query, "text": source}).json()["parse"]["text"]["*"]
            for source in sources
        }


def expand(rows: list[list[tuple[Any, Any]]]) -> Grid:
    """HTML's table model, for rows of (value, attributes). Rows without cells are not shown."""
    slots: dict[tuple[int, int], Any] = {}
    for y, row in enumerate(rows):
        x = 0
        for value, attributes in row:
            while (y, x) in slots:
                x += 1
            down, across = (
                int(match[1]) if (match := re.match(r"\s*(\d+)", attributes.get(name, ""))) else 1
                for name in ("rowspan", "colspan")
            )
            for below in range(y, min(y + (down or len(rows)), len(rows))):
                slots.update({(below, x + step): value for step in range(min(across or 1, 1000))})
            x += across or 1
    width = max((x + 1 for _, x in slots), default=0)
    return [[slots.get((y, x), "") for x in range(width)] for y, row in enumerate(rows) if row]


def squeeze(text: str) -> str:
    return " ".join(re.sub("[\xad\u200b\u200e\u200f\ufeff]", "", text).split())


def reference(html: str) -> Grid:
    # MediaWiki puts one empty cell into a table that has no wikitext rows. It cannot be seen.
    table = lxml.html.fromstring(html.replace("<tr><td></td></tr></t", "</t")).find(".//table")
    if table is None:
        return []
    for element in table.xpath(UNSEEN):
        element.drop_tree()
    for element in table.iter(*BLOCKS.split(), "figcaption"):
        element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
    rows = table.xpath("tr | */tr")
    return expand([[(shown(cell), cell.attrib) for cell in row.xpath("td | th")] for row in rows])


def shown(cell: Any) -> Shown:
    images = cell.xpath(MISSING_FILE)
    for image in images:
        image.drop_tree()
    return Shown(squeeze(cell.text_content()) or (None if images else ""))


def with_natkey(source: str) -> Grid:
    return [row.texts for row in parse_grid(source, Dialect.of()).rows]


def with_wikitextparser(source: str) -> Grid:
    rows = wikitextparser.parse(source).tables[0].data()
    return [[squeeze(wikitextparser.remove_markup(cell or "")) for cell in row] for row in rows]


def with_mwparserfromhell(source: str) -> Grid:
    """It has no table model, so it borrows the reference's."""

    def cells(parent: Any) -> list[tuple[str, dict[str, str]]]:
        return [
            (
                squeeze(tag.contents.strip_code()),
                {str(a.name).strip().lower(): str(a.value) for a in tag.attributes},
            )
            for tag in parent.contents.filter_tags(recursive=False)
            if tag.tag in ("td", "th") and not (tag.wiki_markup == "|" and str(tag)[1:2] == "+")
        ]

    table = mwparserfromhell.parse(source).filter_tags(matches=lambda tag: tag.tag == "table")[0]
    rows = [tag for tag in table.contents.filter_tags(recursive=False) if tag.tag == "tr"]
    return expand([cells(parent) for parent in (table, *rows)])


def score(read: Callable[[str], Grid], truth: dict[str, Grid], verbose: bool) -> str:
    """A spanning cell counts once, and is right only if it is right at every position.

    A table of the wrong shape, or one that raises, counts all its cells as wrong.
    """
    shapes = right = total = 0
    for source, expected in truth.items():
        cells = {cell for row in expected for cell in row if cell and cell.text is not None}
        total += len(cells)
        try:
            grid = read(source)
        except Exception:
            continue
        if list(map(len, grid)) != list(map(len, expected)):
            if verbose:
                print("shape", repr(source[:300]))
            continue
        pairs = zip(chain(*grid), chain(*expected), strict=True)
        wrong = {cell: text for text, cell in pairs if cell in cells and text != cell.text}
        shapes += 1
        right += len(cells) - len(wrong)
        if verbose and wrong:
            print("text", len(wrong), next(iter(wrong.items())))
    return f"shape {shapes / len(truth):.2%} of {len(truth)}  text {right / total:.2%} of {total}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("api")
    parser.add_argument("dumps", nargs="+", type=Path)
    parser.add_argument("--part", choices=["development", "held-out"], default="held-out")
    parser.add_argument("--size", type=int, default=2500)
    parser.add_argument("--cache", type=Path, help="keeps the sample and its HTML between runs")
    parser.add_argument("--differences", action="store_true", help="list natkey's; skip the peers")
    options = parser.parse_args()
    if options.cache and options.cache.exists():
        rendered = json.loads(options.cache.read_text())
    else:
        rendered = render(options.api, sample(options.dumps, options.part, options.size))
        if options.cache:
            options.cache.write_text(json.dumps(rendered))
    truth = {source: reference(html) for source, html in rendered.items()}
    peers = [] if options.differences else [with_wikitextparser, with_mwparserfromhell]
    for read in (with_natkey, *peers):
        print(f"{read.__name__[5:]:18}", score(read, truth, options.differences))


if __name__ == "__main__":
    main()
