import statistics
import zlib

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from natkey_dagster.histories.history import History
from natkey_dagster.keys import features
from natkey_dagster.keys.evaluation.references import Corpus, with_references
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.measures import local
from natkey_dagster.keys.measures.rows import without_strays
from natkey_dagster.keys.measures.texts import DATA_TYPES
from natkey_dagster.tables.table import Markup, Table

CELLS = st.sampled_from(["", "a", "b", "Ab c", "1", "2", "1999", "é,", "漢", "😀"])
TABLES = st.integers(1, 5).flatmap(
    lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), max_size=6).map(Table)
)


def column(*cells, **fields):
    return Table([[cell] for cell in cells], **fields)


def picked(row, expected):
    return {name: row[name] for name in expected}


def test_characters_are_counted_by_class(measure):
    row = measure(column('"Éa, b"; (X)', "1.5% c/d", "n: 3–4 *", "—"))[0]
    expected = {
        "characters": 29,
        "words": 9,
        "capitals": 2,
        "small_letters": 5,
        "digits": 4,
        "spaces": 5,
        "commas": 1,
        "periods": 1,
        "semicolons": 1,
        "quotes": 2,
        "colons": 1,
        "brackets": 2,
        "dashes": 2,
        "slashes": 1,
        "units": 1,
        "symbols": 1,
        "blanks": 1,
        "longest": 12,
        "shortest": 1,
    }
    assert picked(row, expected) == expected
    assert row["length_deviation"] == pytest.approx(statistics.pstdev([12, 8, 8, 1]))


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ("42", {"integers"}),
        ("−1,204,000", {"integers"}),
        ("3.14", {"decimals"}),
        ("0,5", {"decimals"}),
        ("1987", {"integers", "years"}),
        ("2017/18", {"seasons"}),
        ("1999–2000", {"seasons"}),
        ("March 2, 2010", {"dates"}),
        ("2. März 2010", {"dates"}),
        ("2 de marzo de 2010", {"dates"}),
        ("2010-03-02", {"dates"}),
        ("Route 66", set()),
    ],
)
def test_data_types(measure, text, types):
    row = measure(column(text))[0]
    assert {name for name in DATA_TYPES if row[name]} == types


def test_the_look_of_values(measure):
    row = measure(column("Ada Byron", "Alan Kay", "NATO", "born:", "7 May 1990", "x.png"))[0]
    expected = {
        "proper_names": 2,
        "all_capitals": 1,
        "capital_first": 3,
        "digit_first": 1,
        "wordy": 5,
        "colon_last": 1,
        "with_year": 1,
        "with_day": 1,
        "file_names": 1,
        "same_shape_as_above": 1,
        "distinct_shapes": 5,
    }
    assert picked(row, expected) == expected


def test_order_and_repeats(measure):
    rows = [["1.", "c", "c"], ["2.", "b", "x"], ["3.", "b", "b"], ["9.", "d", "c"], ["4.", "", "-"]]
    found = measure(Table(rows))
    expected = {"ranking_steps": 2, "rising": 3, "falling": 1, "first_number": 1}
    assert picked(found[0], expected) == expected
    assert found[0]["greatest_number"] == 9
    expected = {
        "alphabet_rising": 1,
        "alphabet_falling": 2,
        "same_as_above": 1,
        "distinct_filled": 3,
        "same_as_left": 0,
        "in_other_columns": 2,
        "position": 1,
    }
    assert picked(found[1], expected) == expected


def test_markup_is_summed_without_the_totals_and_null_where_there_is_none(measure):
    markup = [
        [Markup(("A", "B"), images=1, bold=2, is_row_header=True)],
        [None],
        [Markup(("C",), templates=2, italic=3, other_style=1)],
        [Markup(("Total",), bold=5)],
    ]
    row = measure(column("ab", "c", "def", "Total", markup=markup, total_rows=[3]))[0]
    assert [row[name] for name in local.MARKUP] == [3, 2, 1, 2, 2, 3, 1, 1]
    assert (row["rows"], measure(column("ab"))[0]["links"]) == (3, None)


