"""One small home for all outputs. Labels fix its keys, so that no test depends on the model."""

import shutil
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from natkey_dagster import run
from natkey_dagster.cli.main import app
from natkey_dagster.outputs.labelling import Answer, apply_labels, save
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.outputs.standing import Standing
from natkey_dagster.relations.relation import Relation
from natkey_dagster.store.home import Home
from tests.outputs.wiki import BASE, DEPTH, EDITS, KEYS
from tests.wikis import write_dump

DEPTH_MODEL = SimpleNamespace(
    id="depth",
    needs_keys=False,
    ranges={},
    checker=None,
    predict=lambda tables, subjects: [
        [Relation(0, 1, DEPTH, 0.9)] if table.column_names[1] == "Depth" else [] for table in tables
    ],
)


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    dump = write_dump(folder / "dump.xml", EDITS)
    text = dump.read_text(encoding="utf-8").replace("<dbname>", f"<base>{BASE}</base><dbname>")
    dump.write_text(text, encoding="utf-8")
    home = Home.at(folder / "home")
    with pytest.MonkeyPatch.context() as patch:
        stage = "natkey_dagster.pipeline.stages.relation_predictions"
        patch.setattr(f"{stage}.shipped_model", lambda: DEPTH_MODEL)
        run(dump, home=home.root, workers=1)
        for standing in map(Standing, Selection.of(home).histories()):
            if key := KEYS.get(standing.keyed.history.page_id):
                save(home, standing, Answer.parse(key, standing.table.width))
        apply_labels(home)
    return home


@pytest.fixture
def own_home(home, tmp_path):
    """A copy that a test may change."""
    return Home.at(shutil.copytree(home.root, tmp_path / "home"))


@pytest.fixture(scope="session")
def natkey(home):
    def invoke(*arguments, home=home, input=None):
        line = [*map(str, arguments), "--home", str(home.root)]
        result = CliRunner().invoke(app, line, input=input, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return invoke
