"""A home's key models: each in a folder of its own, one of them active, all in MLflow."""

from pathlib import Path
from typing import Any

from natkey_dagster.atomic import write_atomically
from natkey_dagster.keys.examples import SHIPPED
from natkey_dagster.keys.model import MODEL_FILE, KeyModel
from natkey_dagster.store.home import Home
from natkey_dagster.store.tracking import mlflow_run

EXPERIMENT = REGISTERED_NAME = "key_model"


def model_folder(home: Home, model_id: str) -> Path:
    return home.models / "keys" / model_id


def active_folder(home: Home) -> Path | None:
    """None while the shipped model is in use."""
    pointer = _pointer(home)
    return model_folder(home, pointer.read_text().strip()) if pointer.exists() else None


def active_key_model(home: Home) -> KeyModel:
    """The model that the home last accepted, or else the shipped one."""
    folder = active_folder(home)
    return KeyModel.load(folder) if folder else KeyModel.shipped()


def active_key_model_id(home: Home) -> str:
    folder = active_folder(home)
    return folder.name if folder else KeyModel.shipped().id


def activate(home: Home, model: KeyModel) -> None:
    if model.id == KeyModel.shipped().id:
        _pointer(home).unlink(missing_ok=True)
    else:
        write_atomically(_pointer(home), f"{model.id}\n".encode())


def register(home: Home, model: KeyModel, metrics: dict[str, float], is_active: bool) -> str:
    """Log the model and give it a version in MLflow's registry. Returns the run's id."""
    is_shipped = model.id == KeyModel.shipped().id
    with mlflow_run(home, EXPERIMENT, f"shipped {model.id}" if is_shipped else model.id) as run:
        import mlflow

        mlflow.log_params({"model_id": model.id, **model.about["settings"], **_parameters(model)})
        mlflow.log_metrics(model.about["held_out"] | metrics)
        mlflow.set_tags({"activated": is_active, "shipped": is_shipped})
        client = mlflow.MlflowClient()
        if not client.search_registered_models(f"name = '{REGISTERED_NAME}'"):
            client.create_registered_model(REGISTERED_NAME)
        versions = client.search_model_versions(
            f"name = '{REGISTERED_NAME}' and tags.id = '{model.id}'"
        )
        if not versions:
            folder = SHIPPED if is_shipped else model_folder(home, model.id)
            mlflow.log_artifact(str(folder / MODEL_FILE), "model")
            source = mlflow.get_artifact_uri("model")
            versions.append(
                client.create_model_version(
                    REGISTERED_NAME, source, run.info.run_id, {"id": model.id}
                )
            )
        if is_active:
            client.set_registered_model_alias(REGISTERED_NAME, "active", versions[0].version)
        return run.info.run_id


def _parameters(model: KeyModel) -> dict[str, Any]:
    about = model.about
    return {
        **{name: about[name] for name in ("data_version", "format", "features", "max_arity")},
        **about["libraries"],
        **{f"{source}_tables": count for source, count in about["tables"].items()},
        "thresholds": model.thresholds.best.tolist(),
        "header_thresholds": model.neighbours.thresholds.tolist(),
    }


def _pointer(home: Home) -> Path:
    return home.models / "keys" / "active"
