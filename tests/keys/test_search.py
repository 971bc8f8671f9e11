import random
from itertools import product

import numpy as np
import pytest

from natkey_dagster.keys.candidates import repeated_rows
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.measures.codes import Codes
from natkey_dagster.keys.measures.rows import without_strays
from natkey_dagster.keys.search import search
from natkey_dagster.tables.table import Table


def searched(tables, promise):
    found = search(Described(describe(list(map(PredictionTarget.of, tables)))), np.array(promise))
    return found, list(map(found.candidates.columns_of, range(len(found.candidates))))


def distinct(rows, columns):
    return len({tuple(row[column] for column in columns) for row in rows})


@pytest.mark.parametrize("seed", range(5))
def test_counts_agree_with_plain_python(seed):
    rng = random.Random(seed)
    shapes = [(rng.randint(1, 11), rng.randint(1, 30)) for _ in range(8)]
    tables = [Table([rng.choices("abc", k=width) for _ in range(rows)]) for width, rows in shapes]
    found, sets = searched(tables, [rng.uniform(-4, 1) for table in tables for _ in table.rows[0]])
    assert len(found.candidates.tables) == len(tables)
    for at, columns in enumerate(sets):
        rows = without_strays(tables[found.candidates.tables.run[at]]).rows
        assert found.distinct[at] == distinct(rows, columns)
        smaller = [distinct(rows, set(columns) - {column}) for column in columns]
        assert found.without_member[at, : len(columns)].tolist() == smaller


def test_a_minimal_set_of_five_scattered_columns_is_found_though_none_promises_much():
    rows = [[a, "x", b, c, "y", d, "z", e] for a, b, c, d, e in product("01", repeat=5)]
    assert (0, 2, 3, 5, 7) in searched([Table(rows)], [-6.0] * 8)[1]


def test_a_promising_set_is_a_candidate_though_each_of_its_columns_is_unique():
    assert (0, 1, 3) in searched([Table([list("abcd"), list("efgh")])], [1, 1, -5, 1.0])[1]


def test_repeated_rows_count_stray_copies_too():
    table = Table([list("ab"), list("ac"), list("de"), list("de")])
    features = describe([PredictionTarget.of(table)] * 3)
    assert repeated_rows(features, [(0,), None, (1,)]) == {0: 2, 2: 1}


def test_a_wide_table_costs_a_bounded_number_of_counts(monkeypatch):
    rng, counted, count = random.Random(0), [], Codes.count_distinct
    monkeypatch.setattr(
        Codes, "count_distinct", lambda c, sets: counted.extend(sets) or count(c, sets)
    )
    _, sets = searched([Table([rng.choices("ab", k=400) for _ in range(200)])], [0.0] * 400)
    assert len(counted) == 218 and len(sets) <= 20
