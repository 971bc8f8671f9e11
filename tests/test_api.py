from dataclasses import replace

import pandas as pd
import polars as pl
import pytest

import natkey_dagster as natkey
from natkey_dagster.pipeline import find_keys
from tests.wikis import Edit, lakes, write_dump

FILMS = {
    "Year": [2001, 2001, 2004, 2007],
    "Title": ["The Long Tide", "Winter Harbour", "Salt Road", "Low Water"],
    "Role": ["Pilot", "Keeper", "Pilot", "Cook"],
}


@pytest.mark.parametrize("frame", [pl.DataFrame(FILMS), pl.LazyFrame(FILMS), pd.DataFrame(FILMS)])
def test_frames_have_keys_alone_and_in_lists(frame):
    (alone,) = natkey.find_keys(frame)
    assert alone.key.columns == (1,)
    assert natkey.find_keys([frame, *natkey.read_tables(frame)]) == [alone, alone]


def test_a_dumps_tables_bring_their_history_until_they_are_changed(tmp_path, monkeypatch):
    edits = [Edit(1, size, lakes(size)) for size in (3, 4, 5)]
    (table,) = natkey.read_tables(write_dump(tmp_path / "dump.xml", edits))
    seen, describe = [], find_keys.describe
    monkeypatch.setattr(
        find_keys, "describe", lambda *args: seen.extend(args[0]) or describe(*args)
    )
    natkey.find_keys([table, replace(table, rows=table.rows[:2])])
    assert [len(subject.history.versions) for subject in seen] == [3, 1]


def test_what_is_no_table_is_refused():
    with pytest.raises(natkey.NatkeyError, match="frame"):
        natkey.find_keys(7)


def test_relations_need_no_training():
    films = {"Title": ["Blue Hour", "The Old Road"], "Director": ["Ann Lee", "John Ray"]}
    ((found,),) = natkey.find_relations(pl.DataFrame(films))
    assert found[:3] == (0, 1, "http://dbpedia.org/ontology/director")
