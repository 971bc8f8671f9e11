"""Typed cells, their history, frames and collected datasets, from a home."""

import csv
import datetime
import doctest
import re
from itertools import groupby
from pathlib import Path

import polars as pl
import pytest

import natkey_dagster
from natkey_dagster import NatkeyError, collect, frame
from natkey_dagster.sample import DUMP
from natkey_dagster.tables.table import Table
from natkey_dagster.values.typed import type_table
from tests.wikis import Edit, sql, wikitable, write_dump

ROOT = Path(__file__).parents[2]
TOWNS, ALBUMS = "enwiki-1-1-0", "enwiki-2-10-0"


def towns(ash="1,200", name="Ash", area="Area (km²)"):
    rows = [(f"[[Ash|{name}]]", ash, 5), ("[[Elm]]", "3,400", "n/a"), ("[[Oak]]", "560", 7)]
    return wikitable(["Town", "Population", area], rows)


def albums(*titles):
    details = "Released: 3 May 2001<br>Label: [[Reed Records|Reed]]"
    return "== Albums ==\n" + wikitable(
        ["Title", "Details"], [(f"''{t}''", details) for t in titles]
    )


def discography(section, *titles):
    rows = [(1990 + at, title, "Sedge") for at, title in enumerate(titles)]
    return f"== {section} ==\n" + wikitable(["Year", section[:-1], "Label"], rows)


EDITS = [
    Edit(1, 1, towns()),
    Edit(1, 2, towns("1,250")),
    Edit(1, 3, towns("9,999")),
    Edit(1, 4, towns("1,250")),
    Edit(1, 30, towns("1,300", "Ash town", "Area (ha)")),
    Edit(2, 10, albums("[[Tide (album)|Tide]]", "=1+1"), "Ida"),
    Edit(3, 11, albums("Fog", "Rain"), "Jo"),
    Edit(
        4, 12, discography("Albums", "''Dawn''", "''Dusk''") + discography("Singles", '"A"', '"B"')
    ),
    Edit(5, 13, albums("Lost", "Gone")),
    Edit(5, 14, "No table."),
]


def run(folder, *loads):
    for day, edits in enumerate(loads, 5):
        dump = write_dump(folder / f"{day}.xml", edits, "enwiki")
        natkey_dagster.run(dump, home=folder / "home", date=f"2026-01-{day:02}", workers=1)
    return folder / "home"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return run(tmp_path_factory.mktemp("datasets"), EDITS)


def test_cells_have_their_typed_values_and_items(home):
    cells = "FROM table_cells WHERE is_current AND row_index < 2 AND table_id ="
    order = "ORDER BY row_index, column_index"
    assert sql(home, f"SELECT number, unit, is_missing {cells} '{TOWNS}' {order}") == [
        *[(None, None, False), (1300, None, False), (5, "ha", False)],
        *[(None, None, False), (3400, None, False), (None, None, True)],
    ]
    title, details, *_ = sql(home, f"SELECT items {cells} '{ALBUMS}' {order}")
    assert title == ([{"text": "Tide", "link": "Tide (album)"}],)
    assert [item["link"] for item in details[0]] == [None, "Reed Records"]


def test_an_infobox_is_typed_row_by_row(tmp_path):
    box = '{| class="infobox"\n! Founded\n| 1850\n|-\n! Height (m)\n| 1850\n|}'
    cells = "SELECT number, unit, date_precision FROM table_cells ORDER BY row_index, column_index"
    assert sql(run(tmp_path, [Edit(1, 1, box)]), cells) == [
        *[(None, None, None), (1850, None, "year")],
        *[(None, None, None), (1850, "m", None)],
    ]


def test_a_cell_that_stays_is_typed_again_when_its_column_changes(tmp_path):
    def lakes(depth, prose=""):
        rows = [("Mere", "1,250"), ("Tarn", depth), ("Loch", ""), ("Pool", "")]
        return prose + wikitable(["Lake", "Depth"], rows)

    texts = [lakes("2.5"), lakes("2,5"), lakes("2,5", "Deep lakes.\n"), lakes("2.5", "Lakes.\n")]
    home = run(tmp_path, [Edit(1, number, text) for number, text in enumerate(texts, 1)])
    typed = sql(home, "SELECT number FROM table_cells WHERE text = '1,250' ORDER BY version")
    assert [number for number, _ in groupby(typed)] == [(1250,), (1.25,), (1250,)]


def test_a_history_has_a_row_for_each_value_under_the_latest_names(home):
    def history(column):
        where = f"key_value = ['Ash town'] AND column_name = '{column}'"
        figures = "number, unit, hour(valid_from), hour(valid_to), is_reverted"
        return sql(home, f"SELECT {figures} FROM cell_history WHERE {where} ORDER BY valid_from")

    assert history("Population") == [
        (1200, None, 1, 2, False),
        (1250, None, 2, 3, False),
        (9999, None, 3, 4, True),
        (1250, None, 4, 6, False),
        (1300, None, 6, None, False),
    ]
    assert history("Area (ha)") == [(5, "km²", 1, 6, False), (5, "ha", 6, None, False)]


