import datetime

import polars as pl

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.page import read_wikitext
from natkey_dagster.values.frames import typed_frame
from natkey_dagster.values.typed import type_table


def read(*rows):
    lines = "\n|-\n".join(rows)
    (table,) = read_wikitext(f'{{| class="wikitable"\n{lines}\n|}}', Dialect())
    return table


def frame(header, *rows):
    return typed_frame(Table([list(row) for row in rows], [header]), "en")


def test_each_column_has_the_type_of_its_cells():
    found = frame(
        ["Town", "Founded", "Census", "Population", "Share"],
        ["Ash", "1821", "3 May 2011", "1,200", "42.1%"],
        ["Elm", "1790", "9 June 2011", "—", "7%"],
    )
    assert found.dtypes == [pl.String, pl.Int64, pl.Date, pl.Int64, pl.Float64]
    assert found.row(1) == ("Elm", 1790, datetime.date(2011, 6, 9), None, 7.0)


def test_what_a_typed_column_cannot_hold_follows_at_the_end():
    found = frame(
        ["Length", "Opened", "Cost"],
        ["2 km", "1990", "$5"],
        ["500 m", "3 May 1991", "€7"],
        ["1 km", "May 1992", "a gift"],
    )
    assert found.to_dict(as_series=False) == {
        "Length": [2, 0.5, 1],
        "Opened": [datetime.date(*day) for day in [(1990, 1, 1), (1991, 5, 3), (1992, 5, 1)]],
        "Cost": [5, 7, None],
        "Length unit": ["km"] * 3,
        "Opened precision": ["year", "day", "month"],
        "Cost unit": ["$", "€", None],
        "Cost text": [None, None, "a gift"],
    }


def test_numbers_are_in_the_unit_and_scale_that_the_name_states():
    found = frame(["Viewers (millions)", "Length (km)"], ["0.25", "300 m"], ["2 billion", "400 m"])
    assert found.rows() == [(0.25, 0.3, "km"), (2000, 0.4, "km")]


def test_names_lose_titles_and_repeats_and_totals_are_left_out():
    table = read(
        "! colspan=3 | Harvests",
        "! rowspan=2 | Year !! colspan=2 | Tonnes",
        "! Rye !! Oats",
        "| 2001 || 3 || 4",
        "| 2002 || 5 || 6",
        "| Total || 8 || 10",
    )
    assert typed_frame(table).columns == ["Year", "Tonnes / Rye", "Tonnes / Oats"]
    assert typed_frame(table)["Year"].to_list() == [2001, 2002]


def test_names_are_distinct_and_plain_to_polars():
    votes = frame(["Whig", "Votes", "Tory", "Votes"], ["Fox", "5", "Pitt", "6"])
    assert votes.columns == ["Whig", "Whig / Votes", "Tory", "Tory / Votes"]
    odd = frame(["A", "A", "", "^x$", "*"], "abcde")
    assert odd.select(odd.columns).columns == ["A", "A (2)", "column 2", "(^x$)", "(*)"]


def test_lines_that_recur_become_columns():
    table = read(
        "! Year !! Details",
        "| 2001 || Live: Alone<br>Release date: 3 May 2001<br>Label: [[Reed]]",
        "| 2002 || Tide<br>Released: 4 May 2002<br>Label: Sedge<br>Note: withdrawn",
        "| 2003 || Salt<br>Release date: 5 May 2003<br>Label:",
    )
    found = typed_frame(table, "en")
    assert found.columns == ["Year", "Details", "Release date", "Label"]
    assert found["Details"].to_list() == ["Live: Alone", "Tide Note: withdrawn", "Salt"]
    assert found["Release date"].dt.day().to_list() == [3, 4, 5]
    assert found["Label"].to_list() == ["Reed", "Sedge", None]


def test_a_single_row_is_split_and_titles_with_a_colon_are_not():
    one = read("! Title !! Details", "| Tide || Released: 2002<br>Label: Sedge")
    assert typed_frame(one).row(0, named=True) == {
        "Title": "Tide",
        "Released": 2002,
        "Label": "Sedge",
    }
    assert frame(["Film"], ["Saga: Dawn"], ["Saga: Dusk"]).columns == ["Film"]


def test_an_abbreviation_keeps_the_header_above_it():
    table = read("! Title !! Sales", "| A || US: 1,000<br>UK: 20", "| B || US: 3,000<br>UK: 40")
    assert typed_frame(table, "en").row(1, named=True) == {
        "Title": "B",
        "Sales / US": 3000,
        "Sales / UK": 40,
    }


TRANSPOSED = read(
    "! Model !! Wren !! Lark !! Kite",
    "| Maker || Avon Works || Tees Works || Wye Works",
    "| Launched || 1990 || 1994 || 1999",
    "| Mass (kg) || 1,200 || 1,350 || 1,900",
    "| Price || $5.50 || $6.25 || $9.75",
)


def test_a_transposed_table_is_turned_upright():
    found = typed_frame(TRANSPOSED, "en")
    assert found.columns == ["Model", "Maker", "Launched", "Mass (kg)", "Price"]
    assert found.row(1) == ("Lark", "Tees Works", 1994, 1350, 6.25)


def test_transposed_tables_and_infoboxes_are_judged_by_row():
    assert [row[1].unit for row in type_table(TRANSPOSED, "en")] == [None, None, "kg", "$"]
    box = Table(
        [["Founded", "1850"], ["Height (m)", "1850"], ["Postal code", "1850"]], kind="infobox"
    )
    assert [(value.date_precision, value.unit, value.number) for _, value in type_table(box)] == [
        ("year", None, 1850),
        (None, "m", 1850),
        (None, None, None),
    ]


def test_a_row_of_years_names_the_columns_below():
    years, people = ["1801", "1900", "1960", "2011"], ["950", "2010", "12 400", "13 100"]
    table = Table([[*years, ""], [*people, ""]], [["Population"] * 5])
    precisions = [{value.date_precision for value in row} for row in type_table(table, "pt")]
    assert precisions == [{"year", None}, {None}]
    assert typed_frame(table, "pt").to_dicts() == [
        {"1801": 950, "1900": 2010, "1960": 12400, "2011": 13100}
    ]


def test_a_table_without_rows_or_columns_gives_an_empty_frame():
    assert frame(["A", "B"]).shape == (0, 2)
    assert typed_frame(Table([])).shape == (0, 0)
