import errno
import itertools
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import duckdb
import pytest

from natkey_dagster import connect, run
from natkey_dagster.errors import HomeError, InputError
from natkey_dagster.pipeline.engine import context, slices
from natkey_dagster.pipeline.ingest import scanning
from natkey_dagster.pipeline.stages import key_features
from natkey_dagster.pipeline.upkeep import publish_and_tidy
from natkey_dagster.store import lake, warehouse
from natkey_dagster.store.home import Home
from natkey_dagster.tables.limits import MAX_NESTING
from tests.wikis import Edit, cups, lakes, random_edits, sql, wikitable, write_dump

KEYS = "FROM current_keys ORDER BY ALL"


def test_a_full_disk_at_any_write_loses_nothing_and_a_rerun_ends_well(
    tmp_path, home, deliver, monkeypatch
):
    deliver(1, Edit(1, 1, lakes()))
    before = sql(home, KEYS)
    shutil.copytree(home, tmp_path / "clean")
    path = deliver(2, Edit(1, 2, lakes(6)), Edit(2, 3, cups()), into=tmp_path / "clean")
    write = lake.write_atomically
    room = 0

    def filling(*args):
        nonlocal room
        if (room := room - 1) < 0:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(*args)

    monkeypatch.setattr(lake, "write_atomically", filling)
    after = sql(tmp_path / "clean", KEYS)
    for attempt in itertools.count():
        room = attempt
        try:
            run(path, home=home, date="2026-02-02", workers=1)
            break
        except OSError:
            assert sql(home, KEYS) in (before, after)
    assert attempt > 6
    assert sql(home, KEYS) == after != before


def test_a_truncated_dump_publishes_nothing_and_finished_files_are_kept(
    tmp_path, home, monkeypatch
):
    good = write_dump(tmp_path / "a.xml", [Edit(1, 1, lakes())])
    bad = write_dump(tmp_path / "b.xml", [Edit(2, 2, cups()), Edit(3, 3, cups())])
    whole = bad.read_bytes()
    bad.write_bytes(whole[:-60])
    with pytest.raises(InputError, match=r"b\.xml.*Page 2"):
        run([good, bad], home=home, date="2026-02-01", workers=1)
    assert sql(home, KEYS) == []
    bad.write_bytes(whole)
    read, real = [], scanning.read_batches
    monkeypatch.setattr(scanning, "read_batches", lambda path: read.append(path) or real(path))
    run([good, bad], home=home, date="2026-02-01", workers=1)
    assert (read, len(sql(home, KEYS))) == ([bad], 3)


def test_a_pathological_revision_is_set_aside(home, deliver):
    deliver(1, Edit(1, 1, lakes()), Edit(1, 2, "{|\n|\n" * (MAX_NESTING + 1)), Edit(2, 3, cups()))
    assert sql(home, "SELECT page_id, revision_id FROM rejected") == [(1, 2)]
    assert len(sql(home, KEYS)) == 2


def test_an_open_reader_neither_blocks_a_run_nor_loses_its_data(home, deliver):
    deliver(1, Edit(1, 1, lakes()))
    with duckdb.connect(home / "natkey.duckdb", read_only=True) as plain, connect(home) as ours:
        deliver(2, Edit(2, 2, cups()))
        assert len(plain.execute(KEYS).fetchall()) == len(ours.execute(KEYS).fetchall()) == 1
        assert len(sql(home, KEYS)) == 2


def test_two_runs_at_once_both_land(home, deliver):
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda day: deliver(day, Edit(day, day, lakes())), [1, 2]))
    assert sql(home, "SELECT page_id FROM current_keys ORDER BY ALL") == [(1,), (2,)]


def test_a_run_killed_just_before_publishing_is_published_by_the_next_reader(
    home, deliver, monkeypatch
):
    deliver(1, Edit(1, 1, lakes()))
    with monkeypatch.context() as patch:
        patch.setattr(warehouse, "publish", lambda home: None)
        deliver(2, Edit(2, 2, cups()))
    assert len(sql(home, KEYS)) == 2


