"""Build the shipped key model from the data folder: python -m benchmarks.keys.build [FOLDER]"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from benchmarks.data import DATA
from benchmarks.labels.keys import held_out_pages, load_keys, page_of
from natkey_dagster.histories.dump import read_histories
from natkey_dagster.histories.history import History
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.examples import SHIPPED, VARIED
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.labels import Label, LabelSet, among_themselves, read_labels
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.learning.priors import FEWEST_ROWS, Priors
from natkey_dagster.memory import few_collections
from natkey_dagster.tables.files import read_file
from natkey_dagster.training.keys.building import build

HISTORY_DUMPS = DATA / "dumps" / "history"
LABEL_FILES = (
    "ground_truth_tables_sti.json",
    "enwiki-2014-model-labelled.jsonl.gz",
    "histories-model-labelled.jsonl",
)
TABLES_OF_A_HEADER = 30


def varied_labels() -> list[Label]:
    labels = []
    for label in [*load_keys("training").labels, *load_keys("development").labels]:
        if label.is_trainable:
            table, target = label.table, PredictionTarget.of(label.table)
            target = target._replace(history=replace(target.history, id=page_of(table)))
            keys = table.global_keys or [], table.local_keys or []
            labels.append(Label(str(table.id), VARIED, "", target, *keys))
    return labels


def label_sets(varied: list[Label]) -> Iterator[LabelSet]:
    held_out = held_out_pages()
    for name in LABEL_FILES:
        for labels, corpus in read_labels(DATA / "keys" / name, HISTORY_DUMPS):
            kept = [each for each in labels if each.target.version.table.page_title not in held_out]
            yield LabelSet(kept, corpus)
    yield among_themselves(varied)


def long_tables(varied: list[Label]) -> pl.DataFrame:
    """The features of unlabelled tables, from pages that have no labelled one."""
    left_out = held_out_pages() | {label.target.history.id for label in varied}
    seen: Counter[tuple[str, ...]] = Counter()
    targets = []
    for table in read_file(DATA / "relations" / "wikipedia-tables.jsonl.gz"):
        if page_of(table) not in left_out and table.width > 1 and len(table.rows) >= FEWEST_ROWS:
            seen[header := tuple(table.column_names)] += 1
            if seen[header] <= TABLES_OF_A_HEADER:
                targets.append(PredictionTarget.of(table))
    return describe(targets)


def histories_of(dump: Path) -> list[History]:
    held_out = held_out_pages()
    pages = (page for page in read_histories(dump) if page.title not in held_out)
    return [history for page in pages for history in page.histories if len(history.versions) > 2]


def short_versions(histories: Iterable[History]) -> pl.DataFrame:
    """The features of the shortest version of each history's last schema."""
    targets = []
    for history in histories:
        alike = [each for each in history.versions if each.schema == history.versions[-1].schema]
        targets.append(PredictionTarget(history, min(alike, key=lambda v: len(v.table.rows))))
    return describe(targets).filter(pl.col("version_rows").is_not_null())


@few_collections()
def main(folder: Path = SHIPPED) -> None:
    varied = varied_labels()
    histories = (each for dump in sorted(HISTORY_DUMPS.iterdir()) for each in histories_of(dump))
    priors = Priors.fit(Described(long_tables(varied)), Described(short_versions(histories)))
    model = build(label_sets(varied), folder, Hyperparameters(), priors)
    print(model.id, model.about["tables"], model.about["held_out"], model.thresholds.best)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
