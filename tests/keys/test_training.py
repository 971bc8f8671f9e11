import gzip
import json
import random
import shutil

import mlflow
import numpy as np
import polars as pl
import pytest
from mlflow import MlflowClient
from typer.testing import CliRunner

from natkey_dagster.cli.main import app
from natkey_dagster.errors import HomeError
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.labels import read_labels
from natkey_dagster.keys.learning.hyperparameters import QUICK, Hyperparameters
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.synthetic_tables import made_up_exports
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import active_folder, active_key_model
from natkey_dagster.store.tracking import tracking_uri
from natkey_dagster.tables.jsonl import from_record
from natkey_dagster.training.keys import building, datasets
from natkey_dagster.training.keys.labels import TrainingSet
from natkey_dagster.training.keys.training import train


@pytest.fixture(scope="module")
def tracked_home(tmp_path_factory):
    """One for all these tests, since MLflow takes seconds to set up a store."""
    return Home.at(tmp_path_factory.mktemp("home")).create()


@pytest.fixture
def home(tracked_home):
    (tracked_home.models / "keys" / "active").unlink(missing_ok=True)
    return tracked_home


@pytest.fixture
def with_small_base(monkeypatch, small_base):
    monkeypatch.setattr(Examples, "shipped", lambda: small_base)
    monkeypatch.setattr(Examples, "shipped_labels", lambda: small_base.labels)


def crates(number, *header):
    """A table whose owner takes its last column for the key, as the shipped model does not."""
    rng = random.Random(number)
    rows = [
        [f"{name} Farm", "pears", str(rng.randint(1000, 99999))] for name in ("Oak", "Mill", "Fen")
    ]
    header = header or ["Name", "Fruit", "Weight"]
    return {"id": number, "header": list(header), "rows": rows, "local_keys": [[2]]}


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def registered(home):
    client = MlflowClient(tracking_uri(home), tracking_uri(home))
    return client.get_model_version_by_alias("key_model", "active").tags["id"]


