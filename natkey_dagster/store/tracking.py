"""A home's MLflow store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from natkey_dagster.store.home import Home

if TYPE_CHECKING:
    from mlflow import ActiveRun


def tracking_uri(home: Home) -> str:
    return f"sqlite:///{home.root / 'mlflow.db'}"


@contextmanager
def mlflow_run(home: Home, experiment: str, name: str) -> Iterator["ActiveRun"]:
    """Start a run in the home's store. Import `mlflow` inside the block, after telemetry is off."""
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    import mlflow

    with home.create().lock("mlflow"):
        mlflow.set_tracking_uri(tracking_uri(home))
        mlflow.set_registry_uri(tracking_uri(home))
        if mlflow.get_experiment_by_name(experiment) is None:
            mlflow.create_experiment(experiment, (home.root / "mlartifacts" / experiment).as_uri())
        mlflow.set_experiment(experiment)
    with mlflow.start_run(run_name=name) as run:
        yield run
