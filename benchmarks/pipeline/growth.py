"""How cost follows the size and the age of a home.

python -m benchmarks.pipeline.growth size [TABLES...]
python -m benchmarks.pipeline.growth age [DAYS]
"""

import datetime
import json
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from itertools import count, cycle, islice, starmap
from pathlib import Path
from statistics import mean, median

import natkey_dagster as natkey
from benchmarks.data import DATA
from benchmarks.pipeline.inputs import (
    CACHE,
    FIRST_LINK,
    LAST_CELL,
    TABLES,
    as_pages,
    edited,
    written,
)
from benchmarks.pipeline.measuring import NATKEY, measure, module, print_table
from natkey_dagster.dumps.export import Page, read_pages
from natkey_dagster.pipeline.ingest.dates import DAY
from natkey_dagster.pipeline.summary import summarize
from natkey_dagster.store.home import Home

TABLES_PER_FILE = 25_000
FIRST_DAY = datetime.date(2025, 1, 1)
EDITED = 8
"""The page that is edited alone. Its first link is in its table's key."""
MANY = 3_000
"""Pages of one increment, spread evenly over the home."""
LOOKED_UP = ("current_keys", "row_changes")


def _cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _load(home: Path, day: int, pages: Iterable[Page], as_command: bool = False) -> float:
    """The CPU seconds of a day's increment."""
    with tempfile.TemporaryDirectory() as scratch:
        path, date = written(Path(scratch, "increment.xml"), pages), FIRST_DAY + DAY * day
        if as_command:
            return measure(*NATKEY, "run", path, "--date", date, "--home", home).cpu
        return _cpu(lambda: natkey.run(path, home=home, wiki="benchwiki", date=date, workers=1))


def increments(folder: str) -> None:
    """Later days of a home that `size` made, in a process that one load has warmed up."""
    home, (held,) = Path(folder), summarize(Home.at(folder))
    days = count((held.date - FIRST_DAY).days + 1)
    (page,) = as_pages(TABLES, range(EDITED - 1, EDITED))

    def one_edit(before: str, as_command: bool = False) -> float:
        loads = (_load(home, day, [edited(page, day, before)], as_command) for day in days)
        return median(islice(loads, 5))

    def look_up(view: str) -> float:
        with natkey.connect(home) as database:
            statement = f"FROM {view} WHERE page_title = '{page.title}'"
            return _cpu(lambda: database.execute(statement).fetchall())

    one_edit(FIRST_LINK)
    costs = [one_edit(LAST_CELL), one_edit(FIRST_LINK), one_edit(LAST_CELL, as_command=True)]
    spread, day = as_pages(TABLES, range(0, held.pages, -(-held.pages // MANY))), next(days)
    places = cycle([LAST_CELL, FIRST_LINK])
    costs.append(_load(home, day, (edited(each, day, next(places)) for each in spread)))
    print(json.dumps(costs + [median(map(look_up, [view] * 3)) for view in LOOKED_UP]))


def size(*counts: str) -> None:
    """Nothing repeats and every page has a table, which is the most work for each byte."""
    homes = {int(each): CACHE / f"home-{each}" for each in counts or (3_000, 50_000, 300_000)}

    def first_load(tables: int, home: Path) -> list[object]:
        pages = as_pages(TABLES, range(tables))
        files = [
            written(CACHE / f"dense-{tables}" / f"{at}.xml", islice(pages, TABLES_PER_FILE))
            for at in range(0, tables, TABLES_PER_FILE)
        ]
        shutil.rmtree(home, ignore_errors=True)
        cost = measure(*NATKEY, "run", *files, "--date", FIRST_DAY, "--home", home)
        each = [1000 * cost.cpu / tables, round(_bytes(home / "data") / tables)]
        return [f"{tables:,}", cost.cpu, cost.wall, round(cost.megabytes), *each]

    header = ["tables", "CPU", "wall", "MB", "CPU ms a table", "bytes a table"]
    print_table(
        "`natkey run` on pages of one table each", header, starmap(first_load, homes.items())
    )
    with tempfile.TemporaryDirectory() as scratch:
        costs = (
            [name, *(measure(*NATKEY, name, *rest, "--home", home).cpu for home in homes.values())]
            for name, *rest in _commands(scratch)
        )
        print_table("Commands, CPU seconds", ["command", *map("{:,}".format, homes)], costs)
    header = ["tables", "one edited cell", "one in a key", "one, as a command"]
    header += [f"{MANY:,} edited tables", "a page's keys", "its changes"]
    rows = ([f"{n:,}", *module("growth", "increments", home).report] for n, home in homes.items())
    print_table("Later loads and queries, CPU seconds", header, rows)


def _commands(folder: str) -> list[tuple[str, ...]]:
    title = f"Page {EDITED}"
    return [
        ("status",),
        ("changes", title),
        ("export", folder, "--pages", title),
        ("report", folder, "--pages", title),
        ("collect", f"benchwiki-{EDITED}-{EDITED}-0", "--format", "jsonl"),
        ("check",),
        ("forget", "--pages", f"Page {EDITED + 1}", "--yes"),
        ("compact",),
    ]


def age(days: str = "365") -> None:
    """A real wiki, in which the same table is edited every day."""
    pages = list(read_pages(DATA / "dumps" / "history" / "dsbwiki-history.xml.xz"))
    page = next(each for each in pages if '{| class="wikitable' in (each.revisions[-1].text or ""))
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        natkey.run(written(Path(scratch, "all.xml"), pages), home=home, date=FIRST_DAY, workers=1)
        del pages
        costs = []
        for day in range(1, int(days) + 1):
            before = set((home / "data").rglob("*.parquet"))
            seconds = _load(home, day, [edited(page, day)])
            after = set((home / "data").rglob("*.parquet"))
            written_bytes = sum(path.stat().st_size for path in after - before)
            costs.append((seconds, written_bytes, _bytes(home / "data"), len(after)))

    def summary(first: int, last: int) -> list[object]:
        seconds, written_bytes, held, files = zip(*costs[first - 1 : last], strict=True)
        growth = (held[-1] - costs[first - 2][2]) / len(held)
        return [
            f"{first} to {last}",
            mean(seconds),
            round(median(written_bytes)),
            *(round(growth), max(files)),
        ]

    span = len(costs) // 5
    spans = [(first, first + span - 1) for first in range(6, len(costs) - span + 2, span - 2)]
    header = ["days", "CPU a day", "bytes written, median", "bytes kept a day", "most files"]
    print_table("Daily loads", header, (summary(*each) for each in spans))


def _bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


if __name__ == "__main__":
    {each.__name__: each for each in (size, age, increments)}[sys.argv[1]](*sys.argv[2:])
