"""A home as each released format stored it, from the sample's dumps. Never rebuild these files."""

import datetime
import json
import shutil
from pathlib import Path

import duckdb
import pytest

from natkey_dagster import NatkeyError, collect, run
from natkey_dagster.pipeline.unwanted import Unwanted, find
from natkey_dagster.pipeline.upkeep import publish_and_tidy
from natkey_dagster.sample import DUMP, SAMPLE
from natkey_dagster.store.home import FORMAT_VERSION, Home
from natkey_dagster.store.views import views
from tests.wikis import Edit, everything, files_with, lakes, sql, write_dump


def unpack(version, folder):
    shutil.unpack_archive(Path(__file__).with_name(f"format-{version}.tar.xz"), folder)


def test_a_home_of_the_current_format_opens_whole_and_can_be_continued(tmp_path):
    unpack(FORMAT_VERSION, tmp_path)
    assert [name for name, rows in everything(tmp_path).items() if not rows] == [
        name for name in views() if name in ("rejected", "template_fallbacks")
    ]
    assert sql(tmp_path, "SELECT count(*) FROM table_versions") == [(34,)]
    assert len(sql(tmp_path, "FROM keys_as_of('2026-01-01')")) == 11
    dump = write_dump(tmp_path / "later.xml", [Edit(7, 999, lakes(), "Ambry")], "samplewiki")
    run(dump, home=tmp_path, date="2026-03-01", refresh=True, workers=1)
    assert sql(tmp_path, "SELECT count(*) FROM table_versions") == [(35,)]


def test_a_home_of_format_1_opens_whole_and_can_be_continued(tmp_path):
    unpack(1, tmp_path)
    empty = [
        n for n, view in views().items() if not view.is_macro and not sql(tmp_path, f"FROM {n}")
    ]
    assert sorted(empty) == [
        "cell_history",
        "facts",
        "family_layouts",
        "family_tables",
        "rejected",
        "table_families",
        "table_relations",
        "template_fallbacks",
        "version_entities",
    ]
    assert sql(tmp_path, "SELECT count(*) FROM table_versions") == [(33,)]
    ids = sql(tmp_path, "SELECT table_id FROM current_keys ORDER BY ALL")
    with pytest.raises(NatkeyError, match="--refresh"):
        collect("samplewiki-7-128-0", tmp_path)

    run([DUMP, *SAMPLE.glob("*-incr.xml")], home=tmp_path, date="2026-01-02", workers=1)
    assert sql(tmp_path, "SELECT count(*) FROM table_versions") == [(34,)]
    assert sql(tmp_path, "SELECT table_id FROM current_keys ORDER BY ALL") == ids
    assert len(collect("samplewiki-7-128-0", tmp_path)) == 15
    assert sql(tmp_path, "FROM cell_history WHERE page_title = 'Ambry' AND number = 60")
    unnumbered = "FROM table_versions ANTI JOIN version_entities USING (table_id, version)"
    assert sql(tmp_path, f"{unnumbered} WHERE kind = 'data'") == []


def test_a_home_that_cannot_be_written_opens_and_stays_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setattr(Home, "is_writable", False)
    for version, count in ((1, 33), (2, 34)):
        unpack(version, home := tmp_path / str(version))
        before = {path: path.stat().st_mtime_ns for path in home.rglob("*")}
        assert sql(home, "SELECT count(*) FROM table_versions") == [(count,)]
        assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == before


def test_a_client_keeps_its_files_across_the_upgrade(tmp_path):
    unpack(1, tmp_path)
    files = list(tmp_path.rglob("*.parquet"))
    with duckdb.connect(tmp_path / "natkey.duckdb"):
        publish_and_tidy(Home.at(tmp_path))
        assert all(path.exists() for path in files)
    publish_and_tidy(Home.at(tmp_path))
    assert not any(path.exists() for path in files)


def test_hidden_text_leaves_the_cells_that_format_1_stored(tmp_path):
    unpack(1, tmp_path)
    [(page,)] = sql(tmp_path, "SELECT page_id FROM row_changes WHERE new_value = '1066'")
    cell = "FROM stored.table_rows WHERE list_contains(cells, '1066')"
    assert sql(tmp_path, cell)
    hiding = write_dump(tmp_path / "later.xml", [Edit(page, 110, None)], "samplewiki")
    run(hiding, home=tmp_path, date="2026-03-01", workers=1, yes=True)
    assert sql(tmp_path, cell) == files_with("'1066'", tmp_path) == []


def test_a_date_of_format_1_is_not_forgotten_at_the_cost_of_later_ones(tmp_path):
    unpack(1, tmp_path)
    entry = json.loads(
        (folder := tmp_path / "data/ledger/samplewiki").joinpath("1.json").read_text()
    )
    entry["delivery"] |= {"date": "2026-02-01", "files": {"0": "later.xml"}}
    for stage, parts in entry["receipts"].items():
        entry["receipts"][stage] = [part for part in parts if part[0] == "sightings"]
    (folder / f"{len(list(folder.iterdir())) + 1}.json").write_text(json.dumps(entry))
    with pytest.raises(NatkeyError, match=r"First run these again.*later\.xml of 2026-02-01"):
        find(Home.at(tmp_path), Unwanted(datetime.date(2026, 1, 1)))
