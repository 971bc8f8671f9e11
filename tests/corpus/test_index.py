import random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from natkey_dagster.corpus import search
from natkey_dagster.corpus.index import ContainmentIndex, index_columns
from natkey_dagster.corpus.references import THRESHOLDS, corpus_of
from natkey_dagster.histories.history import History, Version
from natkey_dagster.store.catalogue.corpus import CONTAINMENT_INDEX
from natkey_dagster.tables.table import Table


def history(name, cells, **fields):
    return History.of(Table([[cell] for cell in cells], id=name, **fields))


def random_columns(count, largest, vocabulary, seed=0):
    rng = random.Random(seed)
    columns = []
    for index in range(count):
        size, start = rng.randint(1, largest), rng.randrange(vocabulary)
        cells = [f"v{value}" for value in rng.sample(range(start, start + size + 3), size)]
        columns.append((f"t{index}", cells))
    return columns


def exact_counts(columns):
    sets = [(name, set(cells)) for name, cells in columns]
    shares = [[100 * len(a & b) / len(a) for j, b in sets if j != i] for i, a in sets]
    return np.array([[sum(s >= t for s in row) for t in THRESHOLDS] for row in shares])


def counts_of(columns):
    return corpus_of(history(*column) for column in columns).reference_counts(columns)


def test_counts_by_threshold():
    corpus = corpus_of(
        [history("all", "abcdefghijk"), history("seven", "abcdefgxyz"), history("four", "abcd")]
    )
    assert corpus.size == 3
    assert corpus.reference_counts([("q", list("abcdefghij"))]).tolist() == [[2, 2, 2, 1, 1, 1]]


def test_a_history_never_refers_to_itself():
    twice = History.of(Table([["a", "a"], ["b", "b"]], id="twice"))
    corpus = corpus_of([twice, history("once", "ab")])
    asked = [(name, ["a", "b"]) for name in ("twice", "once", "stranger", "twice")]
    assert corpus.reference_counts(asked)[:, -1].tolist() == [1, 2, 3, 1]


def test_case_repeats_and_empty_cells_are_ignored():
    corpus = corpus_of([history("t", ["Oslo", "Bern"])])
    counts = corpus.reference_counts([("q", ["OSLO ", "oslo", "", "bern"]), ("q", [""]), ("q", [])])
    assert counts[:, -1].tolist() == [1, 0, 0]


def test_only_the_entity_rows_of_the_newest_data_table_are_indexed():
    changed = history("t", ["old"])
    changed.versions.append(Version(Table([["new"], ["sum"]], total_rows=[1]), (0,)))
    corpus = corpus_of([changed, history("box", ["box"], kind="infobox")])
    counts = corpus.reference_counts([("q", [cell]) for cell in ("old", "new", "sum", "box")])
    assert counts[:, 0].tolist() == [0, 1, 0, 0]


def test_an_empty_corpus_and_no_queries():
    assert corpus_of([]).reference_counts([("q", ["a"])]).tolist() == [[0] * 6]
    assert corpus_of([]).page_name_counts([["a"], []]).tolist() == [0, 0]
    assert corpus_of([history("t", "a")]).reference_counts([]).shape == (0, 6)
    assert corpus_of([]).page_name_counts([]).shape == (0,)


def test_small_columns_are_counted_exactly():
    columns = random_columns(300, 16, 200)
    assert np.array_equal(counts_of(columns), exact_counts(columns))


def test_large_columns_are_never_overcounted_and_rarely_missed():
    columns = random_columns(200, 300, 3000)
    found, exact = counts_of(columns), exact_counts(columns)
    assert (found <= exact).all()
    assert (found.sum(axis=0) >= 0.97 * exact.sum(axis=0)).all()


def test_counters_are_estimated_from_a_bounded_sample():
    columns = [(f"t{i}", [str(n) for n in range(3 + i % 5)]) for i in range(5000)]
    index = corpus_of(history(*column) for column in columns)
    assert index.reference_counts(columns[:1])[0, -1] == pytest.approx(4999, rel=0.3)
    queries = search.ValueSets.of([frozenset("012")])
    found = [m for _, blocks in search.search(index.shards, queries, 50) for m in blocks]
    assert 0 < sum(len(matches.row) for matches in found) < 2 * search.BUCKET_LIMIT


@pytest.mark.parametrize("seed", range(3))
def test_counts_do_not_depend_on_sharding_order_or_other_queries(seed, monkeypatch):
    columns = random_columns(1500, 40, 60, seed)
    whole = counts_of(columns)
    assert whole.max() > search.BUCKET_LIMIT

    monkeypatch.setattr("natkey_dagster.corpus.index.SHARD_VALUES", 4000)
    monkeypatch.setattr(search, "_BLOCK", 5000)
    shuffled = random.Random(seed).sample(columns, len(columns))
    shards = [index_columns(history(*column) for column in shuffled[i::7]) for i in range(7)]
    index = ContainmentIndex(lambda: [index_columns([]), *shards])
    assert len(list(index.shards())) > 5
    assert np.array_equal(index.reference_counts(columns[::3]), whole[::3])


def test_rows_fit_the_catalogue_and_survive_parquet(tmp_path):
    columns = random_columns(50, 40, 60)
    rows = index_columns(history(*column) for column in columns)
    assert rows.schema == index_columns([]).schema == CONTAINMENT_INDEX.schema
    pq.write_table(rows, tmp_path / "shard.parquet", row_group_size=7)
    stored = ContainmentIndex(lambda: [pq.read_table(tmp_path / "shard.parquet")])
    assert np.array_equal(stored.reference_counts(columns), counts_of(columns))


def test_page_names_are_counted_per_cell_across_shards():
    index = ContainmentIndex(
        tuple, lambda: [pa.array(["Oslo", "Łódź"]), pa.array(["Oslo", "Rome"])]
    )
    columns = [["oslo", "Oslo", "Atlantis", ""], ["ŁÓDŹ", "Rome"], []]
    assert index.page_name_counts(columns).tolist() == [2, 2, 0]
