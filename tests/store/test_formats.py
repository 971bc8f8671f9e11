"""A home as each released format stored it, from the sample's dumps. Never rebuild these files."""

import shutil
from pathlib import Path

import pytest

from natkey_dagster import NatkeyError, collect, run
from natkey_dagster.sample import DUMP, SAMPLE
from natkey_dagster.store.home import FORMAT_VERSION
from natkey_dagster.store.views import views
from tests.wikis import Edit, everything, lakes, sql, write_dump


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
