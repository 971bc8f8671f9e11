"""Workbooks, Parquet and JSON, and the limits on the size of any file."""

import datetime
import gzip
import io
import json

import polars as pl
import pytest
import xlsxwriter

from natkey_dagster.errors import LimitError

RECORDS = [{"tree": "oak", "site": {"town": "Ayr"}}, {"age": 2.0, "tree": "elm"}]
GRID = [["tree", "age"], ["oak", "30"], ["elm", ""]]


def workbook(fill):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        fill(book)
    return file.getvalue()


def parquet(frame):
    frame.write_parquet(file := io.BytesIO())
    return file.getvalue()


def test_each_sheet_of_a_workbook_is_a_table(read):
    def fill(book):
        trees, _, sites = map(book.add_worksheet, ["Trees", "Empty", "Sites"])
        trees.write_row("A1", ["Tree", "Planted", "Share", "Code", "Alive"])
        trees.write_row("A2", ["oak", datetime.date(1999, 3, 4), 1e-12, "007", True])
        trees.write_row("A3", ["NA", None, 0.1 + 0.2, 12, False])
        sites.merge_range("B2:E2", "Sites of 2020")
        sites.merge_range("B4:B5", "County")
        sites.merge_range("C4:C5", "Town")
        sites.merge_range("D4:E4", "Trees")
        sites.write_row("D5", ["Oak", "Elm"])
        sites.merge_range("B6:B7", "Kent")
        sites.write_row("C6", ["Deal", 1, 2])
        sites.write_row("C7", ["Wye", 3, 5])

    trees, sites = read("a.xlsx", workbook(fill))
    assert trees.rows == [
        ["oak", "1999-03-04", "1e-12", "007", "TRUE"],
        ["NA", "", "0.3", "12", "FALSE"],
    ]
    assert (sites.id, sites.section, sites.caption) == ("a.xlsx#2", "Sites", "Sites of 2020")
    assert sites.column_names == ["County", "Town", "Trees / Oak", "Trees / Elm"]
    assert sites.rows == [["Kent", "Deal", "1", "2"], ["Kent", "Wye", "3", "5"]]


def test_parquet_keeps_its_columns_and_opens_structs(read):
    frame = pl.DataFrame(RECORDS).with_columns(
        height=pl.lit(0.1, pl.Float32), uses=pl.lit(["ship", "cask"]), day=datetime.date(1999, 3, 4)
    )
    (table,) = read("a.parquet", parquet(frame))
    assert table.column_names == ["tree", "site.town", "age", "height", "uses", "day"]
    assert table.rows[1] == ["elm", "", "2", "0.1", "ship, cask", "1999-03-04"]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\r\n\r\n".join(map(json.dumps, RECORDS)),
        json.dumps({"count": 2, "result": {"rows": RECORDS}}, indent=1),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
def test_records_give_a_column_for_each_field(read, name, text):
    (table,) = read(name, text)
    assert table.header == [["tree", "site.town", "age"]]
    assert table.rows == [["oak", "Ayr", ""], ["elm", "", "2"]]


@pytest.mark.parametrize(
    "document",
    [
        GRID,
        {"header": GRID[0], "rows": GRID[1:]},
        [{"header": GRID[0], "rows": GRID[1:]}],
        {"columns": GRID[0], "index": [0, 1], "data": GRID[1:]},
        {"tree": ["oak", "elm"], "age": [30, None]},
        {"tree": {"0": "oak", "1": "elm"}, "age": {"0": 30}},
    ],
)
def test_json_may_hold_rows_or_columns(read, document):
    (table,) = read("a.json", json.dumps(document, indent=2))
    assert table.header + table.rows == GRID


@pytest.fixture(scope="module")
def bomb():
    """Over a gigabyte in a megabyte."""
    return gzip.compress(b'{"rows": [["a", "b"]]}\n' * 100_000) * 500


@pytest.mark.parametrize("suffix", ["csv", "html", "jsonl"])
def test_a_small_file_of_endless_content_is_refused(read, bomb, suffix):
    with pytest.raises(LimitError, match=f"a.{suffix}.gz: more than .* bytes"):
        read(f"a.{suffix}.gz", bomb)


def far_corner(book):
    sheet = book.add_worksheet()
    sheet.write("A1", "near")
    sheet.write("XFD1048576", "far")


def one_text_everywhere(book):
    book.add_worksheet().write_column("A1", ["long " * 6000] * 7000)


OVERSIZED = {
    "cell.csv": (lambda: "a,b\n1," + "x" * 30_000_000, "line 2: .* characters in a cell"),
    "cells.csv": (lambda: "," * 30_000_000, "cells"),
    "rows.csv": (lambda: "a\n" * 5_000_000, "rows"),
    "tags.html": (lambda: "<td>" * 3_000_000, "tags"),
    "rows.json": (lambda: "[" + "[]," * 5_000_000 + "[]]", "rows"),
    "sparse.json": (lambda: json.dumps([{at: 1} for at in range(5000)]), "cells"),
    "sparse.xlsx": (lambda: workbook(far_corner), "cells"),
    "texts.xlsx": (lambda: workbook(one_text_everywhere), "characters"),
    "rows.parquet": (lambda: parquet(pl.select(pl.repeat(1, 3_000_000))), "rows"),
    "texts.parquet": (lambda: parquet(pl.select(pl.repeat("x" * 30_000, 7000))), "characters"),
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_table_past_a_limit_is_refused(read, name):
    content, cause = OVERSIZED[name]
    with pytest.raises(LimitError, match=f"{name}: .*{cause}"):
        read(name, content())
