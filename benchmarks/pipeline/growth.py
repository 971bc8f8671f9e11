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
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from statistics import mean, median

import natkey_dagster as natkey
from benchmarks.data import DATA
from benchmarks.pipeline.inputs import CACHE, as_pages, edited, written
from benchmarks.pipeline.measuring import NATKEY, measure, module, print_table
from natkey_dagster.dumps.export import Page, read_pages

TABLES = DATA / "relations" / "wikipedia-tables.jsonl.gz"
TABLES_PER_FILE = 25_000
FIRST_DAY = datetime.date(2025, 1, 1)
LOOKUPS = [f"FROM {view} WHERE page_title = 'Page 7'" for view in ("current_keys", "row_changes")]


def _cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _load(home: Path, page: Page, day: int) -> float:
    """The CPU seconds of a day that edits the page's first table."""
    with tempfile.TemporaryDirectory() as scratch:
        path = written(Path(scratch, "increment.xml"), [edited(page, day)])
        date = FIRST_DAY + datetime.timedelta(day)
        return _cpu(lambda: natkey.run(path, home=home, wiki="benchwiki", date=date, workers=1))


def increments(home: str) -> None:
    """In a process of its own, which one load has warmed up."""
    page = next(islice(as_pages(TABLES, 7), 6, None))
    seconds = [_load(Path(home), page, day) for day in range(1, 5)][1:]

    def look_up(statement: str) -> float:
        with natkey.connect(home) as database:
            return _cpu(lambda: database.execute(statement).fetchall())

    print(json.dumps([median(seconds), *(min(map(look_up, [each] * 3)) for each in LOOKUPS)]))


def size(*counts: str) -> None:
    """Nothing repeats and every page has a table, which is the most work for each byte."""

    def rows() -> Iterator[list[object]]:
        for count in map(int, counts or (3_000, 50_000, 300_000)):
            pages, home = as_pages(TABLES, count), CACHE / f"home-{count}"
            files = [
                written(CACHE / f"dense-{count}" / f"{at}.xml", islice(pages, TABLES_PER_FILE))
                for at in range(0, count, TABLES_PER_FILE)
            ]
            shutil.rmtree(home, ignore_errors=True)
            cost = measure(*NATKEY, "run", *files, "--date", FIRST_DAY, "--home", home)
            stored = _bytes(home / "data")
            later = module("growth", "increments", home).report
            first = [cost.cpu, cost.wall, 1000 * cost.cpu / count, round(cost.megabytes)]
            yield [f"{count:,}", *first, round(stored / count), *later]

    header = ["tables", "CPU", "wall", "CPU ms a table", "MB", "bytes a table"]
    header += ["one edited table, CPU", "a page's keys", "its changes"]
    print_table("`natkey run` on pages of one table each", header, rows())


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
            seconds, after = _load(home, page, day), set((home / "data").rglob("*.parquet"))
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
