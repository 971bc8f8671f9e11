import shlex
import shutil

import pytest

from natkey_dagster import connect, run
from natkey_dagster.errors import DamageError, HomeError
from natkey_dagster.pipeline import checking
from natkey_dagster.pipeline.engine.workers import Workers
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
