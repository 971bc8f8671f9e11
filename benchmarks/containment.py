"""Joins: recall against exact counting, time and memory at scale, and a sample to label.

python benchmarks/containment.py recall
python benchmarks/containment.py scale --columns 20000000
python benchmarks/containment.py sample DUMP...
"""

import argparse
import gzip
import json
import random
import resource
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from benchmarks.data import DATA
from natkey_dagster import connect, run
from natkey_dagster.corpus.index import MIN_PERCENT, KeyedTable, index_tables
from natkey_dagster.corpus.joins import affected_pages, find_joins
from natkey_dagster.corpus.search import search
from natkey_dagster.corpus.value_sets import ValueSets
from natkey_dagster.pipeline.engine.context import MAX_SLICE
from natkey_dagster.pipeline.stages.table_joins import COLUMN_WEIGHT
from natkey_dagster.store import recent
from natkey_dagster.store.catalogue.corpus import CONTAINMENT_INDEX, INDEXED_KEYS
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.writing import Writer
from natkey_dagster.tables.table import Table

CROWDED = 20
"""A value in this many columns is the same in every copy of the tables. The others differ."""
JOINS = """
    SELECT page_title, section, column_name, key_page_title, key_section, key_name, shared_values
    FROM table_joins
    QUALIFY row_number() OVER (PARTITION BY wiki, page_id ORDER BY hash(table_id, key_table_id)) < 3
    ORDER BY table_id, "column", key_table_id
"""


def real_tables() -> Iterator[KeyedTable]:
    """Each on a page of its own, with its first column of distinct words as a global key."""
    with gzip.open(DATA / "relations/wikipedia-tables.jsonl.gz") as lines:
        for number, line in enumerate(lines):
            rows = json.loads(line)["rows"]
            columns = list(zip(*rows, strict=False))
            unique = (
                at
                for at, cells in enumerate(columns)
                if len(set(cells)) == len(cells) and cells[0][:2].isalpha()
            )
            table = Table([row[: len(columns)] for row in rows])
            yield KeyedTable(number, str(number), table, next(unique, None), is_global=True)


def recall() -> None:
    columns, keys = index_tables(real_tables(), "en")
    asked, held = (ValueSets.from_lists(each["values"]) for each in (columns, keys))
    distinct, ids = np.unique(np.append(asked.values, held.values), return_inverse=True)
    first, second = (
        csr_array((np.ones(len(own)), own, sets.offsets), (len(sets.sizes), len(distinct)))
        for sets, own in zip((asked, held), np.split(ids, [len(asked.values)]), strict=True)
    )
    shared = (first @ second.T).tocoo()
    holds = 100 * shared.data >= MIN_PERCENT * asked.sizes[shared.row]
    query, key = shared.row[holds].astype(np.uint32), shared.col[holds]
    exact = pl.DataFrame({"query": query, "rank": keys["rank"][key]})
    exact = exact.filter(columns["table_id"][query] != keys["table_id"][key])

    def scan(columns: object = None, where: pl.Expr | None = None) -> list[pl.DataFrame]:
        return [keys if where is None else keys.filter(where)]

    found = exact.join(search(columns, scan).pairs, ["query", "rank"], "semi")
    print(f"{len(columns):,} columns that can join, {len(keys):,} keys")
    print(f"pairs: {len(found):,} of {len(exact):,}")
    print(f"columns with a key: {found['query'].n_unique():,} of {exact['query'].n_unique():,}")


@contextmanager
def measured(step: str) -> Iterator[None]:
    recent.release()
    start = time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{step:52}{time.process_time() - start:8.2f} CPU s, peak {peak:.2f} GiB", flush=True)


def copy_of(rows: pl.DataFrame, copy: int, pages: int, crowded: pl.Series) -> pl.DataFrame:
    """The same rows of the index on other pages, with other values but for the crowded ones."""
    value, size = pl.element(), pl.col("values").list.len()
    own = (
        pl.when(value.is_in(crowded.implode()))
        .then(value)
        .otherwise(value ^ (copy * 2654435761 % 2**32))
    )
    rows = rows.with_columns(
        pl.col("page_id") + copy * pages,
        pl.col("table_id") + f"/{copy}",
        pl.col("values").list.eval(own.cast(pl.UInt32)).list.sort(),
    )
    if "rank" in rows.columns:
        return rows.with_columns(pl.col("rank") ^ pl.lit(hash((copy,)) % 2**52, pl.UInt64))
    return rows.with_columns(probes=pl.col("values").list.head(size // 5 + 1))


def scale(wanted: int, folder: Path) -> None:
    tables = list(real_tables())
    pages, copies = len(tables), -(-wanted // sum(each.table.width for each in tables))
    with measured(f"index {pages:,} tables"):
        columns, keys = index_tables(tables, "en")
    del tables
    crowded = (
        columns["values"].explode().value_counts().filter(pl.col("count") >= CROWDED)["values"]
    )
    writer, parts = Writer(Lake(str(folder)), "wiki", 0), []
    for copy in range(copies):
        parts += writer.add(CONTAINMENT_INDEX, copy_of(columns, copy, pages, crowded))
        parts += writer.add(INDEXED_KEYS, copy_of(keys, copy, pages, crowded))
    files = FileSet(writer.lake, tuple(parts))
    scans = [partial(files.frames, each) for each in (CONTAINMENT_INDEX, INDEXED_KEYS)]
    count, stored = files.count(CONTAINMENT_INDEX), folder.rglob("*.parquet")
    print(f"{copies * pages:,} tables, {count:,} columns that can join, ", end="")
    print(f"{sum(file.stat().st_size for file in stored) / 1e6:.0f} MB")

    task = files.read(
        CONTAINMENT_INDEX, page_ids=range(int(MAX_SLICE / COLUMN_WEIGHT) * pages // len(columns))
    )
    with measured(f"one task of {len(task):,} columns, out of {count / len(task):.0f}"):
        find_joins(task, scans[1])
    with measured("of that, reading the keys: a task of one column"):
        find_joins(task[:1], scans[1])
    edited = keys.sample(5, seed=0)
    with measured(f"{len(edited)} edited keys, one load each"):
        for key in edited.iter_slices(1):
            affected = affected_pages(key, *scans)["page_id"]
            find_joins(files.read(CONTAINMENT_INDEX, page_ids=affected), scans[1])


def print_sample(dumps: list[Path], home: Path, size: int) -> None:
    """At most two of a page, so that no page of many tables fills it."""
    for dump in dumps:
        run(dump, home=home, workers=1)
    with connect(home) as database:
        joins = database.execute(JOINS).fetchall()
    print(f"{size} of {len(joins):,} joins")
    for join in sorted(random.Random(0).sample(joins, size)):
        print(*join, sep=" | ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["recall", "scale", "sample"])
    parser.add_argument("dumps", type=Path, nargs="*", help="for sample")
    parser.add_argument("--size", type=int, default=60, help="for sample")
    parser.add_argument("--columns", type=int, default=1_000_000, help="for scale")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.measure == "recall":
            recall()
        elif arguments.measure == "scale":
            scale(arguments.columns, Path(folder))
        else:
            print_sample(arguments.dumps, Path(folder), arguments.size)


if __name__ == "__main__":
    main()
