"""What the steps of the key model show, and their receipts after a training by command."""

from collections import Counter

from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.store.home import Home
from natkey_dagster.training.keys import datasets
from natkey_dagster.training.keys.training import Training
from natkey_dagster.training.receipts import Facts, make, record


def build_labels(home: Home) -> Facts:
    return dict(Counter(datasets.store_labels(home)["source"].to_pylist()))


def build_features(home: Home) -> Facts:
    return {"tables": len(datasets.store_training_features(home)["id"].unique())}


def training_facts(training: Training) -> Facts:
    about = training.model.about
    return {
        "verdict": training.verdict,
        "labels version": about["data_version"],
        "labelled tables": about["tables"],
        **about["held_out"],
    }


def record_training(home: Home, training: Training) -> None:
    """An active model keeps the labels that it was given, so they are the home's from now on."""
    if training.is_active:
        make(home, "key_labels", lambda: build_labels(home), force=True)
        make(home, "training_features", lambda: build_features(home))
        settings = {name: getattr(Hyperparameters, name) for name in ("members", "trees", "epochs")}
        record(home, "key_model", training_facts(training), settings)
