import json
import sys

import dagster as dg
import pytest

import natkey_dagster as natkey
from natkey_dagster import sample
from natkey_dagster.cli.main import main
from natkey_dagster.defs.catching_up import catch_up
from natkey_dagster.defs.definitions import defs
from natkey_dagster.store.home import Home
from natkey_dagster.store.tracking import tracking_uri
from tests.defs.graph import FIRST, arrive, latest, launch, stale, status, statuses, version
from tests.wikis import Edit, lakes, sql

KEYS = ["key_labels", "header_thresholds", "training_features", "key_model"]
RELATIONS = ["knowledge_graph", "context_index", "header_map", "synthetic_tables"]
RELATIONS += ["relation_model", "relation_ablation"]
BASELINE = {"config": {"protocols": ["unseen"], "other_methods": ["U"], "feature_sets": []}}


def write_label(path):
    """It makes the second column the key of each table with these headers."""
    rows = [["Ard", "1", "salt"], ["Esk", "2", "salt"]]
    label = {"id": "mine", "header": [["Lake", "Depth", "Water"]], "rows": rows}
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(label | {"global_keys": [[1]]}))
    return path


def command(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["natkey", *map(str, arguments)])
    with pytest.raises(SystemExit, match="0"):
        main()


def test_a_new_label_makes_each_asset_of_the_key_model_stale_in_turn(home, instance):
    natkey.run(arrive(1, [Edit(1, 1, lakes(2))]), workers=1)
    config = {"ops": {"key_ablation": BASELINE}}
    run = launch(instance, FIRST, *KEYS, "key_ablation", "key_predictions", config=config)
    order = [event.step_key for event in run.get_step_success_events()]
    assert order[-2:] == ["key_predictions", "key_ablation"]
    assert stale(instance, FIRST) == set()
    before = {name: version(instance, name) for name in KEYS}

    write_label(home.labels / "mine.jsonl")
    assert stale(instance, FIRST) == {"key_labels", "key_predictions"}
    launch(instance, None, "key_labels")
    assert latest(instance, "key_labels").metadata["user"].value == 1
    assert stale(instance, FIRST) == {*KEYS[1:], "key_ablation", "key_predictions"}
    config["ops"]["header_thresholds"] = {"config": {"precision": 0.8}}
    run = launch(instance, FIRST, *KEYS[1:], "key_ablation", "key_predictions", config=config)
    assert all(version(instance, name) != before[name] for name in KEYS)
    assert latest(instance, "key_ablation").metadata["status"].value == "made"
    model = version(instance, "key_model")
    assert sql(None, "SELECT key_names, model FROM current_keys") == [(["Depth"], model)]

    import mlflow

    shown = latest(instance, "key_model").metadata
    logged = mlflow.MlflowClient(tracking_uri(home)).get_run(shown["mlflow run"].value)
    assert logged.data.params["header_precision"] == "0.8"
    assert f"http://127.0.0.1:3000/runs/{run.run_id}" in logged.data.tags["mlflow.note.content"]
    page = f"experiments/{logged.info.experiment_id}/runs/{logged.info.run_id}"
    assert page in shown["in MLflow"].value

    (home.root / "keys" / "training_features.parquet").unlink()
    assert statuses(instance)["training_features"] == "MISSING"
    run = launch(instance, None, "key_model", raise_on_error=False)
    cause = run.failure_data_for_node("key_model").user_failure_data.description
    assert cause.startswith("key_model needs training_features")


def test_a_model_trained_by_command_shows_and_reaches_the_keys(instance, tmp_path, monkeypatch):
    natkey.run(arrive(1, [Edit(1, 1, lakes(2))]), workers=1)
    catch_up(instance, Home.at())
    quiet = dg.evaluate_automation_conditions(defs, instance)
    command(monkeypatch, "train", write_label(tmp_path / "mine.jsonl"))
    tick = dg.evaluate_automation_conditions(defs, instance, cursor=quiet.cursor)
    assert tick.get_requested_partitions(dg.AssetKey("key_predictions")) == {FIRST}
    assert tick.get_num_requested(dg.AssetKey("key_features")) == 0
    assert tick.get_num_requested(dg.AssetKey("key_ablation")) == 0
    assert status(instance, "key_model") == "FRESH"
    assert status(instance, "key_predictions", FIRST) == "STALE"
    assert latest(instance, "key_labels").metadata["user"].value == 1
    launch(instance, FIRST, "key_predictions")
    model = version(instance, "key_model")
    assert sql(None, "SELECT key_names, model FROM current_keys") == [(["Depth"], model)]
    assert status(instance, "key_predictions", FIRST) == "FRESH"
    assert status(instance, "row_changes", FIRST) == "STALE"


def test_a_changed_graph_makes_each_asset_of_the_relation_model_stale_in_turn(
    instance, tmp_path, monkeypatch
):
    graph, tables = tmp_path / "graph.ttl", write_label(tmp_path / "tables.jsonl")
    graph.write_text(sample.GRAPH.read_text())
    (texts := tmp_path / "texts.jsonl").write_text('{"text": "Ambry has a quay."}')
    given = ["--graph", graph, "--tables", tables, "--paragraphs", texts]
    command(monkeypatch, "train", "relations", *given)
    assert {status(instance, name) for name in RELATIONS} == {"FRESH"}
    before = {name: version(instance, name) for name in RELATIONS}

    graph.write_text(graph.read_text().replace("builder", "maker"))
    tables.write_text(sample.LABELS.read_text())
    texts.write_text('{"text": "Ambry has a quay."}\n{"text": "Eskar has none."}')
    assert stale(instance) == {*RELATIONS[:3], "relation_model"}
    launch(instance, None, *RELATIONS[:3])
    assert stale(instance) == set(RELATIONS[3:])
    launch(instance, None, *RELATIONS[3:])
    assert stale(instance) == set()
    assert [name for name in RELATIONS[:5] if version(instance, name) == before[name]] == []
    assert latest(instance, "context_index").metadata["paragraphs"].value == 2
    assert latest(instance, "relation_ablation").metadata["status"].value == "made"
