import json
import random
from dataclasses import replace

import pytest
from mlflow import MlflowClient
from typer.testing import CliRunner

from natkey_dagster.cli.main import app
from natkey_dagster.errors import InputError
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.features import Subject, describe
from natkey_dagster.keys.fitting import QUICK
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import active_folder, active_key_model
from natkey_dagster.store.tracking import tracking_uri
from natkey_dagster.tables.jsonl import from_record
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


def crates(number):
    """A table whose owner takes its last column for the key, as the shipped model does not."""
    rng = random.Random(number)
    rows = [
        [f"{name} Farm", "pears", str(rng.randint(1000, 99999))] for name in ("Oak", "Mill", "Fen")
    ]
    return {"id": number, "header": ["Name", "Fruit", "Weight"], "rows": rows, "local_keys": [[2]]}


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def key_of(model, record):
    key = model.predict(describe([Subject.of(from_record(record))]), 1)[0].key
    return key and key.columns


def registered(home):
    client = MlflowClient(tracking_uri(home), tracking_uri(home))
    return client.get_model_version_by_alias("key_model", "active").tags["id"]


def test_without_labels_the_shipped_model_is_recorded(home):
    training = train(TrainingSet.gathered(home), QUICK)
    assert (training.is_new, active_folder(home)) == (False, None)
    assert registered(home) == training.model.id == KeyModel.shipped().id


def test_labels_extend_the_base_and_stay_with_the_model(home, with_small_base, tmp_path, films):
    path = write(tmp_path / "crates.jsonl", map(crates, range(20)))
    training = train(TrainingSet.gathered(home, [path]), QUICK)
    model = active_key_model(home)
    assert registered(home) == model.id == training.model.id
    assert (key_of(KeyModel.shipped(), crates(99)), key_of(model, crates(99))) == ((0,), (2,))
    assert key_of(model, {"header": films.header, "rows": films.rows}) == (1,)
    assert not train(TrainingSet.gathered(home), QUICK).is_new

    replace(model, about=model.about | {"features": 0}).save(active_folder(home))
    with pytest.raises(InputError, match="natkey train"):
        active_key_model(home)
    train(TrainingSet.gathered(home), QUICK)
    assert active_key_model(home).id == model.id


def test_labels_that_harm_the_model_do_not_activate_it(home, with_small_base, tmp_path, films):
    headers = [["Year", "Title", "Role", "Notes"], ["Rank", "Name", "Country", "Time"]]
    headers += [["No.", "Team", "Player", "Points"], ["Date", "Film", "Album", "Ref"]]
    wrong = (
        {"header": headers[number % 4], "rows": films.rows, "local_keys": [[3]]}
        for number in range(600)
    )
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