def test_a_moved_home_is_published_again(tmp_path, home, deliver):
    deliver(1, Edit(1, 1, lakes()))
    before = sql(home, KEYS)
    assert sql(home.rename(tmp_path / "it's [a] new*home=1"), KEYS) == before


def test_a_home_of_a_later_format_is_refused(home, deliver):
    deliver(1, Edit(1, 1, lakes()))
    (home / "natkey.json").write_text('{"format": 99}')
    with pytest.raises(HomeError, match="Upgrade natkey"):
        connect(home)


@pytest.mark.parametrize(("files", "workers"), [(5, 2), (1, 2), (1, 1)])
def test_the_result_does_not_depend_on_how_the_work_is_divided(
    tmp_path, home, monkeypatch, files, workers
):
    edits = random_edits(1, pages=12, edits=120)
    paths = [write_dump(tmp_path / f"{at}.xml", edits[at::files]) for at in range(files)]
    run(paths, home=tmp_path / "one", date="2026-02-01", workers=1)
    monkeypatch.setattr(scanning, "read_batches", partial(scanning.read_batches, size=2000))
    monkeypatch.setattr(scanning, "PARCEL_SIZES", (4000, 8000))
    monkeypatch.setattr(context, "MIN_SLICE", 10)
    monkeypatch.setattr(context, "MAX_SLICE", 150)
    run(paths, home=home, date="2026-02-01", workers=workers)
    assert len(list(home.glob("data/revisions/testwiki/*"))) > 3 or workers == 1
    assert len(list(home.glob("data/table_histories/testwiki/*"))) > 3
    for view in ("current_keys", "table_versions", "table_cells", "row_changes", "table_joins"):
        statement = f"FROM {view} ORDER BY ALL"
        assert sql(home, statement) == sql(tmp_path / "one", statement)


def test_a_client_that_opened_the_file_to_write_keeps_its_files(home, deliver):
    deliver(1, Edit(1, 1, lakes()))
    files = list(home.glob("data/table_versions/testwiki/*"))
    with duckdb.connect(home / "natkey.duckdb") as plain:
        plain.execute("CREATE TABLE mine AS SELECT 1")
        deliver(2, Edit(1, 2, lakes(6)))
        publish_and_tidy(Home.at(home), fully=True)
        assert all(path.exists() for path in files)
        assert plain.execute("SELECT row_count FROM current_keys").fetchall() == [(4,)]
        assert sql(home, "SELECT row_count FROM current_keys") == [(6,)]


def test_no_number_of_failing_tables_on_one_page_stops_a_wiki(home, deliver, monkeypatch):
    monkeypatch.setattr(slices, "MAX_FAILURES", 2)
    monkeypatch.setattr(key_features, "describe", lambda targets: 1 / 0)
    deliver(1, Edit(1, 1, "".join(map(lakes, range(2, 6)))))
    assert sql(home, "SELECT count(*) FROM rejected") == [(4,)]


def test_compacting_frees_what_a_failed_first_run_left(tmp_path, home):
    (bad := tmp_path / "b.xml").write_text("<mediawiki><page>")
    with pytest.raises(InputError):
        run([write_dump(tmp_path / "a.xml", [Edit(1, 1, lakes())]), bad], home=home, workers=1)
    assert list(home.rglob("*.parquet"))
    publish_and_tidy(Home.at(home), fully=True)
    assert not list(home.rglob("*.parquet"))


def test_templates_alone_go_to_no_wiki_unasked(home, deliver):
    deliver(1, Edit(1, 1, lakes()))
    path = deliver(1, Edit(1, 1, cups()), wiki="warehouse")
    with pytest.raises(InputError, match="testwiki or warehouse"):
        run(home=home, templates=path)


def test_a_table_of_15000_columns_holds_up_neither_its_load_nor_the_next(home, deliver):
    columns = range(15_000)
    wide = wikitable([f"c{at}" for at in columns], [[f"{r}{at}" for at in columns] for r in "xyz"])
    deliver(1, Edit(1, 1, wide), Edit(2, 2, cups()))
    deliver(2, Edit(3, 3, lakes()))
    found = sql(home, "SELECT len(column_names), key_names FROM current_keys ORDER BY page_id")
    assert found == [(15_000, None), (2, ["Year"]), (3, ["Lake"])]
