"""A home's MLflow store."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from natkey_dagster.atomic import replacing
from natkey_dagster.store.home import Home

if TYPE_CHECKING:
    from mlflow import ActiveRun

ARTIFACTS = "mlartifacts"
OPENS_ON_ITS_RUNS = {"mlflow.experimentKind": "custom_model_development"}
ARTIFACT_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)
"""Where MLflow keeps absolute paths, which it offers no call to change."""


def tracking_uri(home: Home) -> str:
    """The store's address, once it exists and knows where the home is now."""
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    database, artifacts = home.root / "mlflow.db", (home.root / ARTIFACTS).as_uri()
    with home.create().lock("mlflow"):
        if not database.exists():
            _create(database)
        _relocate(database, artifacts)
    return _address(database)


@contextmanager
def mlflow_run(home: Home, experiment: str, name: str) -> Iterator["ActiveRun"]:
    """Start a run in the home's store. Import `mlflow` inside the block, after telemetry is off."""
    address = tracking_uri(home)
    import mlflow

    with home.lock("mlflow"):
        mlflow.set_tracking_uri(address)
        mlflow.set_registry_uri(address)
        if mlflow.get_experiment_by_name(experiment) is None:
            artifacts = (home.root / ARTIFACTS / experiment).as_uri()
            mlflow.create_experiment(experiment, artifacts, OPENS_ON_ITS_RUNS)
        mlflow.set_experiment(experiment)
    with mlflow.start_run(run_name=name) as run:
        yield run


def _address(database: Path) -> str:
    return f"sqlite:///{database}"


def _create(database: Path) -> None:
    """Aside, since a store whose creation was interrupted never opens again."""
    import mlflow

    logging.getLogger("mlflow.store.db.utils").setLevel(logging.WARNING)
    with replacing(database) as scratch:
        mlflow.MlflowClient(_address(scratch), _address(scratch)).search_experiments()


def _relocate(database: Path, artifacts: str) -> None:
    with closing(sqlite3.connect(database)) as store, store:
        places = store.execute("SELECT artifact_location FROM experiments").fetchall()
        found = {"".join(place.rpartition(f"/{ARTIFACTS}")[:2]) for (place,) in places}
        for old in found - {"", artifacts}:
            for table, column in ARTIFACT_COLUMNS:
                change = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
                store.execute(change, (old, artifacts))
