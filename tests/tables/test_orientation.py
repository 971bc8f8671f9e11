from dataclasses import replace

import pytest

from natkey_dagster.tables.orientation import key_row, orientation_of, turned_upright
from natkey_dagster.tables.table import Markup, Table


def table(header, *rows):
    return Table([row.split("|") for row in rows], [header.split("|")] if header else [])


FERRIES = table(
    "Class|Tern 2|Tern 3|Tern 5",
    "Length|41 m|48 m|52 m",
    "Launched|1998|2004|2011",
    "Builder|Ost Yard|Nord Yard|Ost Yard",
    "Speed|12 kn|14 kn|15 kn",
)


def test_a_transposed_table_turns_upright_around_its_key_row():
    assert (orientation_of(FERRIES), key_row(FERRIES)) == ("transposed", -1)
    upright = turned_upright(FERRIES)
    assert upright.column_names == ["Class", "Length", "Launched", "Builder", "Speed"]
    assert upright.rows[1] == ["Tern 3", "48 m", "2004", "Nord Yard", "14 kn"]
    assert orientation_of(upright) == "upright"


def test_markup_turns_with_its_cell():
    markup = [[None] * 4 for _ in FERRIES.rows]
    markup[2][3] = Markup(("Ost Yard",))
    assert turned_upright(replace(FERRIES, markup=markup)).markup[2][3] == Markup(("Ost Yard",))


def test_without_a_header_the_key_row_is_a_data_row():
    bare = Table(FERRIES.header + FERRIES.rows)
    assert (orientation_of(bare), key_row(bare)) == ("transposed", 0)


@pytest.mark.parametrize(
    "matrix",
    [
        table("Port|2019|2020|2021", "Ost|12|14|9", "Nord|3|4|6"),
        table("From|Ost|Nord|Wick", "Ost|0|14|9", "Nord|14|0|6", "Wick|9|6|0"),
        table("Home|OST|NRD|WCK", "Ost|—|1–0|2–2", "Nord|0–3|—|1–1", "Wick|4–1|0–0|—"),
    ],
)
def test_matrices(matrix):
    assert orientation_of(matrix) == "matrix"


@pytest.mark.parametrize(
    "upright",
    [
        table("Team|Won|Drawn|Lost", "Ost|12|4|9", "Nord|3|14|6", "Wick|9|6|10"),
        table("Name|Town", "Ida|Ost", "Max|Nord"),
        table("A|B|C"),
        replace(FERRIES, kind="infobox"),
    ],
)
def test_all_else_is_upright(upright):
    assert orientation_of(upright) == "upright"


def test_a_checklist_is_transposed_where_its_rows_are_described_and_its_columns_named():
    features = ["Night sailings", "Car deck", "Step-free access"]
    boats, marks = ["Petrel", "Skua", "Grey Heron"], [["Yes", "No", "Yes"]] * 3
    by_feature = Table([[n, *m] for n, m in zip(features, marks, strict=True)], [["", *boats]])
    by_boat = Table([[n, *m] for n, m in zip(boats, marks, strict=True)], [["", *features]])
    assert (orientation_of(by_feature), orientation_of(by_boat)) == ("transposed", "upright")


def test_two_columns_of_names_under_an_empty_corner_head_a_matrix():
    rows = [["Stop", "voiced", "b", "d", "g"], ["Stop", "voiceless", "p", "", "k"]]
    assert orientation_of(Table(rows, [["", "", "Lips", "Teeth", "Palate"]])) == "matrix"
