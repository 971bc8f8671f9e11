"""natkey beside its peers, in one run: `make bench`.

python -m benchmarks.pipeline.speed [SECTION...]

The sections are history, interfaces, current, start, workers, scale and unfiltered.
"""

import compileall
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean

from benchmarks.data import DATA
from benchmarks.pipeline.inputs import (
    CACHE,
    TABLES,
    as_pages,
    compressed,
    merged,
    only,
    with_prose,
    written,
)
from benchmarks.pipeline.measuring import NATKEY, measure, module, print_table
from benchmarks.pipeline.whole import INTERFACES
from natkey_dagster.dumps.export import read_pages
from natkey_dagster.pipeline.engine.stage import PACKAGE
from natkey_dagster.sample import DUMP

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
TABLES_IN_A_MINUTE = 30_000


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
    compileall.compile_dir(PACKAGE, quiet=1)  # As in an installed package.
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
    for name, interface in {"natkey run": "cli", "natkey.run": "python"}.items():
        costs[f"{name} on the sample, in a new home"] = module("whole", interface, DUMP, repeats=5)
    base = next(iter(costs.values())).cpu
    rows = ([name, cost.cpu, cost.wall, cost.cpu / base] for name, cost in costs.items())
    print_table("Start-up, the best of five", ["command", "CPU", "wall", "CPU ratio"], rows)


def _merged_wikis(dumps: Path) -> tuple[list[Path], Path]:
    sources = [dumps / "history" / f"{wiki}wiki-history.xml.xz" for wiki in MERGED]
    return sources, written(CACHE / "whole.xml.bz2", merged(sources))


def workers(dumps: Path) -> None:
    """Whole runs against one worker with one thread. Wall time needs a quiet machine."""
    _, large = _merged_wikis(dumps)
    minute = written(CACHE / "minute.xml", as_pages(TABLES, range(TABLES_IN_A_MINUTE)))
    small = [dumps / "history" / f"{wiki}wiki-history.xml.xz" for wiki in ("gan", "gag")]

    def rows() -> Iterator[list[object]]:
        for path, interface in [(minute, "cli"), *product([large, *small], INTERFACES)]:
            run = partial(module, "whole", interface, path)
            one, others = run(1), {"default": run(one_thread=False)}
            if interface == "cli" and path not in small:
                others["2 workers"] = run(2)
            for name, cost in others.items():
                ratios = [cost.cpu / one.cpu, one.wall / cost.wall]
                yield [path.name, interface, one.cpu, one.wall, name, *ratios]

    header = ["dump", "interface", "one worker's CPU", "its wall", "against"]
    print_table("Workers, start-up included", [*header, "times the CPU", "times sooner"], rows())


def scale(dumps: Path) -> None:
    sources, whole = _merged_wikis(dumps)
    tenth = written(CACHE / "tenth.xml.bz2", only(merged(sources), lambda p, _: p.id % 10 == 0))
    times = sorted(each.timestamp for page in read_pages(whole) for each in page.revisions)
    cut = times[len(times) * 99 // 100]
    old = written(CACHE / "old.xml", only(merged(sources), lambda _, each: each.timestamp < cut))
    new = written(
        CACHE / "new.xml.bz2", only(merged(sources), lambda _, each: each.timestamp >= cut)
    )

    with tempfile.TemporaryDirectory() as scratch:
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
        for suffix, peer in ((".bz2", "bz2"), (".bz2", "decompression"), (".7z", "decompression")):
            path = compressed(plain, suffix)
            alone, cpu = module("peers", peer, path).report, _timed("python", path)
            name = "Python's bz2" if peer == "bz2" else "natkey's"
            yield [suffix, name, alone, cpu, cpu / alone, round(megabytes / cpu)]

    header = ["format", "decompressor", "it alone", "natkey", "ratio", "MB of XML a CPU second"]
    print_table(f"An unfiltered history dump of {megabytes:.0f} MB, CPU seconds", header, rows())


def main(*names: str) -> None:
    CACHE.mkdir(exist_ok=True)
    for section in (history, interfaces, current, start, workers, scale, unfiltered):
        if not names or section.__name__ in names:
            section(DATA / "dumps")


if __name__ == "__main__":
    main(*sys.argv[1:])
