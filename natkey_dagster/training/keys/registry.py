"""Key models in MLflow: a run for each training, and a registered version for each model."""

from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from natkey_dagster.keys import pyfunc
from natkey_dagster.keys.examples import SHIPPED
from natkey_dagster.keys.model import MODEL_FILE, KeyModel
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import model_folder
from natkey_dagster.store.tracking import mlflow_run

EXPERIMENT = REGISTERED_NAME = "key_model"


def register(
    home: Home, model: KeyModel, own_labels: int, metrics: dict[str, float], is_active: bool
) -> str:
    """Log the model and give it a version in MLflow's registry. Returns the run's id."""
    is_shipped = model.id == KeyModel.shipped().id
    name = "shipped model" if is_shipped else f"{own_labels:,} own label" + "s" * (own_labels != 1)
    with mlflow_run(
        home, EXPERIMENT, f"{name} ({model.id[:6]}){'' if is_active else ', rejected'}"
    ) as run:
        import mlflow

        mlflow.log_params({"model_id": model.id, "own_labels": own_labels, **_parameters(model)})
        mlflow.log_metrics(model.about["held_out"] | metrics)
        mlflow.set_tags({"activated": is_active, "shipped": is_shipped})
        client = mlflow.MlflowClient()
        if not client.search_registered_models(f"name = '{REGISTERED_NAME}'"):
            client.create_registered_model(REGISTERED_NAME)
        versions = client.search_model_versions(
            f"name = '{REGISTERED_NAME}' and tags.id = '{model.id}'"
        )
        if not versions:
            source = _log_model(SHIPPED if is_shipped else model_folder(home, model.id))
            versions.append(
                client.create_model_version(
                    REGISTERED_NAME, source, run.info.run_id, {"id": model.id}
                )
            )
        if is_active:
            client.set_registered_model_alias(REGISTERED_NAME, "active", versions[0].version)
        return run.info.run_id


def _log_model(folder: Path) -> str:
    """The arrays, with the name of the module that loads them. Returns their address."""
    import mlflow

    with TemporaryDirectory() as scratch:
        mlflow.pyfunc.save_model(
            f"{scratch}/model",
            loader_module=pyfunc.__name__,
            data_path=str(folder / MODEL_FILE),
            pip_requirements=[f"natkey=={version('natkey')}"],
        )
        mlflow.log_artifacts(f"{scratch}/model", "model")
    return mlflow.get_artifact_uri("model")


def _parameters(model: KeyModel) -> dict[str, Any]:
    about, likeness = model.about, model.precedents.likeness
    return {
        **{name: about[name] for name in ("data_version", "format", "features")},
        **about["settings"],
        **about["libraries"],
        **{f"{source}_tables": count for source, count in about["tables"].items()},
        "thresholds": model.thresholds.best.tolist(),
        "header_precision": likeness.precision,
        "header_threshold": likeness.threshold,
    }