@pytest.mark.parametrize("stray", [list("xxx"), ["", "", ""], ["Notes", "", ""], list("abc")])
def test_a_stray_row_changes_no_feature(measure, stray):
    rows = [list("abc"), list("def"), list("ghi")]
    expected = [each | {"stray_copies": stray in rows} for each in measure(Table(rows))]
    assert measure(Table([*rows[:2], stray, rows[2]])) == expected


def test_many_equal_rows_are_no_strays(measure):
    assert measure(Table([list("ab"), list("cd")] * 3))[0]["rows"] == 6


def test_headers_and_context(measure):
    table = Table(
        [["a", "b", "c", "d"]],
        [["Lakes", "Lakes", "", "Lakes"], ["Lake name", "Area 2020", "", "Lake name"]],
        markup=[[None] * 4],
        page_title="Lakes of Orrin",
        text_before="Their area varies.",
    )
    found = measure(table)
    expected = {
        "has_header": 1,
        "header_length": 9,
        "header_copies": 2,
        "in_headings": 0.5,
        "header_hash": zlib.crc32(b"Lake name") % 2**24,
        "before_sections": 1,
    }
    assert picked(found[0], expected) == expected
    assert found[0]["title_on_top"] == pytest.approx(1 / 3)
    assert (found[1]["header_digits"], found[1]["in_paragraphs"]) == (4, 0.5)
    assert found[2]["has_header"] == 0


def test_references_leave_out_the_tables_own_history(measure):
    names = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak", "Pine", "Yew"]
    tables = [column(*names[:size], id=size) for size in (10, 8, 5, 4)]
    corpus = Corpus(list(map(History.of, tables)), ["Oak", "Yew", "Rowan"])
    targets = [PredictionTarget.of(tables[0])]
    row = with_references(describe(targets), targets, corpus).row(0, named=True)
    assert [row[f"references_{t}"] for t in range(50, 101, 10)] == [2, 1, 1, 1, 0, 0]
    assert (row["page_names"], row["corpus_size"]) == (2, 4)


def test_raw_templates_are_read_as_they_show(measure):
    row = measure(column("{{nowrap|Upper Vale}}", "{{sortname|Ann|Lee}}"))[0]
    assert (row["characters"], row["brackets"]) == (len("Upper ValeAnn Lee"), 0)


def test_a_long_table_is_sampled_except_for_uniqueness(measure, monkeypatch):
    monkeypatch.setattr(local, "PROFILED_ROWS", 10)
    row = measure(Table([[f"{n % 99:03}", str(n)] for n in range(100)]))[0]
    assert (row["rows"], row["distinct"], row["characters"]) == (100, 99, 300)


def test_only_data_tables_with_rows_are_measured(films):
    tables = [Table([], [["a"]]), Table([["a"]], kind="infobox"), Table([[]]), films]
    described = describe([PredictionTarget.of(table) for table in tables])
    assert set(described["target"]) == {3}
    assert describe([]).schema == described.schema


@settings(max_examples=40)
@given(st.lists(TABLES, min_size=1, max_size=4))
def test_a_batch_gives_what_each_table_gives_alone(tables):
    together = describe([PredictionTarget.of(table) for table in tables])
    for row in together.iter_rows(named=True):
        cells = [each[row["position"]] for each in without_strays(tables[row["target"]]).rows]
        assert row["distinct"] == len(set(cells))
        assert row["codes"] == [
            (cells.index(c) + 1) * (c in cells[:at]) for at, c in enumerate(cells)
        ]
    last = together.filter(pl.col("target") == len(tables) - 1).drop("target")
    assert last.equals(describe([PredictionTarget.of(tables[-1])]).drop("target"))


def test_cutting_the_work_into_pieces_changes_nothing(films, monkeypatch):
    targets = [
        PredictionTarget.of(films),
        PredictionTarget.of(column("a", "a")),
        PredictionTarget.of(films),
    ]
    whole = describe(targets)
    monkeypatch.setattr(features, "CELLS_AT_ONCE", 3)
    assert describe(targets).equals(whole)