def test_increments_give_the_same_values_and_families(home, tmp_path):
    stepwise = run(tmp_path, EDITS[:2] + EDITS[5:6], EDITS[2:5] + EDITS[6:])
    for view in ("table_cells", "cell_history", "table_families", "stored.typed_values"):
        everything = f"SELECT COLUMNS(lambda name: name != 'load') FROM {view} ORDER BY ALL"
        assert sql(stepwise, everything) == sql(home, everything)


def test_a_frame_is_of_any_day_or_time(home):
    def ash(as_of):
        return frame(TOWNS, as_of, home)["Population"][0]

    assert [ash(None), ash("2026-01-01"), ash(datetime.date(2026, 1, 2))] == [1300, 1250, 1300]
    assert ash(datetime.datetime(2026, 1, 1, 3)) == ash("2026-01-01T05:30+02:00") == 9999
    assert frame("enwiki-5-13-0", home=home)["Title"].to_list() == ["Lost", "Gone"]


@pytest.mark.parametrize(
    ("table_id", "as_of", "message"),
    [
        (TOWNS, "2025-12-31", "first stood there on 2026-01-01"),
        ("enwiki-5-13-0", "2026-01-03", "and last on 2026-01-01"),
        (TOWNS, "May", "not a date"),
        ("x' OR true --", None, "There is no table"),
    ],
)
def test_a_frame_that_cannot_be_given_says_why(home, table_id, as_of, message):
    with pytest.raises(NatkeyError, match=message):
        frame(table_id, as_of, home)


def test_a_family_is_the_current_tables_of_one_sort(home):
    assert sql(home, "SELECT family_id, name, table_count FROM table_families")[0] == (
        ALBUMS,
        "Albums",
        3,
    )
    found = collect("enwiki-3-11-0", home)
    assert found["Title"].to_list() == ["Fog", "Rain", "Tide", "=1+1", "Dawn", "Dusk"]
    assert found["Released precision"].to_list() == ["day"] * 4 + ["year"] * 2
    assert found.select("page_title", "article", "Label", "revision_id").row(2) == (
        *("Ida", "Tide (album)", "Reed", 10),
    )
    assert len(collect("enwiki-5-13-0", home)) == 8


def test_the_command_prints_and_writes_the_same_dataset(natkey, home, tmp_path):
    assert natkey("collect", "--home", home, "--format", "jsonl").records[0]["family_id"] == ALBUMS
    command = ("collect", ALBUMS, "--home", home)
    assert natkey(*command, "--format", "jsonl").records[0]["Released"] == "2001-05-03"
    assert "Dusk" in natkey(*command).out
    natkey(*command, "-o", "albums.parquet")
    assert pl.read_parquet(tmp_path / "albums.parquet").equals(collect(ALBUMS, home))
    natkey(*command, "-o", "albums.csv")
    text = (tmp_path / "albums.csv").read_text()
    assert natkey(*command, "--format", "csv").out == text
    assert [row["Title"] for row in csv.DictReader(text.splitlines())][:2] == ["Tide", "'=1+1"]
    refused = natkey(*command, "-o", "albums.xlsx")
    assert refused.code == 1
    assert "must end in .parquet or .csv" in refused.err


@pytest.fixture(scope="module")
def sample_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("sample") / "home"
    natkey_dagster.run(DUMP, home=home, workers=1)
    return home


def test_the_manuals_cells_are_read_as_it_says():
    section = (ROOT / "docs/values.md").read_text().split("## ")[1]
    rows = [list(map(str.strip, row.split("|"))) for row in re.findall(r"\n\| (.*)\|", section)[1:]]
    assert len(rows) > 10
    for text, header, number, *rest in rows:
        value = type_table(Table([["A", text]], [["Name", header]]), "en")[0][1]
        assert value.number == (float(number) if number else None)
        assert [str(each or "") for each in value[1:4]] == rest


@pytest.mark.parametrize("function", [name for name in natkey_dagster.__all__ if name.islower()])
def test_the_examples_in_docstrings_work(function, sample_home, monkeypatch):
    monkeypatch.setenv("NATKEY_HOME", str(sample_home))
    text, names = getattr(natkey_dagster, function).__doc__, {"natkey": natkey_dagster}
    example = doctest.DocTestParser().get_doctest(text, names, function, None, None)
    failed, tried = doctest.DocTestRunner().run(example)
    assert (failed, tried > 0, "Args:" in text) == (0, True, True)
