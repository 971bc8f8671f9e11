"""Whether rows keep their identity, measured on what `natkey run` publishes.

python benchmarks/rows.py lists --part held-out
python benchmarks/rows.py sample DUMP...
"""

import argparse
import json
import lzma
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.data import DATA
from natkey_dagster import connect, run

ENTITIES = """
    SELECT page_title, revision_id, table_id, entities
    FROM version_entities JOIN table_versions USING (wiki, page_id, table_id, version)
    ORDER BY valid_from, revision_id
"""
REMOVED = """
    SELECT wiki, revision_id, gone.cells, list(came.cells ORDER BY came.sequence)[:40]
    FROM (FROM row_changes WHERE change = 'row_removed') AS gone
    LEFT JOIN (FROM row_changes WHERE change = 'row_added') AS came
        USING (wiki, page_id, revision_id)
    GROUP BY wiki, revision_id, gone.table_id, gone.sequence, gone.cells
    ORDER BY ALL
"""
EDITED_KEYS = """
    SELECT wiki, revision_id, any_value(column_name), list(old_value), list(new_value)
    FROM row_changes
    WHERE change = 'cell_changed' AND list_contains(key_value, new_value) AND old_value IS NOT NULL
        AND column_name IN (SELECT unnest(key_names) FROM table_versions AS version
                            WHERE version.table_id = row_changes.table_id
                                AND version.revision_id = row_changes.revision_id)
    GROUP BY wiki, revision_id, table_id, entity
    ORDER BY ALL
"""
Version = tuple[dict[str, Any], list[Any]]


def outcomes(old: Version, new: Version) -> Iterator[str]:
    """For the rows edited between two versions, by true id or by entity, but for repeated ids."""
    (was, old_entities), (now, new_entities) = old, new
    counts = Counter[str](was["ids"]) | Counter[str](now["ids"])
    by_id = {each: row for row, each in enumerate(was["ids"])}
    by_entity = {each: row for row, each in enumerate(old_entities)}
    for true_id, entity, cells in zip(now["ids"], new_entities, now["rows"], strict=True):
        true, found = (
            None if row is None or was["rows"][row] == cells else row
            for row in (by_id.get(true_id), by_entity.get(entity))
        )
        if counts[true_id] > 1 or true is found is None:
            continue
        if true == found:
            yield "right"
        else:
            yield from ["missed"] * (true is not None) + ["wrong"] * (found is not None)


def score_lists(home: Path, part: str) -> None:
    run(DATA / "rows/keyedwiki-history.xml.xz", home=home, workers=1)
    entities = defaultdict(list)
    with connect(home) as database:
        for title, _, table_id, numbers in database.execute(ENTITIES).fetchall():
            entities[title].append([(table_id, number) for number in numbers])
    counts = Counter[str]()
    with lzma.open(DATA / "rows/keyedwiki-row-ids.jsonl.xz") as lines:
        for number, truth in enumerate(map(json.loads, lines)):
            if part in ("all", "held-out" if number % 3 == 2 else "development"):
                versions = zip(truth["versions"], entities[truth["page_title"]], strict=True)
                own = Counter(each for pair in pairwise(versions) for each in outcomes(*pair))
                print(f"{truth['page_title']}: {dict(own)}")
                counts += own
    right, wrong, missed = counts["right"], counts["wrong"], counts["missed"]
    print(f"{right + missed:,} edited rows: precision {right / (right + wrong):.4f}, ", end="")
    print(
        f"recall {right / (right + missed):.4f}, F1 {2 * right / (2 * right + wrong + missed):.4f}"
    )


def print_samples(home: Path, dumps: list[Path], size: int) -> None:
    """To label: removed rows, each beside the likest row that its revision added; edited keys."""
    for dump in dumps:
        run(dump, home=home, wiki=dump.name.partition("-")[0], workers=1)
    with connect(home) as database:
        removed, edited = (database.execute(each).fetchall() for each in (REMOVED, EDITED_KEYS))
    dice = random.Random(0)
    print(f"{size} of {len(removed):,} removed rows")
    for *where, cells, added in sorted(dice.sample(removed, size), key=lambda row: row[:2]):
        likest = max(
            filter(None, added), key=lambda row: len({*row} & {*cells} - {""}), default=None
        )
        print(*where, cells, "beside", likest)
    print(f"{size} of {len(edited):,} edited keys")
    for row in sorted(dice.sample(edited, size), key=lambda row: row[:2]):
        print(*row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["lists", "sample"])
    parser.add_argument("dumps", type=Path, nargs="*", help="for sample")
    parser.add_argument("--part", choices=["development", "held-out", "all"], default="all")
    parser.add_argument("--size", type=int, default=100)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        if arguments.measure == "lists":
            score_lists(Path(home), arguments.part)
        else:
            print_samples(Path(home), arguments.dumps, arguments.size)


if __name__ == "__main__":
    main()
