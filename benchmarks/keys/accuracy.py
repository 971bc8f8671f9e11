"""The shipped model on tables that it has not seen: python -m benchmarks.keys.accuracy"""

import gzip
import json
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.data import DATA
from benchmarks.labels.keys import KeyLabel, load_keys, page_of
from natkey_dagster import find_keys
from natkey_dagster.keys.prediction import Prediction
from natkey_dagster.keys.scoring import Picks, bootstrap_f1, f1_of
from natkey_dagster.tables.jsonl import from_record
from natkey_dagster.tables.table import Table


def predict(tables: Sequence[Table]) -> list[Prediction]:
    with TemporaryDirectory() as empty_home:
        return find_keys(tables, home=empty_home)


def columns_of(prediction: Prediction) -> tuple[int, ...]:
    return prediction.key.columns if prediction.key else ()


def keys_of(table: Table) -> set[tuple[int, ...]]:
    return {tuple(sorted(key)) for key in (table.global_keys or []) + (table.local_keys or [])}


def share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} of {len(flags)} ({np.mean(flags):.1%})"


def score(name: str, labels: Sequence[KeyLabel]) -> None:
    tables = [label.table for label in labels]
    predictions = predict(tables)
    columns = list(map(columns_of, predictions))
    picks = Picks.judged(
        columns, np.array(list(map(bool, columns))) * 1.0, list(map(keys_of, tables))
    )
    outcomes = picks.outcomes(0.5)
    low, high = np.percentile(
        bootstrap_f1(outcomes, np.array(list(map(page_of, tables)))), [2.5, 97.5]
    )
    is_right, several = (
        ~outcomes[1:].any(axis=0),
        np.array([e.needs_several_columns for e in labels]),
    )
    kinds = [
        list(key.columns) in (getattr(table, f"{key.kind}_keys") or [])
        for table, (key, *_), found in zip(tables, predictions, outcomes[0], strict=True)
        if found
    ]
    print(f"{name}: any-key F1 {f1_of(outcomes):.3f} ({low:.2f}–{high:.2f})")
    print(f"  several columns {share(is_right[several])}, the rest {share(is_right[~several])}")
    print(f"  kind of the right keys {share(kinds)}")


def disturb(tables: Sequence[Table]) -> None:
    """A changed answer that is another labelled key does no harm."""
    random, before = Random(0), list(map(columns_of, predict(tables)))
    orders = [random.sample(range(table.width), table.width) for table in tables]
    shuffled = predict(list(map(_reordered, tables, orders)))
    after = {
        "columns shuffled": [
            tuple(sorted(order[at] for at in columns_of(each)))
            for each, order in zip(shuffled, orders, strict=True)
        ],
        "a row repeated": map(columns_of, predict([_with_row(t, t.rows[0]) for t in tables])),
        "a blank row": map(columns_of, predict([_with_row(t, [""] * t.width) for t in tables])),
    }
    for name, answers in after.items():
        triples = list(zip(before, answers, map(keys_of, tables), strict=True))
        changed = share([old != new for old, new, _ in triples])
        spoilt = share([new not in keys for old, new, keys in triples if old in keys])
        print(f"{name}: changed {changed}, no longer right {spoilt}")


def _reordered(table: Table, order: list[int]) -> Table:
    grids = {name: getattr(table, name) for name in ("header", "rows", "markup")}
    moved = {
        name: grid and [[row[at] for at in order] for row in grid] for name, grid in grids.items()
    }
    return replace(table, **moved)


def _with_row(table: Table, row: list[str]) -> Table:
    markup = table.markup and [*table.markup, [None] * table.width]
    return replace(table, rows=[*table.rows, row], markup=markup)


def spider() -> None:
    with gzip.open(DATA / "keys" / "spider-primary-keys.jsonl.gz") as lines:
        records = [each for each in map(json.loads, lines) if len(each["keys"][0]) > 1]
    found = map(columns_of, predict(list(map(from_record, records))))
    is_right = [
        list(key) in map(sorted, each["keys"]) for key, each in zip(found, records, strict=True)
    ]
    print(f"Spider's composite keys: {share(is_right)}")


def main() -> None:
    labels, skipped = load_keys("held-out")
    score(f"{len(labels)} held-out tables ({skipped} not found)", labels)
    score("those drawn at random", [label for label in labels if label.sample == "random"])
    disturb([label.table for label in labels if label.table.rows])
    spider()
    found = predict([label.table for label in labels])
    for name in ("transposed", "matrix"):
        pairs = [
            (e.orientation == name, p.orientation == name)
            for e, p in zip(labels, found, strict=True)
        ]
        wrongly = sum(said > true for true, said in pairs)
        print(f"{name}: found {share([said for true, said in pairs if true])}, {wrongly} wrongly")


if __name__ == "__main__":
    main()
