import gzip
import json
import random

import pandas as pd
import polars as pl
import pytest

from natkey_dagster.errors import InputError
from natkey_dagster.tables.frames import from_frame
from natkey_dagster.tables.jsonl import from_record, to_record
from natkey_dagster.tables.table import Markup

CSV = "Town,Région,People\nAyr,Écosse,46000\nMünster,Westfalen,317713\nÉvry,Essonne,\n"
GRID = [line.split(",") for line in CSV.splitlines()]


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        CSV.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CSV.replace(",", "\t").encode("utf-16"),
        CSV.replace(",", ", ").replace("\n", "\r").encode("utf-8-sig"),
        "sep=|\n" + CSV.replace(",", "|"),
        "Towns of 2020,,\n\n" + CSV.replace("\n", "\n,,\n"),
        CSV.replace("\n", ",\n"),
        CSV.replace("Münster", "Town,Région,People\nMünster"),
    ],
)
def test_csv_saved_in_any_way_is_the_same_table(read, content):
    (table,) = read("towns.csv", content)
    assert table.header + table.rows == GRID


def test_a_total_and_a_note_below_a_csv_are_marked(read):
    assert read("a.csv", CSV + "Total,,363713\n\nSource: a census\n")[0].total_rows == [3, 4]


def test_a_company_named_total_is_no_total(read):
    text = "Firm,Land,Sales\nShell,UK,380\nTotal,France,260\nBP,UK,240\nEni,Italy,130\n"
    assert read("a.csv", text)[0].total_rows == []


def test_row_names_as_r_writes_them_get_a_column_without_a_name(read):
    (table,) = read("a.tsv", "depth\tarea\nMere\t4\t12\nTarn\t7\t3\n")
    assert table.column_names == ["", "depth", "area"]


def test_one_column_of_decimal_commas_is_not_split(read):
    assert read("a.csv", "Price\n1,5\n2\n3,75\n")[0].rows == [["1,5"], ["2"], ["3,75"]]


def test_one_column_of_text_is_not_split(read):
    assert read("a.csv", "Name\nAyr; the town\nEly\n")[0].rows == [["Ayr; the town"], ["Ely"]]


def test_compressed_wikitext_gets_ids_and_a_title(read):
    first, second = read("Old_trees.wiki.gz", gzip.compress(b"{|\r\n|a\r\n|}\r\n" * 2))
    assert (first.page_title, second.id, second.line) == ("Old trees", "Old_trees.wiki#2", 4)


