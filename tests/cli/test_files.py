import gzip
import io
import subprocess
import sys

import pytest

from natkey_dagster.cli.grid import grid_lines
from tests.wikis import Edit, cups, lakes, write_dump


def test_keys_prints_the_contracted_fields(natkey, tmp_path):
    (tmp_path / "Lakes.wiki").write_text("== Deep ==\n" + lakes(6))
    (record,) = natkey("keys", "Lakes.wiki", "--format", "jsonl").records
    assert (record["section"], record["caption"], record["line"]) == ("Deep", "", 2)
    assert (record["key"]["columns"], record["key"]["names"]) == ([0], ["Lake"])
    assert 0.5 < record["key"]["probability"] <= 1
    assert {"id", "page_title", "global_key", "local_key"} <= record.keys()
    assert [path.name for path in tmp_path.iterdir()] == ["Lakes.wiki"]


def test_a_dump_gives_the_tables_of_each_pages_last_revision(natkey, tmp_path):
    edits = [Edit(1, 1, lakes() + cups()), Edit(1, 2, "Prose.\n" + cups()), Edit(2, 3, "Prose.")]
    (record,) = natkey("tables", write_dump(tmp_path / "d.xml", edits), "--format", "jsonl").records
    assert (record["id"], record["revision_id"], record["line"]) == ("testwiki-1-1-1", 2, 2)
    assert record["header"] == [["Year", "Winner"]]


def test_what_tables_prints_keys_reads(natkey, tmp_path):
    (tmp_path / "page.wiki").write_text(lakes(6) + cups(6))
    (tmp_path / "tables.jsonl").write_text(natkey("tables", "page.wiki", "--format", "jsonl").out)
    records = natkey("keys", "tables.jsonl", "--format", "jsonl").records
    assert [record["key"]["names"] for record in records] == [["Lake"], ["Year"]]


def test_explain_shows_the_rows_that_break_uniqueness(natkey, tmp_path):
    (tmp_path / "page.wiki").write_text(lakes(9).replace("Tarn", "Mere"))
    assert "Repeated: Mere in data rows 1, 2" in natkey("keys", "page.wiki", "--explain").out


def test_cell_text_is_neither_markup_nor_a_terminal_command(natkey, tmp_path):
    (tmp_path / "t.jsonl").write_text('{"header": ["[red]A"], "rows": [["[/b] \\u001b[2J :cat:"]]}')
    out = natkey("tables", "t.jsonl").out
    assert "[red]A" in out
    assert "[/b] \N{REPLACEMENT CHARACTER}[2J :cat:" in out


@pytest.mark.parametrize("command", ["tables", "keys"])
def test_a_file_without_tables_says_so(natkey, tmp_path, command):
    (tmp_path / "page.wiki").write_text("Prose.")
    assert natkey(command, "page.wiki") == (0, "", "page.wiki: no tables found.\n")


def test_a_missing_file_is_one_line(natkey):
    assert natkey("keys", "gone.csv") == (1, "", "natkey: gone.csv: no such file.\n")


@pytest.mark.parametrize(
    "data",
    [
        b"Tree;Age\noak;30\n",
        gzip.compress(b"Tree\tAge\noak\t30\n", mtime=0),
        b'[{"Tree": "oak", "Age": 30}]',
        b"[[1999]], a list:\n{|\n! Tree !! Age\n|-\n| oak || 30\n|}",
        b"<html><table><tr><th>Tree<th>Age<tr><td>oak<td>30</table>",
        b"<table><tr><th>Tree<th>Age<tr><td><a href=x>oak</a><td>30</table>",
    ],
)
def test_a_dash_reads_standard_input(natkey, monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    (record,) = natkey("tables", "-", "--format", "jsonl").records
    assert record["header"] + record["rows"] == [["Tree", "Age"], ["oak", "30"]]
    assert record["id"] == "stdin#1"


def test_a_fault_in_standard_input_names_it(natkey, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'a,b\n"c,d\n')))
    assert natkey("tables", "-").err.startswith("natkey: stdin: line 2 opens")


def test_a_folder_is_read_with_those_below_it(natkey, tmp_path):
    (tmp_path / "data/old").mkdir(parents=True)
    write_dump(tmp_path / "data/wiki.xml", [Edit(1, 1, cups())])
    for name in ("a.csv", "old/a.csv", ".hidden.csv", "~$a.xlsx", "photo.jpg"):
        (tmp_path / "data" / name).write_text("Tree,Age\noak,30\n")
    result = natkey("tables", "data", "--format", "jsonl")
    assert [each["id"] for each in result.records] == ["a.csv#1", "old/a.csv#1", "testwiki-1-1-0"]
    assert "Left out data/photo.jpg:" in result.err


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "natkey_dagster", "--help"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "typer" in imported
    assert not imported & {"dagster", "duckdb", "mlflow", "numpy", "polars", "pyarrow", "sklearn"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_never_taken_for_another_encoding(natkey, tmp_path, encoding):
    (tmp_path / "t.csv").write_bytes("Sign,Name\n†,a\n§¤,b\n".encode(encoding))
    (record,) = natkey("tables", "t.csv", "--format", "jsonl").records
    assert (record["header"], record["rows"]) == ([["Sign", "Name"]], [["†", "a"], ["§¤", "b"]])


def test_a_wide_table_keeps_all_its_cells(natkey, tmp_path):
    names = [f"column{at}" for at in range(300)]
    (tmp_path / "wide.csv").write_text(f"{','.join(names)}\n{','.join(map(str, range(300)))}\n")
    _, header, _, row, _ = natkey("tables", "wide.csv").out.splitlines()
    assert (header.split(), row.split()) == (names, list(map(str, range(300))))


def test_cells_wrap_to_fit_a_terminal():
    rows = [["Id", "Note"], ["1", "the quick brown fox jumps"], ["2", "漢字"]]
    assert list(grid_lines(rows, True, 20, ())) == [
        "Id   Note",
        "──   ───────────────",
        "1    the quick brown",
        "     fox jumps",
        "2    漢字",
    ]
