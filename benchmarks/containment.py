"""The containment index: recall against exact counting, and time and memory at scale.

python benchmarks/containment.py recall ../shared/data
python benchmarks/containment.py scale ../shared/data --columns 1000000
"""

import argparse
import gzip
import json
import resource
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_array

from natkey_dagster.corpus.ensemble import SMALL_QUERY
from natkey_dagster.corpus.index import THRESHOLDS, ContainmentIndex, index_columns
from natkey_dagster.corpus.joins import find_joins
from natkey_dagster.corpus.references import corpus_of
from natkey_dagster.corpus.value_sets import value_set
from natkey_dagster.histories.history import History
from natkey_dagster.tables.table import Table

TABLES_PER_FILE = 10_000
Column = tuple[str, tuple[str, ...]]


def real_tables(data: Path, copy: int = 0) -> Iterator[History]:
    """A copy has words of its own, but keeps the numbers and short codes that crowd buckets."""
    with gzip.open(data / "relations/wikipedia-tables.jsonl.gz") as lines:
        for number, line in enumerate(lines):
            rows = json.loads(line)["rows"]
            if copy:
                rows = [[f"{c} {copy}" if c[3:4].isalpha() else c for c in row] for row in rows]
            width = min(map(len, rows), default=0)
            yield History.of(Table([row[:width] for row in rows], id=f"{copy}/{number}"))


def columns_of(histories: list[History]) -> list[Column]:
    return [
        (history.id, cells)
        for history in histories
        for cells in zip(*history.versions[-1].table.rows, strict=True)
        if any(map(str.strip, cells))
    ]


def exact_counts(columns: list[Column], asked: np.ndarray) -> np.ndarray:
    """Intersect each asked column with every other one, as a product of sparse matrices."""
    sets = [value_set(cells) for _, cells in columns]
    ids: dict[str, int] = {}
    values = [ids.setdefault(value, len(ids)) for each in sets for value in each]
    matrix = csr_array((np.ones(len(values), int), values, np.cumsum([0, *map(len, sets)])))
    holders = matrix.T.tocsr()
    _, tables = np.unique([name for name, _ in columns], return_inverse=True)
    counts = []
    for index in asked:
        shared = matrix[[index]] @ holders
        others = shared.data[tables[shared.indices] != tables[index]]
        counts.append([(100 * others >= t * len(sets[index])).sum() for t in THRESHOLDS])
    return np.array(counts)


def recall(data: Path, queries: int) -> None:
    histories = list(real_tables(data))
    columns = columns_of(histories)
    asked = np.random.default_rng(0).choice(len(columns), queries, replace=False)
    found = corpus_of(histories).reference_counts([columns[index] for index in asked])
    exact = exact_counts(columns, asked)
    is_small = np.array([len(value_set(columns[index][1])) <= SMALL_QUERY for index in asked])
    print(f"{queries:,} random queries against {len(columns):,} real columns")
    print(f"{'threshold':34}" + "".join(f"{t:>7}%" for t in THRESHOLDS))
    for name, chosen in (("all", slice(None)), ("small", is_small), ("large", ~is_small)):
        got, due = found[chosen], exact[chosen]
        shares = np.ma.masked_where(due == 0, got) / due.clip(1)
        figures = {
            "recall, by reference": np.minimum(got, due).sum(axis=0) / due.sum(axis=0),
            "recall, by query": shares.clip(max=1).mean(axis=0),
            "excess, by query": (shares - 1).clip(min=0).mean(axis=0),
            "count is exact": (got == due).mean(axis=0),
        }
        for figure, row in figures.items():
            print(f"{name:5} {len(got):6,} {figure:21}" + "".join(f"{x:8.3f}" for x in row))


@contextmanager
def measured(step: str) -> Iterator[None]:
    start = time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{step:42}{time.process_time() - start:7.1f} CPU s, peak {peak:.2f} GiB", flush=True)


def store_index(data: Path, wanted: int, folder: Path) -> list[Column]:
    """Write a file for each batch of tables, as partitions do, and return their columns."""
    tables = (history for copy in count() for history in real_tables(data, copy))
    columns: list[Column] = []
    while len(columns) < wanted:
        histories = list(islice(tables, min(TABLES_PER_FILE, wanted // 50)))
        pq.write_table(index_columns(histories), folder / f"{len(columns)}.parquet")
        columns += columns_of(histories)
    return columns


def scale(data: Path, wanted: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with measured("read the tables, build and store the index"):
            columns = store_index(data, wanted, Path(folder))
        files = sorted(Path(folder).iterdir())
        stored = sum(file.stat().st_size for file in files)
        print(f"{len(columns):,} columns in {len(files)} files, {stored / 1e6:.0f} MB", flush=True)

        def shards() -> Iterator[pa.Table]:
            return map(pq.read_table, files)

        with measured("count references for 1% of the columns"):
            ContainmentIndex(shards).reference_counts(columns[: len(columns) // 100])
        with measured("count references for all columns"):
            ContainmentIndex(shards).reference_counts(columns)
        ids = list({name for name, _ in columns})
        with measured("find joins, with every first column a key"):
            joins = find_joins(shards, pa.table({"table_id": ids, "column": [0] * len(ids)}))
        print(f"{len(joins):,} joins")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["recall", "scale"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--columns", type=int, default=1_000_000, help="for scale")
    parser.add_argument("--queries", type=int, default=5000, help="for recall")
    arguments = parser.parse_args()
    if arguments.measure == "recall":
        recall(arguments.data, arguments.queries)
    else:
        scale(arguments.data, arguments.columns)
