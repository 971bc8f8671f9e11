"""Look for crashes, ragged grids and quadratic time in the wikitext reader.

    python -m benchmarks.tables.fuzz [--pages 100000] [--units 3000] [--seed 0]

First it reads random pages made of wikitext's marks. Then it repeats short runs of marks, in a
page and in a cell, at two lengths: eight times the text must take under 24 times as long.
Last it edits pages at random: a scan that reuses the revision before must equal a fresh one.
"""

import argparse
import random
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

from natkey_dagster.errors import LimitError
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.page import read_wikitext
from natkey_dagster.tables.wikitext.parts import fingerprint
from natkey_dagster.tables.wikitext.scan import scan, scanner_of

MARKS = [
    "\n{|", "\n|}", "\n|-", "\n|", "\n!", "\n|+", "||", "!!", "|", "\n", " ", ":", "=", "\n==",
    "{|", "|}", "{{", "}}", "{{{", "}}}", "{", "}", "[[", "]]", "[", "]", "''", "'''", "'", '"',
    "<", ">", "<!--", "-->", "<nowiki>", "</nowiki>", "<ref>", "</ref>", "<ref ", "<pre>", "<br>",
    "<table>", "</table>", "<tr>", "<td>", "</td>", "<th ", "<caption>", "<b>", "</b>", "<span>",
    '<span style="display:none">', "</span>", "<a ", "display:none", " rowspan=3 ", " colspan=9 ",
    " rowspan=0|", "{{!}}", "{{{!}}", "{{end}}", "{{foo end}}", "{{fs start}}", "{{fs player|",
    "{{nowrap|", "{{convert|1|", "{{dts|", "{{age|", "{{formatnum:", "{{#switch:", "{{coord|",
    "{{track listing|title1=", "{{episode list|", "{{yes}}", "{{x|", "[[File:a.png|", "thumb|",
    "[http://a ", "[[a|", "&", "&#", "&amp;", ";", "\n;", "\n*", "a", "1", "0", "-", ".", ",", "m|",
    "Total", "px", "\x00", "\x01", "\x02", "語", "²",
]  # fmt: skip
FRAMES = ["%s", "{|\n|%s\n|}", "{|\n!a\n|-\n|{{nowrap|%s}}\n|}", "{|\n|[[File:a.png|%s]]\n|}"]
BLOCKS = [
    "\n", "a\n", "\n==A==\n", "\n==B==\n", "\n{|\n|a\n|}\n", "\n{{fs start}}\n{{end}}\n",
    "<!--\na\n-->", "<table><td>a</table>", "\n{{track listing\n|title1=a}}\n",
    "\n{{x}}", "\n{{x\n{{y}}\n}}\n", "\n{{infobox\n{{y}}\n}}", "\n|a\n", "\n==Notes==\n",
]  # fmt: skip
HALVES = [
    "{{\n", "{{#invoke:", "fs start", "}}", "|", "\n|}}", "\n|}", "\n{|", "<table", "</table", ">",
    "<pre", "<pre>", "</pre>", "<noinclude", "<includeonly>", "<!--", "-->", "{{x}}\n|-", "{{end",
]  # fmt: skip
SHORT, GROWTH = 1000, 8
NOTICEABLE_SECONDS = 0.02


def read(page: str) -> float:
    """Read and check the page's tables, and return the CPU time that it took."""
    start = time.process_time()
    with suppress(LimitError):
        scanner_of(Dialect.of()).scan(page)
        for table in read_wikitext(page, Dialect.of()):
            assert {len(row) for row in table.header + table.rows} <= {table.width}
    return time.process_time() - start


def random_page(generator: random.Random) -> str:
    return generator.choice(FRAMES) % "".join(generator.choices(MARKS, k=generator.randint(1, 40)))


def random_history(generator: random.Random) -> Iterator[str]:
    pieces = generator.choices(BLOCKS, k=generator.randint(1, 6))
    for _ in range(12):
        at, kind = generator.randint(0, len(pieces)), generator.choice([BLOCKS, HALVES, MARKS])
        pieces[at : at + generator.randint(0, 2)] = generator.choices(
            kind, k=generator.randint(0, 2)
        )
        yield "".join(pieces)


def is_scanned_as_if_alone(revision: str) -> bool:
    dialect = Dialect.of()
    return scanner_of(dialect).scan(revision) == (fingerprint(revision), scan(revision, dialect))


def is_quadratic(frame: str, head: str, unit: str) -> bool:
    """Each try is a little longer, so that no cache answers it."""
    for attempt in range(3):
        short, long = (read(frame % (head + unit * (n + attempt))) for n in (SHORT, SHORT * GROWTH))
        if long < NOTICEABLE_SECONDS or long < 3 * GROWTH * short:
            return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--pages", 100_000), ("--units", 3000), ("--seed", 0)):
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    generator = random.Random(options.seed)
    failures = 0
    for _ in range(options.pages):
        try:
            read(page := random_page(generator))
        except Exception as error:
            failures += 1
            print(f"{error!r}: {page!r}", flush=True)
    for _ in range(options.units):
        frame, head = generator.choice(FRAMES), generator.choice(MARKS)
        unit = "".join(generator.choices(MARKS, k=generator.randint(1, 3)))
        if is_quadratic(frame, head, unit):
            failures += 1
            print(f"quadratic: {head!r}, then {unit!r} repeated, in {frame!r}", flush=True)
    for _ in range(options.pages):
        history = list(random_history(generator))
        if not all(map(is_scanned_as_if_alone, history)):
            failures += 1
            print(f"a scan depends on the revision before: {history!r}", flush=True)
    print(
        f"{options.pages} pages and histories, {options.units} repeated units: {failures} failures"
    )
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
