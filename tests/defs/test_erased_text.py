"""Erased text is in no file of a home: not in labels, models, nor Dagster's records."""

import datetime
import json

import pytest

import natkey_dagster as natkey
from natkey_dagster.cli.run import run_dumps
from natkey_dagster.defs.catching_up import catch_up
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.outputs import labelling
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.pipeline import forgetting
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.unwanted import Unwanted, find
from natkey_dagster.relations.default import training as relation_training
from natkey_dagster.sample import SAMPLE
from natkey_dagster.store import run_history
from natkey_dagster.store.relation_models import model_path
from natkey_dagster.training.keys.labels import TrainingSet, kept_labels
from natkey_dagster.training.keys.training import train
from natkey_dagster.training.relations import training
from natkey_dagster.training.relations.sources import Sources
from tests.defs.graph import FIRST, latest, launch
from tests.wikis import LAKES, Edit, cups, files_with, sql, wikitable, write_dump

MARKER = "Zqxjkv"


def holders(home):
    """The top folders of the files that hold the marker."""
    return {path.relative_to(home.root).parts[0] for path in files_with(MARKER, home.root)}


def depths(first="Mere", header="Lake"):
    return wikitable([header, "Depth"], zip([first, *LAKES[1:5]], range(5), strict=True))


def label_depths(home, page):
    (standing,) = labelling.worth_labelling(Selection.of(home, None, [page]), 1)
    labelling.save(home, standing, labelling.Answer([[1]], []))
    labelling.apply_labels(home)


def forget(home, **unwanted):
    with Workers(1) as workers:
        forgetting.forget(home, find(home, Unwanted(**unwanted)), workers)


def test_a_forgotten_page_leaves_labels_models_and_dagsters_records(home, instance, tmp_path):
    edits = [Edit(1, 1, depths(MARKER, f"{MARKER} lake"), MARKER), Edit(2, 2, cups())]
    natkey.run(write_dump(tmp_path / "dump.xml", edits), date="2026-03-01", workers=1)
    label_depths(home, MARKER)
    keys = ["key_labels", "header_thresholds", "training_features", "key_model"]
    launch(instance, None, *keys, "collected_tables", config=collecting("testwiki-1-1-0"))
    named = {"pages": [MARKER]}
    launch(instance, FIRST, "dump_files", config={"resources": {"dump": {"config": named}}})
    assert holders(home) >= {"data", "labels", "models", "keys", "dagster", "collected"}

    forget(home, titles=[MARKER])
    assert holders(home) == set()
    assert list(home.labels.iterdir()) == []
    preview = latest(instance, "key_predictions").metadata["preview"]
    assert [record.data["page_title"] for record in preview.records] == ["Page 2"]
    assert natkey.find_keys(natkey.Table([["a", "1"], ["b", "1"]], [["Name", "Depth"]]))


def collecting(table_id):
    return {"ops": {"collected_tables": {"config": {"table_id": table_id}}}}


def test_a_label_outlives_the_hidden_revision_that_it_was_made_on(home, tmp_path):
    first = Edit(1, 1, depths(MARKER) + MARKER)
    natkey.run(write_dump(tmp_path / "a.xml", [first]), date="2026-03-01", workers=1)
    label_depths(home, "Page 1")
    train(TrainingSet.gathered(home), Hyperparameters())
    assert holders(home) >= {"labels", "models"}
    later = write_dump(tmp_path / "b.xml", [Edit(1, 1, None), Edit(1, 2, depths())])
    run_dumps(home, [later], date=datetime.date(2026, 3, 2), workers=1, yes=True)
    assert holders(home) == set()
    assert [label.id for label in kept_labels(home)] == ["testwiki-1-2-0/0"]
    keys = sql(None, "SELECT table_id, key_names, model FROM current_keys")
    assert keys == [("testwiki-1-2-0", ["Depth"], "label")]
    label_depths(home, "Page 1")
    assert len(list(home.labels.iterdir())) == 1