@pytest.mark.parametrize("name", ["a.csv", "a.html", "a.wiki", "a.jsonl"])
@pytest.mark.parametrize("content", ["", "\ufeff"])
def test_an_empty_file_has_no_tables(read, caplog, name, content):
    assert (read(name, content), caplog.text) == ([], "")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", 'a,b\n"c,d\ne,f\n', "line 2 opens a quotation mark"),
        ("a.csv", "# note\nTree,Site\noak,Ayr\n\nelm, red,Ely\n", "line 5 has 3 cells"),
        ("a.csv", "Tree,Site,\noak,Ayr,\nelm, red,Ely,\nash,Rye,\n", "line 3 has 4 cells"),
        ("a.csv", "Reed, Al,Graz,40\nAnn,Lyon,31\nBo,Bonn,22\n", "line 1 has 4 cells"),
        ("a.csv", "Name,Town\nReed, Al,Graz\nLund, Bo,Bonn\n", "line 2 has 3 cells"),
        ("a.csv", 'Part,Size\nbolt,2\npin,"3\nnut,1\nrod,4"\n', "line 3 opens .* line 5"),
        ("a.csv", 'Part,Size,No\npin,"3,1\n"nut, red",1,2\n', "line 2 opens .* line 3"),
        ("a.json", '[{"x.y": 1, "x": {"y": 2}}]', "record 1 has two values for 'x.y'"),
        ("a.csv", random.Random(0).randbytes(900), "binary"),
        ("a.txt", random.Random(0).randbytes(900), "binary"),
        ("a.html", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR<table><td>a", "binary"),
        ("a.csv", gzip.compress(b"a,b\n1,2", mtime=0), "it is a .gz file"),
        ("a.xlsx", "a,b", "not an .xlsx workbook"),
        ("a.parquet", "a,b", "not a Parquet file"),
        ("a.json", '[\n{"a": 1},\n{"a" 2}\n]', "line 3: not a JSON"),
        ("a.html", "<table><td>" + "<div>" * 3000 + "oak", "2,048 elements within elements"),
        ("a.jsonl", '{"rows": []}\n{"rows": ', "line 2: not a JSON object"),
        ("a.jsonl", '{"header": []}', 'line 1: .*"rows"'),
        ("a.jsonl", '{"rows": ["a"]}', "list of lists"),
        ("a.jsonl", '{"rows": [["a"]], "local_keys": [[1]]}', "indexes from 0 to 0"),
        ("a.wiki", b"\xff\xfe", "not UTF-8"),
        ("a.pdf", "", "nor named"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_files_name_themselves_and_the_cause(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(name, content)


def test_html_is_read_as_a_browser_shows_it(read):
    (table,) = read(
        "a.html",
        """<title>Wood</title><h2>Trees<span class="mw-editsection">[edit]</span></h2><p>Tall.</p>
        <table><caption>Heights</caption><tfoot><tr><td>All<td>55</tfoot>
        <thead><tr><td>Tree<td rowspan=9>m</thead><tbody>
        <tr><td><a href="/wiki/Red_oak"><b>Oak</b></a><sup class="reference">[1]</sup><td>30
        <tr><td><span class="sortkey">e</span>Elm<br>tree<script>x</script><td><img alt="25">
        </table>""",
    )
    assert table.header + table.rows == [
        ["Tree", "m"],
        ["Oak", "30"],
        ["Elm tree", "25"],
        ["All", "55"],
    ]
    assert (table.total_rows, table.markup[0][0]) == ([2], Markup(("Red oak",), bold=3))
    place = table.page_title, table.section, table.caption, table.text_before
    assert place == ("Wood", "Trees", "Heights", "Tall.")


def test_records_may_be_loose():
    table = from_record({"id": 7, "header": ["a"], "rows": [[1, None, 2.0], [0.5]], "other": 1})
    assert (table.id, table.header) == (7, [["a", "", ""]])
    assert table.rows == [["1", "", "2"], ["0.5", "", ""]]


def test_html_adds_markup_to_a_record_even_if_its_rows_differ():
    html = "<table><tr><th>a<tr><td>x<tr><td><i>y</i></table>"
    assert from_record({"rows": [["y"]], "html": html}).markup == [[Markup(italic=1)]]


def test_what_is_printed_reads_back(table):
    record = to_record(table("|+ Trees\n! a !! b\n|-\n| oak || 1\n|-\n| Total || 1"))
    assert record["total_rows"] == [1]
    assert to_record(from_record(json.loads(json.dumps(record)))) == record


@pytest.mark.parametrize("frame", [pl.DataFrame, pl.LazyFrame, pd.DataFrame])
def test_frames(frame):
    table = from_frame(frame({"Tree": ["oak", None], "Year": [None, 2001]}))
    assert table.header + table.rows == [["Tree", "Year"], ["oak", ""], ["", "2001"]]


def test_half_a_character_in_json_is_replaced(read):
    line = json.dumps({"id": "a\udc00", "header": ["\ud800"], "rows": [["b\ud800"], ["🌳"]]})
    (table,) = read("a.jsonl", line)
    assert (table.id, table.header + table.rows) == ("a�", [["�"], ["b�"], ["🌳"]])


@pytest.mark.parametrize(
    ("lines", "rows"),
    [
        ('"Long" nail\t3"\n"Odd\t4"', [['"Long" nail', '3"'], ['"Odd', '4"']]),
        ('"Odd\t4"\nPin\t1', [['"Odd', '4"'], ["Pin", "1"]]),
        ('"Odd\t4\nPin\t1', [['"Odd', "4"], ["Pin", "1"]]),
        ('"Two\nlines"\t"4"""\n"A\ttab"\t1', [["Two lines", '4"'], ["A tab", "1"]]),
    ],
)
def test_quotes_in_tsv_are_text_unless_they_enclose_cells(read, lines, rows):
    assert read("a.tsv", "Part\tSize\n" + lines)[0].rows == rows


def test_a_list_keeps_its_commas_and_its_last_row(read):
    (table,) = read("a.csv", "Town\nAyr\nEly, Cambs\nWells next the Sea\n")
    assert table.entity_rows == [["Ayr"], ["Ely, Cambs"], ["Wells next the Sea"]]


def test_a_short_last_row_is_no_note(read):
    assert read("a.csv", CSV + "New Ross\n")[0].total_rows == []


@pytest.mark.parametrize("lines", ["# saved in May, by Ute, twice\n", "#a;b\n" * 12 + "# c,d\n"])
def test_leading_comments_are_the_caption(read, lines):
    (table,) = read("a.csv", lines + CSV)
    assert table.header + table.rows == GRID
    assert table.caption.split() == lines.replace("#", "").split()


@pytest.mark.parametrize("name", ["#", "#id", "# of trees", "#colour"])
def test_a_header_may_begin_with_a_hash(read, name):
    (table,) = read("a.csv", f"{name},Town\n#1,Ayr\n2,Ely\n")
    assert table.header + table.rows == [[name, "Town"], ["#1", "Ayr"], ["2", "Ely"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_spreadsheets_text_file_is_tsv(read, encoding):
    (table,) = read("a.txt", CSV.replace(",", "\t").replace("\n", "\r\n").encode(encoding))
    assert table.header + table.rows == GRID


def test_wikitext_with_tabs_stays_wikitext(read):
    assert read("a.txt", "{|\t\n|\toak\n|}")[0].rows == [["oak"]]


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        (
            "Town;Area;Folk;Dense\nCounty total;4,5;3.000;667\nAyr;3;900;300\nEly;1,5;2.100;1400",
            [0],
        ),
        ("Town,People\nAyr,900\nEly,100\nTotal county,1000\nSource: a census", [2, 3]),
        ("Film,Year,Prizes\nEbb,1984,1\nFlood,1988,2\nTotal Recall,1990,3", []),
    ],
)
def test_sums_tell_a_total_from_a_title(read, text, totals):
    assert read("a.csv", text)[0].total_rows == totals


@pytest.mark.parametrize("none", ["", "-"])
def test_a_row_of_units_belongs_to_the_header(read, none):
    (table,) = read("a.csv", f"Town,Area\n{none},km2\nAyr,3\nEly,1.5\n")
    assert (table.column_names[1], len(table.rows)) == ("Area / km2", 2)


@pytest.mark.parametrize("row", [",,7", ",Fife,", "Oban,,n/a"])
def test_a_first_row_with_gaps_is_data(read, row):
    assert read("a.csv", CSV.replace("\n", f"\n{row}\n", 1))[0].rows[0] == row.split(",")


@pytest.mark.parametrize("separator", ",;|")
def test_a_text_file_may_have_any_separator(read, separator):
    (table,) = read("a.txt", CSV.replace(",", separator))
    assert table.header + table.rows == GRID


def test_a_text_file_of_prose_has_no_table(read):
    assert read("a.txt", "Oaks grow, slowly.\nElms do too, at times.\n") == []


@pytest.mark.parametrize(
    "text",
    [
        "Ayr,Scotland,46000\nEly,England,20100\nRye,England,\n",
        "oak,2020-03-04\nelm,2021-05-06\n",
        "1,Ayr,1999\n2,Ely,2004\n3,Rye,2010\n",
        "Ayr,Scotland\nEly,England\nOban,Scotland\n",
        "0.5\n1.5\n",
        "Leipzig,Germany\nLyon,France\nPorto,Portugal\n",
        "1,Ann,,\n2,Bo,bo@example.org,14\n3,Cy,cy@example.org,21\n4,Di,di@example.org,9\n",
        "0;Nail;0,50;0,75\n1;Bolt;1,50;1,75\n2;Nut;2,50;2,75\n",
        "AB-12,bolt\nAC-7,nut\nXY-300,pin\n",
        "Ida Moss,DE\nBo Lund,SE\nAl Reed,US\n",
    ],
)
def test_a_first_row_like_the_others_is_a_record(read, text):
    (table,) = read("a.csv", text)
    assert (table.header, len(table.rows)) == ([], text.count("\n"))


@pytest.mark.parametrize("names", ["Town,2019,2020,2024", "Town,1,2,3", ",10,25,70", "a,b,5,6"])
def test_a_header_may_hold_numbers(read, names):
    (table,) = read("a.csv", f"{names}\nAyr,46,45,48\nEly,20,21,19\n")
    assert table.header == [names.split(",")]


@pytest.mark.parametrize("cell", ["Old Mill,\nAyr", "tall\nold, and bent", "a\n\nb\nc"])
def test_a_quoted_cell_may_hold_lines(read, cell):
    (table,) = read("a.csv", f'Tree,Note\noak,"{cell}"\nelm,none\n')
    assert table.rows == [["oak", " ".join(cell.split())], ["elm", "none"]]


def test_trailing_separators_and_notes_add_no_column(read):
    (table,) = read("a.csv", CSV + "Rye,Kent,9,,\nSource: Ash, Elm, Fir, Oak and Yew\n")
    assert (table.width, table.total_rows) == (3, [4])


@pytest.mark.parametrize(
    "text",
    [
        "City,Country\nLyon,France\nPorto,Portugal\n",
        "First Name,Home Town\nIda Mae,New Ross\nBo Erik,Los Gatos\n",
        "Gipfel,Erstbesteiger\nEiger,Charles Barrington\nDom,John Davies\n",
        "Employee,Manager\nIda,Manager\nBo,Clerk\n",
        "sku,blurb\nAB-12,A bolt\nAC-7,A nut\n",
    ],
)
def test_a_header_of_words_stays_a_header(read, capsys, text):
    assert len(read("a.csv", text)[0].rows) == 2
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    "text",
    [
        "Oak,Tall\nElm,Bent\nAsh,Old\n",
        "MAKE,HUE\nFORD,TEAL\nKIA,RED\n",
        "Mexico City,Mexico\nParis,France\nRome,Italy\n",
        "Oslo,NA\nBergen,1400\nAlta,2100\n",
        "Ann,1,2,3\nBob,4,2,6\nCy,7,8,1\n",
    ],
)
def test_a_first_row_that_could_be_either_is_named(read, capsys, text):
    assert len(read("a.csv", text)[0].rows) == 2
    assert f"a.csv#1: the row that begins {text.split(',')[0]!r}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("São Paulo,£3", "cp1252"),
        ("Tromsø,España", "cp1252"),
        ("1,€3", "cp1252"),
        ("Tea,£5\nCake,£6", "cp1252"),
        ("Café,5 €\nBier,7 €", "cp1252"),
        pytest.param("a,b\n" * 60_000 + "Москва,Россия\nМинск,Беларусь", "cp1251", id="late"),
        ("Москва,Россия\nМинск,Беларусь", "cp1251"),
        ("Αθήνα,Ελλάδα\nΡώμη,Ιταλία", "cp1253"),
    ],
)
def test_a_windows_encoding_is_read_and_named(read, capsys, text, encoding):
    (table,) = read("a.csv", f"Name,Value\n{text}\n".encode(encoding))
    assert table.rows == [line.split(",") for line in text.splitlines()]
    assert encoding[2:] in capsys.readouterr().err


