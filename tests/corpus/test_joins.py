import pyarrow as pa
import pytest

from natkey_dagster.corpus.index import index_columns
from natkey_dagster.corpus.joins import MAX_JOINS, find_joins
from natkey_dagster.histories.history import History
from natkey_dagster.store.catalogue.corpus import TABLE_JOINS
from natkey_dagster.tables.table import Table

RIVERS = ["Elbe", "Oder", "Rhine", "Main", "Isar", "Lech"]


def joins(tables, keys):
    shards = [
        index_columns([History.of(Table(list(map(list, zip(*columns, strict=True))), id=name))])
        for name, columns in tables.items()
    ]
    names = {"table_id": [name for name, _ in keys], "column": [column for _, column in keys]}
    found = find_joins(lambda: shards, pa.table(names))
    assert found.schema == TABLE_JOINS.schema
    return [tuple(row.values()) for row in found.to_pylist()]


def test_a_column_refers_to_the_key_that_holds_it():
    tables = {
        "rivers": [list("123456"), RIVERS],
        "bridges": [["Elbe", "Elbe", "Oder", "Main", "Isar", "Nile"]],
        "not a key": [[*RIVERS[:4], "Po", "Don"]],
    }
    assert joins(tables, [("rivers", 1)]) == [("bridges", 0, "rivers", 1, 0.8, 4)]


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2", "3", "4", "Total"],
        ["1990", "1991", "1992", "1993"],
        ["1990–91", "1991–92", "1992–93", "1993–94"],
        ["1st", "2nd", "3rd", "4th"],
        ["A", "B", "C", "D"],
        ["yes", "no", "maybe"],
    ],
)
def test_trivial_matches_are_left_out(cells):
    assert joins({"a": [cells], "b": [cells]}, [("a", 0)]) == []


@pytest.mark.parametrize(
    "cells", [["東京", "大阪", "津", "堺"], ["10115", "20095", "80331", "50667"]]
)
def test_other_scripts_and_codes_join(cells):
    assert joins({"a": [cells], "b": [cells]}, [("a", 0)]) == [("b", 0, "a", 0, 1.0, 4)]


def test_no_keys_or_no_tables_give_no_joins():
    assert joins({"a": [RIVERS]}, []) == joins({}, [("a", 0)]) == []


@pytest.mark.parametrize("shard_values", [16, 1 << 23])
def test_the_closest_keys_are_kept_whatever_the_sharding(shard_values, monkeypatch):
    monkeypatch.setattr("natkey_dagster.corpus.index.SHARD_VALUES", shard_values)
    keys = {f"k{n}": [RIVERS + [f"brook {i}" for i in range(n)]] for n in range(9, 0, -1)}
    found = joins({"asker": [RIVERS], **keys}, [(name, 0) for name in keys])
    closest = [f"k{n}" for n in range(1, MAX_JOINS + 1)]
    assert [key for table, _, key, *_ in found if table == "asker"] == closest
