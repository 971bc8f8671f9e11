"""The report on many real tables: the cost of writing it, and of using it in Chromium.

python -m benchmarks.report --tables 50000
"""

import argparse
import gzip
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

from playwright.sync_api import CDPSession, sync_playwright

from benchmarks.data import DATA
from natkey_dagster import run

ADDRESSES = ["", "?q=s", "?q=album", "?q=john+smith", "?q=list&kind=global&sort=title"]
UNTIL_DRAWN = """async () => {
    while (document.body?.ariaBusy !== "false") await new Promise(requestAnimationFrame);
    return performance.now();
}"""
WRITE = """
import sys, time
from pathlib import Path
from natkey_dagster.outputs.report.site import write_report
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.store.home import Home

figures = write_report(Selection.of(Home.at(sys.argv[1])), Path(sys.argv[2]))
peak = next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]
print(f"{figures.histories:,} tables: {time.process_time():.0f} CPU-s, {int(peak) / 1e3:.0f} MB")
"""


def wikitext(record: dict) -> str:
    header = record["header"]
    header = header[0] if header and isinstance(header[0], list) else header
    rows = ["|-\n| " + " || ".join(row) for row in record["rows"]]
    return "\n".join(['{| class="wikitable"', "! " + " !! ".join(header), *rows, "|}"])


def pages(count: int) -> Iterator[str]:
    """One table a page, the hardest case for the search index. Tables repeat if they run out."""
    with gzip.open(DATA / "relations/wikipedia-tables.jsonl.gz") as lines:
        for number, record in enumerate(map(json.loads, islice(cycle(lines), count)), 1):
            title = f"List {number} of {' and '.join(map(str, record['header'][:2]))}"
            yield (
                f"<page><title>{escape(title)}</title><ns>0</ns><id>{number}</id><revision>"
                f"<id>{number}</id><timestamp>2026-01-01T00:00:00Z</timestamp>"
                f"<text>{escape(wikitext(record))}</text></revision></page>\n"
            )


def build_home(count: int, home: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder) / "benchwiki-20260101-pages-articles.xml"
        with dump.open("w", encoding="utf-8") as file:
            file.write("<mediawiki><siteinfo><dbname>benchwiki</dbname></siteinfo>\n")
            file.writelines(pages(count))
            file.write("</mediawiki>\n")
        run(dump, home=home, workers=1)


def browse(report: Path) -> None:
    """Each address is opened in a new tab, so a search pays for the index and its own pieces."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for address in ADDRESSES:
            page = browser.new_page()
            session = page.context.new_cdp_session(page)
            page.goto((report / "assets/report.css").as_uri())
            session.send("Performance.enable")
            before = process_time(session)
            page.goto((report / "index.html").as_uri() + address, wait_until="commit")
            seconds = page.evaluate(UNTIL_DRAWN) / 1000
            cost = f"{seconds:.2f} s, {process_time(session) - before:.2f} CPU-s"
            print(f"index.html{address}: {page.inner_text('#found')}, {cost}")
            page.close()


def process_time(session: CDPSession) -> float:
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(each["value"] for each in metrics if each["name"] == "ProcessTime")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=50_000)
    parser.add_argument("--home", type=Path, help="Keep the home here, or use the one that is.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home, report = arguments.home or Path(folder) / "home", Path(folder) / "report"
        if not home.exists():
            build_home(arguments.tables, home)
        subprocess.run([sys.executable, "-c", WRITE, home, report], check=True)
        for part in (report, report / "assets/search"):
            size = sum(path.stat().st_size for path in part.rglob("*.*"))
            print(f"{part.name}: {size / 1e6:.0f} MB")
        browse(report)


if __name__ == "__main__":
    main()
