import pytest

BODY = "\n|-\n| oak || 30\n|-\n| elm || 25\n|-\n| ash || 20"
ROWS = [["oak", "30"], ["elm", "25"], ["ash", "20"]]
HEADER = "! Tree !! Height"


@pytest.mark.parametrize(
    ("top", "header"),
    [
        ("", []),
        ("| '''Tree''' || <b>Height</b>", [["Tree", "Height"]]),
        ('|- style="font-weight:bold"\n| Tree || 1990', [["Tree", "1990"]]),
        ("| Tree || Height", [["Tree", "Height"]]),
        ("|\n! Height", [["", "Height"]]),
        (f"! colspan=2 | Wood\n|-\n{HEADER}", [["Wood", "Wood"], ["Tree", "Height"]]),
        ("! rowspan=2 | Tree !! Height\n|-\n| '''m'''", [["Tree", "Height"], ["Tree", "m"]]),
        (f"{HEADER}\n|-\n! !!", [["Tree", "Height"]]),
    ],
)
def test_headers(table, top, header):
    found = table(top + BODY)
    assert (found.header, found.rows) == (header, ROWS)


@pytest.mark.parametrize(
    "row", [HEADER, "! TREE !! Size", "| colspan=2 | Small", "! Small", "| ||"]
)
def test_dividers_and_repeated_headers_go(table, row):
    assert table(f"{HEADER}{BODY}\n|-\n{row}{BODY}").rows == ROWS * 2


@pytest.mark.parametrize("row", ["! Tree !! 12", "| Tree || tall", "! Bush !! Size"])
def test_a_row_that_only_resembles_the_header_stays(table, row):
    assert len(table(f"{HEADER}{BODY}\n|-\n{row}{BODY}").rows) == 7


def test_row_headers_are_data_and_are_marked(table):
    found = table("! oak\n| 30\n|-\n! elm\n| 25")
    assert (found.header, found.rows) == ([], ROWS[:2])
    assert [bool(cell and cell.is_row_header) for cell in found.markup[0]] == [True, False]


def test_a_table_of_header_cells_has_one_header_row(table):
    assert table(HEADER + BODY.replace("\n| ", "\n! ")).rows == ROWS


@pytest.mark.parametrize(
    ("row", "is_total"),
    [
        ("| Total || 75", True),
        ("| Итого: || 75", True),
        ("! Career total !! 75", True),
        ("| || '''75'''", True),
        ("| colspan=2 | Source: a survey", True),
        ("| ''Total Recall'' || 1990", False),
        ("| ''Total Recall'' || 74", False),
        ("| Forest total || 75", True),
        ("| Total forest || 75.2", True),
        ("| All trees || 75", True),
        ("| possum || 75", False),
        ("! fir !! 15", False),
    ],
)
def test_totals_and_footers_stay_and_are_marked(table, row, is_total):
    found = table(f"{HEADER}{BODY}\n|-\n{row}")
    assert (len(found.rows), found.total_rows) == (4, [3] * is_total)


@pytest.mark.parametrize(
    ("attributes", "body", "kind"),
    [
        ("", BODY, "data"),
        ("class=infobox", HEADER + BODY, "data"),
        ("align=right", "! colspan=2 | Heights" + BODY, "data"),
        ("class=infobox", BODY, "infobox"),
        ("align=right", "! colspan=2 | Oak\n|-\n| Leaf || lobed\n|-\n| Nut || acorn", "infobox"),
        ("class=navbox", BODY, "navigation"),
        ("", "! Trees\n|-\n| [[a]] [[b]] [[c]] [[d]] [[e]] [[f]]", "navigation"),
        ("role=presentation", HEADER + BODY, "layout"),
        ("", "|\n* oak\n* elm\n|\n* ash", "layout"),
        ("", f"! Old !! New\n|-\n|\n{{|{BODY}\n|}}\n|\n{{|{BODY}\n|}}", "layout"),
    ],
)
def test_kinds(table, attributes, body, kind):
    assert table(body, attributes).kind == kind
