"""Whether the published change log rebuilds every version of every keyed table, and its cost.

python benchmarks/replay.py ../shared/data/dumps/history/{dsbwiki,enwiki-kosovo}-history.xml.xz
"""

import argparse
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from natkey_dagster import connect, run
from natkey_dagster.histories.changes import Change, Rows, edits_of, replay
from natkey_dagster.histories.history import History
from natkey_dagster.pipeline.reading import keyed_histories
from natkey_dagster.store.home import Home

LOG = f"""
    SELECT table_id, revision_id, change, {", ".join(Change._fields[1:])}
    FROM row_changes ORDER BY table_id, sequence
"""
Log = dict[int, list[Change]]


def published_logs(home: Path) -> dict[str, Log]:
    logs: dict[str, Log] = defaultdict(lambda: defaultdict(list))
    with connect(home) as database:
        for table_id, revision_id, *fields in database.execute(LOG).fetchall():
            logs[table_id][revision_id].append(Change(*fields))
    return logs


def rebuilt(history: History, log: Log) -> Iterator[bool]:
    """For each version, whether the log up to it gives its rows."""
    rows: Rows = {}
    starts = {version.revision_id for version in history.versions}
    for version in history.versions:
        replay(log.pop(version.revision_id, ()), rows)
        found = [[cells[column] for column in version.column_ids] for cells in rows.values()]
        yield sorted(found) == sorted(version.table.entity_rows)
        if version.end_revision_id not in starts:
            replay(log.pop(version.end_revision_id or 0, ()), rows)


def check(dump: Path, home: Path) -> bool:
    start = time.process_time()
    run(dump, home=home, workers=1)
    whole_run, following = time.process_time() - start, 0.0
    logs, counts = published_logs(home), Counter[str]()
    for keyed in keyed_histories(Home.at(home)):
        history = keyed.history
        keys = {schema: row["key_columns"] for schema, row in keyed.keys.items()}
        if keys := {schema: key for schema, key in keys.items() if key}:
            start = time.process_time()
            edits = edits_of(history, keys)
            following += time.process_time() - start
            counts["keyed histories"] += 1
            counts["changes"] += sum(len(edit.changes) for edit in edits)
            counts["reverted edits"] += sum(edit.reverted_by is not None for edit in edits)
            counts["versions"] += len(history.versions)
            counts["rebuilt"] += sum(rebuilt(history, logs[history.id]))
    print(f"{dump.name}: {', '.join(f'{count:,} {name}' for name, count in counts.items())}")
    print(f"  following rows: {following:.2f} CPU-s, {following / whole_run:.1%} of the run")
    return counts["rebuilt"] == counts["versions"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", type=Path, nargs="+")
    passed = True
    for dump in parser.parse_args().dumps:
        with tempfile.TemporaryDirectory() as home:
            passed &= check(dump, Path(home))
    sys.exit(not passed)


if __name__ == "__main__":
    main()
