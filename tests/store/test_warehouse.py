from pathlib import Path

import pyarrow as pa
import pytest

from natkey_dagster import run
from natkey_dagster.store.catalogue.dataset import Dataset, Field
from natkey_dagster.store.checks import offences
from natkey_dagster.store.dictionary import dictionary
from tests.wikis import Edit, lakes, sql, wikitable, write_dump


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warehouse")
    moved = wikitable(["Depth", "Lake"], [[4, "[[Mere (lake)|Mere]]"], [4, "Tarn"], [9, "Pool"]])
    dump = write_dump(folder / "dump.xml", [Edit(1, 1, lakes(3)), Edit(1, 2, moved)])
    run(dump, home=folder / "home", workers=1)
    return folder / "home"


def test_versions_tile_a_tables_life(home):
    columns = "version, valid_from::TEXT, valid_to::TEXT, is_current, key_columns"
    assert sql(home, f"SELECT {columns} FROM table_versions ORDER BY version") == [
        (1, "2026-01-01 01:00:00", "2026-01-01 02:00:00", False, [0]),
        (2, "2026-01-01 02:00:00", None, True, [1]),
    ]


def test_columns_keep_their_ids(home):
    columns = "column_index, column_id, column_name, is_key"
    assert sql(home, f"SELECT {columns} FROM table_columns WHERE is_current ORDER BY 1") == [
        (0, 1, "Depth", False),
        (1, 0, "Lake", True),
    ]


def test_cells_have_text_links_and_their_rows_key(home):
    where = "is_current AND row_index = 0 ORDER BY column_index"
    assert sql(
        home, f"SELECT column_name, text, links, key_value FROM table_cells WHERE {where}"
    ) == [
        ("Depth", "4", [], ["Mere"]),
        ("Lake", "Mere", ["Mere (lake)"], ["Mere"]),
    ]


def test_the_data_dictionary_is_current():
    page = Path(__file__).parents[2] / "docs" / "data-dictionary.md"
    assert page.read_text(encoding="utf-8") == dictionary()


def test_a_check_shows_what_breaks_the_catalogue():
    dataset = Dataset("d", "", (Field("id", pa.int64(), ""), Field("n", pa.int64(), "")), ("id",))
    assert offences(dataset, pa.table({"id": [1, 2], "n": [5, 5]})) == []
    assert offences(dataset, pa.table({"id": [1, 1], "n": ["5", None]})) == [
        "n is String, not Int64",
        "n is null in 1 rows",
        "more than one row has {'id': 1}",
    ]
