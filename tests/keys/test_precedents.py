from dataclasses import replace

import pytest

from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.precedents import Likeness
from natkey_dagster.tables.table import Table

ROWS = [["Oak Farm", "pears", "17"], ["Mill Farm", "pears", "4"], ["Fen Farm", "figs", "4"]]
LOTS = Table(ROWS, [["Name", "Fruit", "Lot"]])


def following(*keys, table=LOTS):
    return KeyModel.shipped().following(replace(table, local_keys=each) for each in keys)


def test_a_label_carries_to_the_same_headers_in_any_order_and_case(key_of):
    turned = Table([row[::-1] for row in ROWS], [["LOT", "Fruit", "name"]])
    assert (key_of(LOTS), key_of(turned, following([[1, 2]]))) == ((0,), (0, 1))
    assert key_of(Table(ROWS, [["Name", "Fruit", "Weight"]]), following([[1, 2]])) == (0,)


def test_it_does_not_carry_to_a_table_where_its_columns_repeat(key_of):
    longer = replace(LOTS, rows=[[f"{name} Farm", "pears", "4"] for name in ("Oak", "Ash", "Elm")])
    assert key_of(longer, following([[1, 2]])) == (0,)


@pytest.mark.parametrize(
    ("labels", "key"),
    [([[[1, 2]], [[1, 2]], [[0, 1]]], (1, 2)), ([[[1, 2]], [[0, 1]]], (0, 1)), ([[]], None)],
)
def test_the_commonest_label_wins_and_then_the_latest(key_of, labels, key):
    assert key_of(LOTS, following(*labels)) == key


def test_a_table_without_a_header_sets_no_precedent(key_of):
    assert key_of(Table(ROWS), following([[1, 2]], table=Table(ROWS))) == (0,)


@pytest.mark.parametrize(("threshold", "key"), [(1, (0,)), (2, (1, 2))])
def test_the_calibrated_threshold_says_how_near_a_header_must_be(key_of, threshold, key):
    model = following([[1, 2]])
    model = replace(model, precedents=replace(model.precedents, likeness=Likeness(threshold)))
    assert key_of(Table(ROWS, [["Name", "Fruits", "Lot"]]), model) == key
