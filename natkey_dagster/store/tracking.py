"""A home's MLflow store."""

import json
import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

from natkey_dagster.atomic import replacing, write_atomically
from natkey_dagster.store.home import Home

if TYPE_CHECKING:
    from mlflow import ActiveRun

DATABASE, ARTIFACTS = "mlflow.db", "mlartifacts"
OPENS_ON_ITS_RUNS = {"mlflow.experimentKind": "custom_model_development"}
ARTIFACT_COLUMNS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)
"""Where MLflow keeps absolute paths, which it offers no call to change."""
PORTS = {"dagster": 3000, "mlflow": 5000}
_RUNS_VIEW = "workflowType=machine_learning"
"""Without it, a fresh browser gets a view that has no runs."""

dagster_run: ContextVar[str | None] = ContextVar("dagster_run", default=None)
"""The id of the Dagster run that does the work, if one does."""


def ui_address(home: Home, name: str) -> str:
    """Of one of PORTS: as $NATKEY_MLFLOW_URL and its like say, or where it was last served."""
    ports = json.loads(_ports(home).read_bytes()) if _ports(home).exists() else PORTS
    return os.environ.get(f"NATKEY_{name.upper()}_URL", f"http://127.0.0.1:{ports[name]}")


def remember_ports(home: Home, dagster: int, mlflow: int) -> None:
    write_atomically(_ports(home), json.dumps({"dagster": dagster, "mlflow": mlflow}).encode())


def run_url(home: Home, run_id: str) -> str | None:
    question = "SELECT experiment_id FROM runs WHERE run_uuid = ?"
    for (experiment,) in _rows(home, question, run_id):
        return f"{ui_address(home, 'mlflow')}/#/experiments/{experiment}/runs/{run_id}?{_RUNS_VIEW}"
    return None


def first_page(home: Home) -> str:
    """The runs of the experiment that was used last, as a path on MLflow's server."""
    newest = _rows(home, "SELECT experiment_id FROM runs ORDER BY start_time DESC LIMIT 1")
    return f"/#/experiments/{newest[0][0] if newest else 0}/runs?{_RUNS_VIEW}"


def latest_run(home: Home, experiment: str) -> str | None:
    """The id of the experiment's newest run that has no parent."""
    question = """
        SELECT run_uuid FROM runs JOIN experiments USING (experiment_id)
        WHERE experiments.name = ?
        AND run_uuid NOT IN (SELECT run_uuid FROM tags WHERE key = 'mlflow.parentRunId')
        ORDER BY start_time DESC LIMIT 1
    """
    return next((run_id for (run_id,) in _rows(home, question, experiment)), None)


def tracking_uri(home: Home) -> str:
    """The store's address, once it exists and knows where the home is now."""
    os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"
    database, artifacts = home.root / DATABASE, (home.root / ARTIFACTS).as_uri()
    with home.create().lock("mlflow"):
        if not database.exists():
            _create(database)
        _relocate(database, artifacts)
    return _address(database)


@contextmanager
def mlflow_run(home: Home, experiment: str, name: str) -> Iterator["ActiveRun"]:
    """Start a run in the home's store, in the experiment that is named after its asset.

    Import `mlflow` inside the block, after telemetry is off.
    """
    address = tracking_uri(home)
    import mlflow

    with home.lock("mlflow"):
        mlflow.set_tracking_uri(address)
        mlflow.set_registry_uri(address)
        if mlflow.get_experiment_by_name(experiment) is None:
            artifacts = (home.root / ARTIFACTS / experiment).as_uri()
            mlflow.create_experiment(experiment, artifacts, OPENS_ON_ITS_RUNS)
        mlflow.set_experiment(experiment)
    with mlflow.start_run(run_name=name, tags=_links_to_dagster(home, experiment)) as run:
        yield run


def _links_to_dagster(home: Home, asset: str) -> dict[str, str]:
    """MLflow shows the note as the run's description."""
    address = ui_address(home, "dagster")
    note = f"[The asset `{asset}` in Dagster]({address}/assets/{asset})"
    if (run_id := dagster_run.get()) is None:
        return {"mlflow.note.content": note}
    note += f", materialized by [run {run_id[:8]}]({address}/runs/{run_id})"
    return {"mlflow.note.content": note, "dagster.run_id": run_id}


def _rows(home: Home, question: str, *values: str) -> list[Any]:
    """Read directly, since importing MLflow takes seconds."""
    if not (home.root / DATABASE).exists():
        return []
    with closing(sqlite3.connect(home.root / DATABASE)) as store:
        return store.execute(question, values).fetchall()


def _ports(home: Home) -> Path:
    return home.root / "ports.json"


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
