"""natkey beside its peers, in one run: `make bench`.

python -m benchmarks.pipeline.speed [SECTION...]

The sections are history, interfaces, current, start, scale and unfiltered.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from benchmarks.data import DATA
from benchmarks.pipeline.inputs import CACHE, compressed, merged, only, with_prose, written
from benchmarks.pipeline.measuring import NATKEY, measure, module, print_table
from natkey_dagster.dumps.export import read_pages

HISTORIES = [
    "enwiki-history-excerpt.xml.bz2",
    "dsbwiki-history.xml.xz",
    "gagwiki-history.xml.xz",
    "vlswiki-history.xml.xz",
    "enwiki-kosovo-history.xml.xz",
    "ganwiki-history.xml.xz",
    "rwwiki-history.xml.xz",
]
UNPROFILED = [f"{wiki}-history.xml.xz" for wiki in ("electowiki", "frpwiki", "kshwiki")]
CURRENT = ["enwiki-comparisons.xml.bz2", "enwiki-musicians.xml.bz2", "enwiki-sports-2016.xml.xz"]
MERGED = ["bxr", "cbk_zam", "dsb", "ext", "gag", "vls"]


def _timed(interface: str, path: Path) -> float:
    """CPU seconds, start-up aside."""
    return module("timed", interface, path).report["cpu"]


def history(dumps: Path) -> None:
    def rows() -> Iterator[list[object]]:
        ratios = []
        for path in (dumps / "history" / name for name in HISTORIES + UNPROFILED):
            peer, cpu = module("peers", "wikitextparser", path).report, _timed("python", path)
            with tempfile.TemporaryDirectory() as home:
                whole = measure(*NATKEY, "run", path, "--wiki", "b", "--home", home)
            ratios.append(peer / cpu)
            yield [path.name, peer, cpu, peer / cpu, whole.cpu, whole.wall, round(whole.megabytes)]
        yield [
            "geometric mean of the first seven",
            "",
            "",
            geometric_mean(ratios[: len(HISTORIES)]),
        ]

    header = ["dump", "peer", "natkey", "ratio", "natkey run", "its wall", "its MB"]
    print_table("History dumps, CPU seconds from dump to all that is stored", header, rows())


def interfaces(dumps: Path) -> None:
    path = dumps / "history" / HISTORIES[1]
    rows = ([name, _timed(name, path)] for name in ("python", "cli", "dagster"))
    print_table(f"CPU seconds on {path.name}, start-up aside", ["interface", "CPU"], rows)
    by_stage = module("timed", "stages", path).report.items()
    print_table("The same by stage, each in a pass of its own", ["stage", "CPU"], by_stage)


def current(dumps: Path) -> None:
    def rows() -> Iterator[list[object]]:
        for name in CURRENT:
            path = dumps / "current" / name
            peer = module("peers", "wikitextparser", path).report
            ours = [_timed(each, path) for each in ("tables", "keys")]
            yield [name, peer, *(f"{cpu:.2f} ({peer / cpu:.1f}×)" for cpu in ours)]

    header = ["dump", "peer", "natkey tables", "natkey keys"]
    print_table("Current revisions, CPU seconds", header, rows())


def start(dumps: Path) -> None:
    small = CACHE / "small.csv"
    small.write_text("Lake,Depth\nMere,4\nTarn,7\nPool,7\n")
    commands = {
        "import polars, sklearn.ensemble": (
            sys.executable,
            "-c",
            "import polars, sklearn.ensemble",
        ),
        "natkey keys small.csv": (*NATKEY, "keys", small),
        "natkey --help": (*NATKEY, "--help"),
    }
    costs = {name: measure(*command, repeats=5) for name, command in commands.items()}
    base = next(iter(costs.values())).cpu
    rows = ([name, cost.cpu, cost.wall, cost.cpu / base] for name, cost in costs.items())
    print_table("Start-up, the best of five", ["command", "CPU", "wall", "CPU ratio"], rows)


def scale(dumps: Path) -> None:
    sources = [dumps / "history" / f"{wiki}wiki-history.xml.xz" for wiki in MERGED]
    whole = written(CACHE / "whole.xml.bz2", merged(sources))
    tenth = written(CACHE / "tenth.xml.bz2", only(merged(sources), lambda p, _: p.id % 10 == 0))
    times = sorted(each.timestamp for page in read_pages(whole) for each in page.revisions)
    cut = times[len(times) * 99 // 100]
    old = written(CACHE / "old.xml", only(merged(sources), lambda _, each: each.timestamp < cut))
    new = written(
        CACHE / "new.xml.bz2", only(merged(sources), lambda _, each: each.timestamp >= cut)
    )

    with tempfile.TemporaryDirectory() as scratch:
        costs = [
            measure(*NATKEY, "run", whole, "--workers", count, "--home", f"{scratch}/{count}")
            for count in (1, 2)
        ]
        rows = [
            [count, cost.cpu, cost.wall, costs[0].wall / cost.wall, round(cost.megabytes)]
            for count, cost in enumerate(costs, 1)
        ]
        header = ["workers", "CPU", "wall", "speed-up", "MB of the largest process"]
        print_table(f"`natkey run` on {len(times):,} revisions, start-up included", header, rows)
        module("timed", "python", old, f"{scratch}/old")
        seconds = {
            "all of it": module("timed", "python", whole),
            "a tenth of the pages": module("timed", "python", tenth),
            "the newest 1%, added to the rest": module(
                "timed", "python", new, f"{scratch}/old", "2026-01-02"
            ),
        }
    full = seconds["all of it"].report["cpu"]
    shares = (
        [name, c.report["cpu"], f"{c.report['cpu'] / full:.1%}"] for name, c in seconds.items()
    )
    print_table("Growth and increments, start-up aside", ["input", "CPU", "share"], shares)


def unfiltered(dumps: Path) -> None:
    """As in a real dump, most pages have no table."""
    pages = read_pages(dumps / "history" / "ganwiki-history.xml.xz")
    plain = written(CACHE / "unfiltered.xml", with_prose(pages, 9))
    megabytes = plain.stat().st_size / 1e6

    def rows() -> Iterator[list[object]]:
        for path in (compressed(plain, suffix) for suffix in (".bz2", ".7z")):
            alone, cpu = module("peers", "decompression", path).report, _timed("python", path)
            yield [path.suffix, alone, cpu, cpu / alone, round(megabytes / cpu)]

    header = ["format", "decompression", "natkey", "ratio", "MB of XML a CPU second"]
    print_table(f"An unfiltered history dump of {megabytes:.0f} MB, CPU seconds", header, rows())


def main(*names: str) -> None:
    CACHE.mkdir(exist_ok=True)
    for section in (history, interfaces, current, start, scale, unfiltered):
        if not names or section.__name__ in names:
            section(DATA / "dumps")


if __name__ == "__main__":
    main(*sys.argv[1:])
