"""Section 3.4's audit: how often contexts and headers are found, and right, in 100 tables.

    python -m benchmarks.relations.audit HOME [--show]

What is found is counted in any home. What is right is model-labelled: a language model read the
sample that the training command in docs/relations.md gives, so the labels hold for that one only.
A context is right if it states or implies the relation, and a header if it describes the column.
"""

import argparse
import random
from dataclasses import asdict

import xxhash

from natkey_dagster.store.home import Home
from natkey_dagster.training.relations.datasets import stored_synthetic_tables

LABELLED_SAMPLE = "ecf9686b828c579a"
# Places in the sample. A table is listed once for each of its right contexts.
RIGHT = {
    "contexts": "6 33 40 40 47 57 57 58 59 60 61 71 71 71 75 77 79 80 92 95 98",
    "subject headers": """1 3 4 5 6 7 8 10 11 12 13 14 15 16 17 18 20 21 24 26 27 29 31 32 33 34
        35 38 42 45 47 50 51 52 53 54 55 56 59 61 62 63 65 66 68 69 71 75 76 78 79 80 83 85 86
        88 89 91 95 98 99""",
    "object headers": """3 6 9 13 18 21 24 25 26 27 29 31 32 33 35 42 43 45 48 49 50 53 54 55 57
        61 66 70 71 79 80 82 85 92 94 95 98""",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home")
    parser.add_argument("--show", action="store_true", help="print the sample")
    arguments = parser.parse_args()
    tables = [own for own in stored_synthetic_tables(Home.at(arguments.home)) if own.relation]
    sample = random.Random(0).sample(tables, min(100, len(tables)))
    for place, table in enumerate(sample if arguments.show else ()):
        print(place, asdict(table))
    is_labelled = xxhash.xxh3_64_hexdigest(repr(sample).encode()) == LABELLED_SAMPLE
    texts = {
        "contexts": [context for table in sample for context in table.contexts],
        "subject headers": [table.left_header for table in sample],
        "object headers": [table.right_header for table in sample],
    }
    for name, own in texts.items():
        right = len(RIGHT[name].split()) if is_labelled else "no labels for how many are"
        print(f"{name}: {sum(map(bool, own))} of {len(own)} found, {right} right")


if __name__ == "__main__":
    main()
