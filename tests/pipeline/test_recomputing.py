"""Results are made again when their code, rules or templates differ, and only then."""

import pytest

from natkey_dagster import run
from natkey_dagster.pipeline.engine import slices, stage
from natkey_dagster.pipeline.engine.graph import DATASETS, PRODUCERS, upstream
from natkey_dagster.pipeline.stages import STAGES, key_features
from natkey_dagster.store.catalogue.published import PUBLISHED
from natkey_dagster.store.catalogue.sources import SOURCES
from natkey_dagster.tables.wikitext import sources
from tests.wikis import Edit, cups, lakes, sql, wikitable

CELLS = "SELECT text FROM table_cells WHERE column_index + row_index = 0 ORDER BY page_id, version"
EDITS = "SELECT change FROM row_changes WHERE revision_id = 3"


def called(count):
    return wikitable(["Lake", "Depth"], [[f"{{{{lake|{n}}}}}", n] for n in range(count)])


def test_each_stage_follows_those_that_it_reads():
    for at, each in enumerate(STAGES):
        assert set(upstream(each)) <= set(STAGES[:at])
    assert all(dataset.key[0] == "page_id" for dataset in PRODUCERS.keys() - set(SOURCES))
    assert set(PUBLISHED) <= set(DATASETS)


def test_other_rules_read_whole_histories_again_without_the_dumps(
    tmp_path, home, deliver, monkeypatch
):
    deliver(1, Edit(1, 1, called(3)), Edit(2, 2, called(3))).unlink()
    (tmp_path / "rules.toml").write_text('[templates]\nlake = "Lake ${1}"')
    monkeypatch.setenv("NATKEY_TEMPLATES", str(tmp_path / "rules.toml"))
    deliver(2, Edit(1, 3, called(4)))
    assert sql(home, CELLS) == [("Lake 0",)] * 3
    assert sql(home, EDITS) == [("row_added",)]


def test_a_new_reader_reaches_unchanged_pages_with_a_refresh(home, deliver, monkeypatch):
    deliver(1, Edit(1, 1, lakes(3)), Edit(2, 2, lakes(3)))
    read, version = sources.read_source, stage.code_version
    monkeypatch.setattr(stage, "code_version", lambda *modules: f"new {version(*modules)}")
    monkeypatch.setattr(
        "natkey_dagster.histories.extraction.read_source",
        lambda source, *others: read(source.replace("Mere", "Sea"), *others),
    )
    deliver(2, Edit(1, 3, lakes(4)))
    assert sql(home, CELLS) == [("Sea",), ("Sea",), ("Mere",)]
    assert sql(home, EDITS) == [("row_added",)]
    run(home=home, refresh=True, workers=1)
    assert sql(home, CELLS) == [("Sea",)] * 3
    files = sorted((home / "data").rglob("*"))
    run(home=home, refresh=True, workers=1)
    assert sorted((home / "data").rglob("*")) == files


def test_a_table_on_which_a_stage_fails_is_set_aside_until_it_changes(home, deliver, monkeypatch):
    describe = key_features.describe

    def failing(targets, *others):
        if any(len(target.version.table.rows) == 7 for target in targets):
            raise MemoryError
        return describe(targets, *others)

    monkeypatch.setattr(key_features, "describe", failing)
    with pytest.raises(MemoryError):
        deliver(1, Edit(1, 1, lakes(7) + cups()), Edit(2, 2, lakes()))
    monkeypatch.setattr(slices, "MAX_FAILURES", 5)
    deliver(2, Edit(3, 3, cups()))
    assert sql(home, "SELECT reason FROM rejected") == [
        ("key_features failed on testwiki-1-1-0: MemoryError",)
    ]
    assert sql(home, "SELECT count(*), count(key_kind) FROM current_keys") == [(4, 3)]
    deliver(3, Edit(1, 4, lakes(8) + cups()))
    assert sql(home, "FROM rejected") == []
