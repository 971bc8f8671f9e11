"""What `mlflow.pyfunc.load_model` makes of a registered key model. No pickle is involved."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.prediction import Key
from natkey_dagster.tables.frames import from_frame
from natkey_dagster.tables.jsonl import from_record
from natkey_dagster.tables.table import Table


class LoadedKeyModel:
    def __init__(self, model: KeyModel) -> None:
        self.model = model

    def predict(self, tables: Any, params: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        """The fields of a `Prediction` for a table, or for each in a list. A table is a data frame,
        a `Table`, or a mapping with `header` and `rows`."""
        given = tables if isinstance(tables, list) else [tables]
        features = describe([PredictionTarget.of(_as_table(each)) for each in given])
        return [
            {
                name: part._asdict() if isinstance(part, Key) else part
                for name, part in each._asdict().items()
            }
            for each in self.model.predict(features, len(given))
        ]


def _as_table(given: Any) -> Table:
    if isinstance(given, Mapping):
        return from_record(dict(given))
    return given if isinstance(given, Table) else from_frame(given)


def _load_pyfunc(path: str) -> LoadedKeyModel:
    """MLflow calls this by its name."""
    return LoadedKeyModel(KeyModel.load(Path(path)))
