import datetime
import os
import shutil

import pytest

from natkey_dagster import connect, run
from natkey_dagster.errors import HomeError
from natkey_dagster.pipeline.engine import context
from natkey_dagster.pipeline.upkeep import publish_and_tidy
from natkey_dagster.store import compaction
from natkey_dagster.store.home import Home
from natkey_dagster.store.ownership import give_store
from tests.wikis import Edit, everything, lakes, sql, write_dump

DAYS = range(1, 7)
AS_OF = "FROM keys_as_of('2026-02-0{}')"


def load(folder, home, day):
    dump = write_dump(folder / f"{day}.xml", [Edit(1, day, lakes(4, depth=day))])
    run(dump, home=home, date=datetime.date(2026, 2, day), workers=1)


def test_files_stay_few_and_every_answer_stays(tmp_path, monkeypatch):
    monkeypatch.setattr(compaction, "MAX_RUNS", 3)
    home, answers = tmp_path / "home", []
    for day in DAYS:
        load(tmp_path, home, day)
        answers.append(sql(home, AS_OF.format(day)))
    assert len(list(home.glob("data/revisions/testwiki/*"))) <= 3
    assert sql(home, "SELECT count(*) FROM past.table_versions") == [(2 * len(DAYS) - 1,)]

    before = everything(home)
    with connect(home) as database:
        publish_and_tidy(Home.at(home), fully=True)
        assert database.execute("FROM table_cells ORDER BY ALL").fetchall() == before["table_cells"]
    publish_and_tidy(Home.at(home), fully=True)
    assert all(len(list(folder.iterdir())) == 1 for folder in home.glob("data/*_*/testwiki"))
    assert everything(home) == before
    assert [sql(home, AS_OF.format(day)) for day in DAYS] == answers


def test_the_small_files_of_one_load_are_merged(tmp_path, monkeypatch):
    dump = write_dump(tmp_path / "dump.xml", [Edit(page, 1, lakes(4)) for page in range(1, 4)])
    run(dump, home=tmp_path / "whole", date="2026-02-01", workers=1)
    monkeypatch.setattr(context, "MIN_SLICE", 1)
    monkeypatch.setattr(context, "MAX_SLICE", 5)
    for allowed, files in ((3, 3), (2, 1)):
        monkeypatch.setattr(compaction, "MAX_SMALL_FILES", allowed)
        run(dump, home=(home := tmp_path / "sliced"), date="2026-02-01", workers=1)
        assert len(list(home.glob("data/key_predictions/testwiki/*"))) == files
        assert everything(home) == everything(tmp_path / "whole")


def test_only_small_files_and_those_that_lose_rows_are_written_anew(tmp_path, monkeypatch):
    monkeypatch.setattr(context, "MIN_SLICE", 1)
    monkeypatch.setattr(context, "MAX_SLICE", 5)
    monkeypatch.setattr(compaction, "SMALL_FILE", 1)
    home, edits = tmp_path / "home", [Edit(page, page, lakes(4)) for page in range(1, 4)]
    run(write_dump(tmp_path / "dump.xml", edits), home=home, date="2026-02-01", workers=1)
    before = set(home.glob("data/containment_index/testwiki/*"))
    later = write_dump(tmp_path / "later.xml", [Edit(1, 9, lakes(5))])
    run(later, home=home, date="2026-02-02", workers=1)
    publish_and_tidy(Home.at(home), fully=True)
    assert (len(before), sum(path.exists() for path in before)) == (3, 2)


def test_a_copy_that_cannot_be_written_opens(tmp_path, monkeypatch):
    load(tmp_path, tmp_path / "home", 1)
    before = everything(tmp_path / "home")
    copy = shutil.move(tmp_path / "home", tmp_path / "copy")
    times = {path: path.stat().st_mtime_ns for path in copy.rglob("*")}
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Root may write anywhere.
    assert everything(copy) == before
    assert {path: path.stat().st_mtime_ns for path in copy.rglob("*")} == times


def test_a_store_has_one_home_which_may_move(tmp_path):
    store = (tmp_path / "a store").as_uri()
    give_store(Home.at(tmp_path / "home"), store)
    load(tmp_path, tmp_path / "home", 1)
    assert list((tmp_path / "a store").glob("revisions/testwiki/*.parquet"))
    with pytest.raises(HomeError, match="Two homes"):
        give_store(Home.at(tmp_path / "second"), store)
    with pytest.raises(HomeError, match="Two homes"):
        load(tmp_path, shutil.copytree(tmp_path / "home", tmp_path / "copy"), 2)
    load(tmp_path, shutil.move(tmp_path / "home", tmp_path / "moved"), 2)
    assert len(sql(tmp_path / "moved", "FROM table_versions")) == 2
