"""Whether the published log rebuilds every version of every data table, and marks rollbacks.

python benchmarks/replay.py DUMP...
"""

import argparse
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from natkey_dagster import connect, run
from natkey_dagster.histories.changes import Change, Rows, has_log, replay
from natkey_dagster.histories.history import History
from natkey_dagster.pipeline.reading import keyed_histories
from natkey_dagster.store.home import Home

LOG = f"""
    SELECT table_id, revision_id, change, {", ".join(Change._fields[1:])}
    FROM row_changes WHERE {{}} ORDER BY table_id, sequence
"""
REVERTS = """
    SELECT count(*), count(*) FILTER (is_revert AND NOT is_reverted)
    FROM (SELECT DISTINCT table_id, revision_id, is_revert, is_reverted FROM row_changes
          WHERE regexp_matches(comment, ?, 'i'))
"""
COMMENTS = (r"reverted (\d+ )?edits? by", r"\b(revert|rvv?\b|undid|undo)")
Log = dict[int, list[Change]]


def published_logs(home: Path, where: str = "true") -> dict[str, Log]:
    logs: dict[str, Log] = defaultdict(lambda: defaultdict(list))
    with connect(home) as database:
        for table_id, revision_id, *fields in database.execute(LOG.format(where)).fetchall():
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


def rebuilt_without_reverts(history: History, standing: Log) -> bool:
    rows = replay(change for changes in standing.values() for change in changes)
    last = history.versions[-1]
    found = [[cells[column] for column in last.column_ids] for cells in rows.values()]
    return sorted(found) == (sorted(last.table.entity_rows) if history.exists else [])


def check(dump: Path, home: Path) -> bool:
    run(dump, home=home, workers=1)
    logs, standing = published_logs(home), published_logs(home, "NOT (is_reverted OR is_revert)")
    counts = Counter[str]()
    for history in filter(has_log, (each.history for each in keyed_histories(Home.at(home)))):
        counts["changes"] += sum(map(len, logs[history.id].values()))
        counts["versions"] += len(history.versions)
        counts["rebuilt"] += sum(rebuilt(history, logs[history.id]))
        counts["tables"] += 1
        counts["rebuilt without reverts"] += rebuilt_without_reverts(history, standing[history.id])
    print(f"{dump.name}: {', '.join(f'{count:,} {name}' for name, count in counts.items())}")
    with connect(home) as database:
        for pattern in COMMENTS:
            [(edits, reverts)] = database.execute(REVERTS, [pattern]).fetchall()
            print(f"  {reverts} of {edits} edits commented {pattern} are reverts")
    return (counts["rebuilt"], counts["rebuilt without reverts"]) == (
        counts["versions"],
        counts["tables"],
    )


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
