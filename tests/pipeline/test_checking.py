import shlex
import shutil

import pytest
from typer.testing import CliRunner

from natkey_dagster import connect, run
from natkey_dagster.cli.main import app
from natkey_dagster.errors import DamageError, HomeError
from natkey_dagster.keys.label_archive import ARCHIVE_FILE
from natkey_dagster.pipeline import checking
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.ingest import guards
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from tests.wikis import Edit, cups, everything, lakes, write_dump


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    dumps = [[Edit(1, 1, lakes(3)), Edit(2, 2, cups())], [Edit(1, 3, lakes(5))]]
    for day, edits in enumerate(dumps, 1):
        run(write_dump(folder / f"testwiki-2026020{day}.xml", edits), home=folder / "home")
    return folder / "home", everything(folder / "home")


@pytest.fixture
def home(whole, tmp_path):
    return shutil.copytree(whole[0], tmp_path / "home")


def file_of(home, dataset, is_ends=False):
    parts = Ledger(Lake.of(Home.at(home)), "testwiki").parts
    return (
        home / "data" / next(p.path for p in parts if (p.dataset, p.is_ends) == (dataset, is_ends))
    )


def flip(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def found(home):
    return [each.file for each in checking.damaged_files(Home.at(home))]


def test_whatever_is_derived_is_named_and_made_again(home, whole):
    connect(home).close()
    damaged = [file_of(home, "table_rows"), file_of(home, "table_versions", is_ends=True)]
    flip(damaged[0])
    with pytest.raises(DamageError, match=rf"{damaged[0].name} is damaged.*natkey check"):
        connect(home)
    damaged[1].unlink()
    damaged.append(file_of(home, "key_predictions"))
    damaged[2].write_bytes(damaged[2].read_bytes()[:100])
    assert sorted(found(home)) == sorted(map(str, damaged))
    checking.repair(Home.at(home), Workers(1))
    assert found(home) == checking.dumps_to_run(Home.at(home)) == []
    assert everything(home) == whole[1]


@pytest.mark.parametrize("damage", [flip, lambda path: path.unlink()])
def test_a_lost_ledger_rolls_nothing_back(home, whole, damage):
    damage(home / "data/ledger/testwiki/ledger.json")
    with pytest.raises(DamageError, match=r"ledger\.json"):
        connect(home)
    checking.repair(Home.at(home), Workers(1))
    assert everything(home) == whole[1]


def test_without_both_copies_of_a_ledger_nothing_is_shown_or_deleted(home, deliver):
    shutil.rmtree(home / "data/ledger")
    files = set(home.rglob("*.parquet"))
    with pytest.raises(DamageError, match=r"ledger\.json is missing"):
        deliver(3, Edit(1, 4, lakes(6)))
    checked = CliRunner().invoke(app, ["check", "--repair", "--home", str(home)])
    assert (checked.exit_code, "restore it from a backup" in checked.output) == (1, True)
    assert set(home.rglob("*.parquet")) == files


def test_a_home_without_its_data_is_not_taken_for_empty(home):
    shutil.rmtree(home / "data")
    with pytest.raises(DamageError, match="missing"):
        connect(home)


def test_lost_sources_come_back_with_the_dump_that_is_named(home, whole, deliver):
    file_of(home, "table_sources").unlink()
    checking.repair(Home.at(home), Workers(1))
    [command] = checking.dumps_to_run(Home.at(home))
    assert everything(home) == whole[1]
    with pytest.raises(HomeError, match=r"testwiki-20260201\.xml"):
        deliver(3, Edit(1, 4, lakes(6)))
    run(shlex.split(command)[2], home=home, workers=1)
    assert checking.dumps_to_run(Home.at(home)) == []
    assert everything(home) == whole[1]


def test_the_dump_is_named_also_if_a_forgotten_date_stored_its_sources(tmp_path, deliver, forget):
    home = tmp_path / "other"
    deliver(1, Edit(1, 1, lakes(3)), into=home)
    kept = deliver(2, Edit(1, 1, lakes(3)), into=home)
    forget(day=1, of=home)
    file_of(home, "table_sources").unlink()
    checking.repair(Home.at(home), Workers(1))
    assert [shlex.split(each)[2] for each in checking.dumps_to_run(Home.at(home))] == [str(kept)]


def test_a_repair_that_was_cut_off_shows_no_partial_views(home, whole, monkeypatch):
    (lost := file_of(home, "key_predictions")).unlink()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(checking, "finish", lambda *arguments: 1 / 0)
        checking.repair(Home.at(home), Workers(1))
    assert found(home) == [str(lost)]
    with pytest.raises(DamageError, match="not yet repaired"):
        connect(home)
    checking.repair(Home.at(home), Workers(1))
    assert everything(home) == whole[1]


@pytest.mark.parametrize("name", ["natkey.json", "natkey.duckdb"])
@pytest.mark.parametrize("damage", [lambda path: path.write_text("{"), lambda path: path.unlink()])
def test_the_settings_and_the_duckdb_file_are_checked_too(home, whole, name, damage):
    damage(home / name)
    checked = CliRunner().invoke(app, ["check", "--home", str(home)])
    assert (checked.exit_code, name in checked.output) == (1, True)
    assert CliRunner().invoke(app, ["check", "--repair", "--home", str(home)]).exit_code == 0
    assert everything(home) == whole[1]


def test_a_damaged_model_is_named(home):
    (folder := home / "models/keys/1").mkdir(parents=True)
    (folder / "model.npz").write_text("PK")
    (folder.parent / "active").write_text("1")
    assert found(home) == [str(folder / "model.npz"), str(folder / ARCHIVE_FILE)]


@pytest.mark.parametrize("pattern", ["files/testwiki/*.json", "revisions/testwiki/*"])
def test_damage_to_what_an_interrupted_run_left_does_no_harm(pattern, tmp_path, monkeypatch):
    home, dump = tmp_path / "new", write_dump(tmp_path / "a.xml", [Edit(1, 1, lakes())])
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(guards, "refuse_conflicts", lambda *arguments: 1 / 0)
        run(dump, home=home, workers=1)
    next((home / "data").glob(pattern)).write_text("{")
    run(dump, home=home, workers=1)
    assert len(everything(home)["current_keys"]) == 1
