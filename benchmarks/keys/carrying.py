"""What five labels do to a wiki's other tables: python -m benchmarks.keys.carrying

One table of each of the five commonest headers of awards tables is labelled with all its columns
before the result, whatever the model said of it.
"""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import DATA
from benchmarks.keys.accuracy import columns_of, share
from natkey_dagster import find_keys, read_tables
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.store.home import Home
from natkey_dagster.tables.jsonl import to_record
from natkey_dagster.training.keys.labels import TrainingSet
from natkey_dagster.training.keys.training import train


def main() -> None:
    tables = read_tables(DATA / "dumps" / "current" / "enwiki-musicians.xml.bz2")
    headers = [tuple(table.column_names) for table in tables]
    awards = Counter(each for each in headers if "Result" in each and "Year" in each)
    keys = {header: tuple(range(header.index("Result"))) for header, _ in awards.most_common(5)}
    labelled = [
        replace(tables[headers.index(h)], local_keys=[list(key)]) for h, key in keys.items()
    ]
    with TemporaryDirectory() as folder:
        before = list(map(columns_of, find_keys(tables, home=folder)))
        path = Path(folder, "five.jsonl")
        path.write_text("".join(json.dumps(to_record(table)) + "\n" for table in labelled))
        train(TrainingSet.gathered(Home.at(folder), [path]), Hyperparameters())
        after = list(map(columns_of, find_keys(tables, home=folder)))
    triples = list(zip(headers, before, after, strict=True))
    alike = [(keys[header], old, new) for header, old, new in triples if header in keys]
    others = [(old, new) for header, old, new in triples if header not in keys and old]
    print(f"Labelled key before: {share([old == key for key, old, _ in alike])}")
    print(f"Labelled key after: {share([new == key for key, _, new in alike])}")
    print(f"Other keys lost: {share([not new for _, new in others])}")
    print(f"Other keys changed: {share([new != old for old, new in others])}")


if __name__ == "__main__":
    main()
