"""CPU time to read the tables of every revision: natkey against mwxml with wikitextparser.

    python -m benchmarks.tables.speed DUMP

Both sides decompress and parse the XML, with the garbage collector set as in a worker. The peer
leaves cells as wikitext. One dump a run, so that natkey's caches start empty.
"""

import sys
import time
from collections import Counter
from pathlib import Path

import mwxml
import wikitextparser

from natkey_dagster.dumps.export import read_pages
from natkey_dagster.pipeline.workers import perform
from natkey_dagster.tables.compression import open_binary
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.parse import parse_table
from natkey_dagster.tables.wikitext.scan import scan


def time_natkey(dump: Path) -> Counter[str]:
    dialect = Dialect.of()
    seconds: Counter[str] = Counter()
    clock = time.process_time()

    def charge(stage: str) -> None:
        nonlocal clock
        seconds[stage] -= clock - (clock := time.process_time())

    for page in read_pages(dump):
        charge("dump")
        texts = [revision.text for revision in page.revisions if revision.text]
        sources = {span.source: None for text in texts for span in scan(text, dialect)}
        charge("scan")
        for source in sources:
            parse_table(source, dialect)
        charge("parse")
    return seconds


def time_peer(dump: Path) -> float:
    start = time.process_time()
    with open_binary(dump) as stream:
        for page in mwxml.Dump.from_file(stream):
            for revision in page if page.namespace == 0 else ():
                for table in wikitextparser.parse(revision.text or "").tables:
                    table.data()
    return time.process_time() - start


def main() -> None:
    dump = Path(sys.argv[1])
    ours, peer = perform(lambda: time_natkey(dump)), perform(lambda: time_peer(dump))
    stages = ", ".join(f"{stage} {time:.2f} s ({time / peer:.1%})" for stage, time in ours.items())
    print(f"{dump.name}: {peer / ours.total():.1f} times faster; peer {peer:.2f} s; {stages}")


if __name__ == "__main__":
    main()