def test_an_erasure_that_was_killed_is_finished_by_the_next_run(
    home, instance, tmp_path, monkeypatch
):
    dump = write_dump(tmp_path / "a.xml", [Edit(1, 1, depths(), MARKER), Edit(2, 2, cups())])
    natkey.run(dump, date="2026-03-01", workers=1)
    catch_up(instance, home)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(run_history, "erase", lambda *_: 1 / 0)
        forget(home, titles=[MARKER])
    assert "dagster" in holders(home)
    natkey.run(refresh=True, workers=1)
    assert holders(home) == set()


def test_a_wiki_that_is_taken_back_whole_leaves_no_text(home, instance, tmp_path):
    dump = write_dump(tmp_path / "a.xml", [Edit(1, 1, depths(MARKER), MARKER)])
    natkey.run(dump, date="2026-03-01", workers=1)
    label_depths(home, MARKER)
    cut = write_dump(tmp_path / "b.xml", [Edit(1, 2, cups(), MARKER), Edit(2, 3, cups())])
    cut.write_bytes(cut.read_bytes()[:-50])
    config = {"resources": {"dump": {"config": {"paths": [str(cut)]}}}}
    run = launch(instance, FIRST, "dump_files", config=config, raise_on_error=False)
    assert MARKER in run.failure_data_for_node("dump_files").error.message
    catch_up(instance, home)
    forget(home, date=datetime.date(2026, 3, 1))
    assert holders(home) == set()
    assert instance.all_logs(run.run_id)


def test_labels_with_ids_of_the_users_own_are_found_by_their_content(home, tmp_path):
    other = wikitable(["Isle", "Owner"], [["Ama", MARKER], ["Oki", "Ute"]])
    edits = [Edit(1, 1, depths(MARKER)), Edit(1, 2, depths()), Edit(2, 3, other)]
    natkey.run(write_dump(tmp_path / "a.xml", edits), date="2026-03-01", workers=1)

    def label(name, header, rows):
        return json.dumps({"id": name, "header": header, "rows": rows, "local_keys": [[1]]}) + "\n"

    lakes = label("lakes", ["Lake", "Depth"], [[MARKER, 0], ["Tarn", 1], ["Loch Ard", 2]])
    unrelated = label("piers", ["Pier", "Length"], [["Tarn", 1], ["South", 40]])
    home.labels.mkdir()
    (home.labels / "mine.jsonl").write_text(unrelated + lakes)
    (home.labels / "isles.jsonl").write_text(label(1, ["Isle", "Owner"], [["Ama", MARKER]]))
    train(TrainingSet.gathered(home), Hyperparameters())
    forget(home, titles=["Page 2"], revision_ids=[1])
    assert holders(home) == set()
    assert [(each.id, each.local_keys) for each in kept_labels(home)] == [
        ("piers", [[1]]),
        ("lakes", [[1]]),
    ]
    assert (home.labels / "mine.jsonl").read_text().startswith(unrelated)
    assert (home.labels / "isles.jsonl").read_text() == ""


def test_a_relation_model_that_learnt_from_the_wiki_keeps_no_text(home, tmp_path, monkeypatch):
    prose = f"{MARKER} is a lake that lies by the road.\n"
    edits = [Edit(1, 1, prose + depths(MARKER, f"{MARKER} lake")), Edit(2, 2, cups())]
    dump = write_dump(tmp_path / "a.xml", edits)
    natkey.run(dump, date="2026-03-01", workers=1)
    monkeypatch.setattr(relation_training, "TABLES", (64, 64))
    training.train(home, Sources(SAMPLE / "graph.ttl", paragraphs=dump, tables=(home.root,)))
    assert any("context_index" in path.parts for path in files_with(MARKER, home.root))
    model = model_path(home).read_bytes()
    forget(home, titles=["Page 1"])
    assert (holders(home), model_path(home).read_bytes()) == (set(), model)
