"""The key model's speed, and how it fares with a corpus far larger than in training.

python benchmarks/keys.py speed DUMP
python benchmarks/keys.py corpus ../shared/data
"""

import gzip
import json
import sys
import time
from pathlib import Path

from natkey_dagster.corpus.references import corpus_of
from natkey_dagster.histories.dump import read_histories
from natkey_dagster.histories.history import History
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.features import Subject, describe
from natkey_dagster.keys.fitting import Hyperparameters, fit_model
from natkey_dagster.keys.labels import LabelSet, read_labels
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.scoring import KINDS, f1_of
from natkey_dagster.tables.files import read_file


def speed(dump: Path) -> None:
    started = time.process_time()
    histories = [history for page in read_histories(dump) for history in page.histories]
    subjects = [Subject(h, version) for h in histories for version in h.representatives().values()]
    read = time.process_time()
    features = describe(subjects)
    described = time.process_time()
    KeyModel.shipped().predict(features, len(subjects))
    predicted = time.process_time()
    print(f"{len(subjects):,} schema groups, {len(features):,} candidates. CPU seconds:")
    print(f"reading {read - started:.2f}, describing {described - read:.2f}, ", end="")
    print(f"loading the model and predicting {predicted - described:.2f}")
    print(f"keys / reading: {(predicted - read) / (read - started):.2f}")


def corpus(data: Path) -> None:
    """Half the authors' pages are held out. The titles stand in for a whole wiki's."""
    examples = Examples.shipped()
    held_out = examples.is_from("authors") & (examples.folds(2) == 0)
    pages = examples.labels["page"].is_in(examples.labels.filter(held_out)["page"].implode())
    model = fit_model(examples.where(~pages.to_numpy()), Hyperparameters())
    ((labels, own),) = read_labels(data / "keys" / "ground_truth_tables_sti.json")
    ids = set(examples.labels.filter(held_out)["id"])
    labels = [label for label in labels if label.id in ids]
    others = list(read_file(data / "relations" / "wikipedia-tables.jsonl.gz"))
    with gzip.open(data / "relations" / "paragraphs.jsonl.gz") as lines:
        titles = {json.loads(line)["title"] for line in lines} | set(map(str, range(2100)))
    tables = [*others, *(label.subject.version.table for label in labels)]
    titles |= {cell for t in tables for row in t.rows for cell in row if cell.istitle()}
    for each in (None, own, corpus_of(map(History.of, others), sorted(titles))):
        tested = LabelSet(labels, each).examples(model.max_arity)
        chances = model.chances(tested.described)
        picks = {kind: tested.picks(chances.of(kind), kind) for kind in KINDS}
        f1 = [f"{k} {f1_of(picks[k].outcomes(model.thresholds.of(k))):.3f}" for k in KINDS]
        print(f"{len(labels)} tables, {each.size if each else 0:,} columns in the corpus:", *f1)


if __name__ == "__main__":
    {"speed": speed, "corpus": corpus}[sys.argv[1]](Path(sys.argv[2]))