@pytest.mark.parametrize(
    "rows",
    ["Wrocław,Łódź\nGdańsk,1".encode("cp1250"), "Köln,Zürich\n".encode() * 50 + b"\xe9,1"],
)
def test_letters_that_do_not_show_their_encoding_are_refused(read, rows):
    with pytest.raises(InputError, match=r"a\.csv: its encoding is unclear.*CSV UTF-8"):
        read("a.csv", b"Name,N\n" + rows)


@pytest.mark.parametrize("first", ["1,Van,950", "1,Van,9,950"])
def test_commas_in_most_or_all_prices_are_refused(read, first):
    with pytest.raises(InputError, match="has 4 cells where others have 3"):
        read("a.csv", f"id,item,price\n{first}\n2,Car,1,200\n3,Bus,2,200\n4,Cab,3,250\n")


def test_decimal_commas_do_not_divide_rows_without_a_header(read):
    assert read("a.csv", "Nail;0,50\nBolt;1,50\n")[0].rows == [["Nail", "0,50"], ["Bolt", "1,50"]]


def test_a_tag_in_a_cell_leaves_a_text_file_delimited(read):
    (table,) = read("a.txt", "id,body\n1,<table><tr><td>x</td></tr></table>\n2,plain\n")
    assert (table.header, len(table.rows)) == ([["id", "body"]], 2)


@pytest.mark.parametrize(
    ("index", "row"), [('["Ayr"]', ["Ayr", '{"a": 1}']), ("[0]", ['{"a": 1}'])]
)
def test_a_frames_index_is_a_column_unless_it_only_counts(read, index, row):
    text = f'{{"columns": ["n"], "index": {index}, "data": [[{{"a": 1}}]]}}'
    assert read("a.json", text)[0].rows == [row]