def natkey(home, *arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--home", str(home.root)])
    assert result.exit_code == 0, result.exception
    return result.stdout


def test_without_labels_the_shipped_model_is_recorded_and_mlflow_loads_it(home, films):
    training = train(TrainingSet.gathered(home), QUICK)
    assert (training.is_new, active_folder(home)) == (False, None)
    assert registered(home) == training.model.id == KeyModel.shipped().id
    loaded = mlflow.pyfunc.load_model("models:/key_model@active")
    frame = pl.DataFrame(films.rows, films.header[0], orient="row")
    answers = loaded.predict(frame) + loaded.predict([{"header": films.header, "rows": films.rows}])
    assert [each["key"]["columns"] for each in answers] == [(1,), (1,)]
    assert not list(home.root.rglob("*.pkl"))


def test_a_few_labels_change_no_table_with_other_headers(home, tmp_path, small_base, key_of):
    natkey(home, "train", write(tmp_path / "few.jsonl", map(crates, range(5))))
    model, arguments = active_key_model(home), (small_base.features, len(small_base))
    assert key_of(from_record(crates(99)), model) == (2,)
    assert model.predict(*arguments) == KeyModel.shipped().predict(*arguments)
    assert "no new labels" in natkey(home, "train")


def test_fresh_returns_to_the_shipped_model_whatever_the_home_holds(home, key_of):
    home.labels.mkdir(exist_ok=True)
    saved = write(home.labels / "crates.jsonl", [crates(1)])

    def state():
        model = active_key_model(home)
        return model.id == KeyModel.shipped().id, key_of(from_record(crates(99)), model)

    assert state() == (True, (2,))
    natkey(home, "train")
    assert state() == (False, (2,))
    assert "shipped model" in natkey(home, "train", "--fresh")
    assert state() == (True, (0,))
    natkey(home, "train")
    assert state() == (False, (2,))
    saved.unlink()


def test_many_labels_teach_tables_with_other_headers(
    home, with_small_base, tmp_path, films, key_of
):
    records = (crates(at, "Name", f"Fruit {'abcdef'[at % 6]}", "Weight") for at in range(40))
    path = write(tmp_path / "crates.jsonl", records)
    training = train(TrainingSet.gathered(home, [path]), QUICK)
    model, other = active_key_model(home), from_record(crates(99, "Name", "Produce", "Weight"))
    assert registered(home) == model.id == training.model.id
    assert (key_of(other), key_of(other, model), key_of(films, model)) == ((0,), (2,), (1,))
    assert not train(TrainingSet.gathered(home), QUICK).is_new


def test_a_model_of_format_1_is_made_again_from_its_labels(tmp_path, key_of):
    home, record = Home.at(tmp_path).create(), crates(1)
    table = {"rows": record["rows"], "header": [record["header"]], "markup": None}
    history = {"id": "1", "versions": [{"table": table, "column_ids": [0, 1, 2]}], "page_id": 0}
    label = {"format": 1, "id": "1", "source": "tables", "wiki": "", "global_keys": []}
    label |= {"local_keys": [[2]], "subject": {"history": history, "version": 0}}
    (old := home.models / "keys" / "0123abcd").mkdir(parents=True)
    np.savez(old / "model.npz", about=np.frombuffer(b'{"format": 1, "features": 1}', np.uint8))
    (old / "labels.jsonl.gz").write_bytes(gzip.compress(json.dumps(label).encode()))
    (old.parent / "active").write_text(old.name)

    assert key_of(from_record(crates(99)), active_key_model(home)) == (2,)
    assert active_folder(home) != old
    assert [each.id for each in TrainingSet.gathered(home).own] == ["1"]


def test_each_dataset_is_made_from_those_before_it_alone(home, with_small_base):
    shutil.rmtree(home.root / "keys", ignore_errors=True)
    for step in (datasets.store_training_features, datasets.stored_likeness):
        with pytest.raises(HomeError, match="Materialize"):
            step(home)
    home.labels.mkdir(exist_ok=True)
    saved = write(home.labels / "crates.jsonl", [crates(1)])
    datasets.store_labels(home)
    version = TrainingSet.gathered(home).examples.version
    saved.unlink()
    datasets.store_header_thresholds(home, 0.7)
    datasets.store_training_features(home)
    stored, likeness = datasets.stored_training_set(home), datasets.stored_likeness(home)
    assert stored.examples.version == version
    run_id = train(stored, Hyperparameters(), likeness).run_id
    run = MlflowClient(tracking_uri(home)).get_run(run_id)
    assert (run.data.params["header_precision"], run.data.params["data_version"]) == (
        "0.7",
        version,
    )
    assert run.info.run_name.startswith("1 own label")
    assert active_key_model(home).precedents.likeness == likeness


def test_help_lists_the_options_and_the_other_model():
    assert all(
        w in CliRunner().invoke(app, ["train", "--help"]).stdout for w in ("--fresh", "relations")
    )


def test_labels_that_harm_the_model_do_not_activate_it(home, with_small_base, tmp_path, films):
    base = Examples.shipped().described
    headers = [base.names[at : at + 4] for at in base.columns.starts[base.columns.sizes >= 4]]
    rows = [[str(2001 + at), *row[1:3], f"{at * 7}.5"] for at, row in enumerate(films.rows)]
    wrong = ({"header": header, "rows": rows, "local_keys": [[3]]} for header in headers * 2)
    training = train(TrainingSet.gathered(home, [write(tmp_path / "wrong.jsonl", wrong)]), QUICK)
    assert training.comparisons["base"].is_worse
    assert (training.is_active, active_key_model(home).id) == (False, KeyModel.shipped().id)


def test_evaluate_logs_one_comparable_run_per_method(home, with_small_base):
    options = "--quick --protocol unseen --method U --method LS-header --format jsonl"
    result = CliRunner().invoke(app, ["evaluate", *options.split(), "--home", str(home.root)])
    assert result.exit_code == 0, result.exception
    printed = {row["method"]: row["any_f1"] for row in map(json.loads, result.stdout.splitlines())}
    client = MlflowClient(tracking_uri(home))
    runs = client.search_runs([client.get_experiment_by_name("key_ablation").experiment_id])
    children = [run for run in runs if "mlflow.parentRunId" in run.data.tags]
    assert {run.data.params["method"]: run.data.metrics["any_f1"] for run in children} == printed
    assert children[0].data.metrics.keys() == children[1].data.metrics.keys()
    artifacts = client.list_artifacts(children[0].data.tags["mlflow.parentRunId"], "unseen")
    assert {each.path.removeprefix("unseen/") for each in artifacts} == {
        "arity.json",
        "gain_ratios.json",
        "precision_recall.png",
    }


def test_a_built_model_comes_with_its_examples(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "made_up_exports", lambda: made_up_exports(48))
    label_sets = read_labels(write(tmp_path / "crates.jsonl", map(crates, range(5))))
    model = building.build(label_sets, tmp_path, QUICK)
    assert KeyModel.load(tmp_path).about["tables"] == {"tables": 5, "exports": 48}
    assert Examples.load(tmp_path).version == model.about["data_version"]
