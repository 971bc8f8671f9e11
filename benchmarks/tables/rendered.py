"""The tables read from wikitext, against those of the HTML that Wikipedia served for it.

    python -m benchmarks.tables.rendered [--part development|held-out|all] [--differences]
        [--modules ENGLISH BULGARIAN]

Each data table of the HTML is paired with the table read that shares most of its cells, if they
share a third. A cell is equal if it has the same text at the same place, white space aside.
The figures are given again without the tables whose data stands on another page, which Parsoid's
HTML tells: those that come from a call without arguments, or from within a navigation box.
"""

import argparse
import json
import lzma
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import zip_longest
from typing import Any

import lxml.html

from benchmarks.data import DATA
from benchmarks.templates.modules import IN_BULGARIAN, add_options, real_pages
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.html import read_html
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.page import read_wikitext
from natkey_dagster.templates.pages import NO_TEMPLATES, WikiTemplates

MIN_SHARED = 1 / 3
Grid = list[list[str]]


def pages_of(part: str) -> Iterator[dict]:
    with lzma.open(DATA / "templates" / "rendered-pages.jsonl.xz") as lines:
        for page in map(json.loads, lines):
            is_held_out = zlib.crc32(page["title"].encode()) % 3 == 0
            if part == "all" or is_held_out == (part == "held-out"):
                yield page


def grid_of(table: Table) -> Grid:
    return [["".join(text.split()) for text in row] for row in table.header + table.rows]


def pairs(served: list[Grid], read: list[Grid]) -> dict[int, int]:
    """For each served table that was found, the index of the one read."""
    bags = [
        [Counter(text for row in grid for text in row if text) for grid in grids]
        for grids in (served, read)
    ]
    shares = [
        (2 * (one & other).total() / (one.total() + other.total() or 1), -abs(a - b), a, b)
        for a, one in enumerate(bags[0])
        for b, other in enumerate(bags[1])
    ]
    paired: dict[int, int] = {}
    for share, _, a, b in sorted(shares, reverse=True):
        if share >= MIN_SHARED and a not in paired and b not in paired.values():
            paired[a] = b
    return paired


def differences(served: Grid, read: Grid) -> Iterator[tuple[str, str | None]]:
    for row, other in zip(served, read + [[]] * len(served), strict=False):
        yield from ((a, b) for a, b in zip_longest(row, other[: len(row)]) if a != b)


def is_from_elsewhere(html: str) -> list[bool]:
    """For each table of the page, in order."""
    root = lxml.html.fromstring(html)
    calls = {each.get("about"): each.get("data-mw") for each in root.xpath("//*[@about][@data-mw]")}

    def is_foreign(element: Any) -> bool:
        parts = json.loads(calls.get(element.get("about"), "{}")).get("parts", [])
        is_bare = len(parts) == 1 and "template" in parts[0] and not parts[0]["template"]["params"]
        return is_bare or "navbox" in element.get("class", "")

    return [any(map(is_foreign, [table, *table.iterancestors()])) for table in root.iter("table")]


def score(page: dict, served: list[Table], read: list[Table], explains: bool) -> Counter[str]:
    truths, grids = ([*map(grid_of, tables)] for tables in (served, read))
    paired = pairs(truths, grids)
    counts = Counter(tables=len(truths), found=len(paired))
    for at, truth in enumerate(truths):
        grid = grids[paired[at]] if at in paired else []
        wrong = list(differences(truth, grid))
        cells = sum(map(len, truth))
        counts.update(identical=truth == grid, cells=cells, equal=cells - len(wrong))
        if explains and truth != grid:
            place = f"line {read[paired[at]].line}" if grid else "not found"
            print(f"{page['title']}, {place}: {len(wrong)} of {cells} differ")
            print(f"    {str(list(dict.fromkeys(wrong))[:6])[:400]}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["development", "held-out", "all"], default="development")
    parser.add_argument("--differences", action="store_true", help="show the cells that differ")
    add_options(parser, is_required=False)
    options = parser.parse_args()
    pages = real_pages(*options.modules) if options.modules else {}
    english = WikiTemplates({title: pages[title] for title in pages.keys() - IN_BULGARIAN})
    totals: dict[str, Counter[str]] = {"all tables": Counter(), "data on the page": Counter()}
    for page in pages_of(options.part):
        tables = zip(read_html(page["html"]), is_from_elsewhere(page["html"]), strict=True)
        served = [(table, is_foreign) for table, is_foreign in tables if table.kind == "data"]
        templates = english if page["lang"] == "en" else NO_TEMPLATES
        revision = page["title"], int(datetime.fromisoformat(page["modified"]).timestamp())
        read = list(read_wikitext(page["wikitext"], Dialect.of(page["lang"]), templates, *revision))
        totals["all tables"] += score(page, [table for table, _ in served], read, False)
        own = [table for table, is_foreign in served if not is_foreign]
        totals["data on the page"] += score(page, own, read, options.differences)
    for group, counts in totals.items():
        print(group)
        for name, whole in (("found", "tables"), ("identical", "tables"), ("equal", "cells")):
            print(f"    {name}: {counts[name] / counts[whole]:.1%} of {counts[whole]:,} {whole}")


if __name__ == "__main__":
    main()
