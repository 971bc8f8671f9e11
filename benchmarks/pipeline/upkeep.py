"""Show on a real dump that neither cutting it up nor killing its run changes the result.

python -m benchmarks.pipeline.upkeep DUMP [KILLS] [WORKERS]
"""

import random
import subprocess
import sys
import tempfile
from bisect import bisect
from pathlib import Path

import natkey_dagster as natkey
from benchmarks.pipeline.inputs import only, written
from benchmarks.pipeline.measuring import NATKEY, measure
from natkey_dagster.dumps.export import read_pages

HISTORIES = (
    "table_id, version, revision_id, end_revision_id, section, schema, column_ids, content_id"
)
RESULTS = ("table_versions", "current_keys", "row_changes", "table_joins")
DATES, FILES = 5, 3


def rows(home: Path, view: str, columns: str = "*") -> list[tuple[object, ...]]:
    with natkey.connect(home) as database:
        return database.sql(f"SELECT {columns} FROM {view} ORDER BY ALL").fetchall()


def results(home: Path) -> list[list[tuple[object, ...]]]:
    return [rows(home, view) for view in RESULTS]


def cut_up(dump: Path, clean: Path, folder: Path, dice: random.Random) -> bool:
    """Deliver the revisions on random dates, each date's scattered over several files."""
    pages = list(read_pages(dump))
    revisions = [each for page in pages for each in page.revisions]
    cuts = sorted(dice.sample([each.timestamp for each in revisions], DATES - 1))
    place = {each.id: (bisect(cuts, each.timestamp), dice.randrange(FILES)) for each in revisions}
    home = folder / "cut"
    for day in range(DATES):
        files = [
            written(
                folder / f"{day}-{file}.xml",
                only(pages, lambda _, each, wanted=(day, file): place[each.id] == wanted),
            )
            for file in range(FILES)
        ]
        natkey.run(files, home=home, date=f"2026-01-{day + 1:02}", workers=1)
    same = rows(home, "table_versions", HISTORIES) == rows(clean, "table_versions", HISTORIES)
    natkey.run(home=home, refresh=True, workers=1)
    return same and results(home) == results(clean)


def main(dump: str, kills: str = "50", workers: str = "1") -> None:
    dice = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source = written(folder / "whole.xml", read_pages(Path(dump)))
        command = [*NATKEY, "run", str(source), "--workers", workers, "--home"]
        seconds = measure(*command, folder / "clean").wall
        expected = results(folder / "clean")
        same = cut_up(source, folder / "clean", folder, dice)
        print(f"{DATES} dates of {FILES} files give the single run's result: {same}", flush=True)

        recovered = killed = attempt = 0
        while killed < int(kills):
            home = folder / f"killed-{(attempt := attempt + 1)}"
            try:
                limit = dice.uniform(0, seconds)
                subprocess.run([*command, home], timeout=limit, capture_output=True, check=True)
                seconds = limit  # It was over sooner than that.
            except subprocess.TimeoutExpired:  # which sends SIGKILL
                killed += 1
                measure(*command, home)
                recovered += results(home) == expected
        print(f"{recovered} of {killed} killed runs end with the clean result after a rerun")
    sys.exit(not same or recovered < killed)


if __name__ == "__main__":
    main(*sys.argv[1:])
