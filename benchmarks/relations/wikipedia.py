"""Micro-F1 over (subject, object, relation) on labelled Wikipedia tables, end to end.

    python -m benchmarks.relations.wikipedia 250wt [--home HOME] [--errors]
    python -m benchmarks.relations.wikipedia limaye200

Without a home it scores the shipped model. Each table counts against the accepted description that
fits best. A label for which DBpedia has no relation is a miss in the strict score. The other score
leaves out its pair of columns.
"""

import argparse
import gzip
import json
from collections import defaultdict
from tempfile import TemporaryDirectory

import natkey_dagster as natkey
from benchmarks.data import DATA
from natkey_dagster.relations.scoring import Score
from natkey_dagster.tables.jsonl import from_record

RELATIONS = DATA / "relations"
ACCEPTED = json.loads((RELATIONS / "relations-to-dbpedia.json").read_text())


def read_gold(name):
    """Each labelled table without its subject column, and its descriptions."""
    with gzip.open(RELATIONS / f"{name}.jsonl.gz") as lines:
        records = [record for record in map(json.loads, lines) if "relations" in record]
    return [(from_record(own | {"subject_column": None}), descriptions(own)) for own in records]


def descriptions(record):
    """For each labelled pair of columns, the names of the DBpedia relations that count as right."""
    found = []
    for own in [record, *record.get("alternatives", ())]:
        accepted = defaultdict(set)
        for subject, column, label in own["relations"]:
            accepted[subject, column].update(ACCEPTED.get(name_of(label), ()))
        for subject, column, label in own.get("also_accepted", ()):
            if (subject, column) in accepted:
                accepted[subject, column].update(ACCEPTED.get(name_of(label), ()))
        found.append(dict(accepted))
    return found


def name_of(iri):
    return iri.rpartition("/")[2]


def outcomes(relations, descriptions, strict=True):
    """Each relation with whether it is right, and the pairs that should have one."""

    def judged(accepted):
        ignored = set() if strict else {pair for pair, names in accepted.items() if not names}
        found = [own for own in relations if own[:2] not in ignored]
        verdicts = [(own, name_of(own.relation) in accepted.get(own[:2], ())) for own in found]
        return verdicts, {pair: accepted[pair] for pair in accepted.keys() - ignored}

    return max(map(judged, descriptions), key=lambda own: (score([own]).f1, -len(own[1])))


def score(judged):
    verdicts = [is_right for own, _ in judged for _, is_right in own]
    return Score(sum(verdicts), len(verdicts), sum(len(pairs) for _, pairs in judged))


def report(gold, found, errors=False):
    for name, strict in ("strict", True), ("where DBpedia has the relation", False):
        judged = [outcomes(own, truth, strict) for own, (_, truth) in zip(found, gold, strict=True)]
        total = score(judged)
        print(f"{name}: P {total.precision:.3f} R {total.recall:.3f} F1 {total.f1:.3f} {total}")
    for low, high in (0, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1.01):
        band = [each for own, _ in judged for each in own if low <= each[0].probability < high]
        said, right = sum(own.probability for own, _ in band), sum(own for _, own in band)
        print(f"from {low}: {len(band)} relations, {said:.0f} expected to be right, {right} right")
    for (table, _), (verdicts, pairs) in zip(gold if errors else (), judged, strict=False):
        right = {own[:2] for own, is_right in verdicts if is_right}
        wrong = [(*own[:2], name_of(own[2]), round(own[3], 2)) for own, ok in verdicts if not ok]
        if missed := {pair: min(pairs[pair]) for pair in pairs.keys() - right} or wrong:
            print(table.column_names, "wrong:", wrong, "missed:", missed is not wrong and missed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", choices=["250wt", "limaye200"])
    parser.add_argument("--home")
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    gold = read_gold(arguments.tables)
    with TemporaryDirectory() as empty:
        found = natkey.find_relations([table for table, _ in gold], home=arguments.home or empty)
    report(gold, found, arguments.errors)


if __name__ == "__main__":
    main()
