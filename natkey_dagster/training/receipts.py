"""What a step made, and from which versions. It is made again when they differ."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from xxhash import xxh3_64

from natkey_dagster.atomic import write_atomically
from natkey_dagster.errors import HomeError
from natkey_dagster.pipeline.engine.graph import BY_NAME
from natkey_dagster.pipeline.engine.provenance import digest, overall_version, warehouse_version
from natkey_dagster.pipeline.engine.stage import Versions
from natkey_dagster.store.checks import offences
from natkey_dagster.store.home import Home
from natkey_dagster.store.lake import Lake
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.tracking import latest_run
from natkey_dagster.store.writing import CatalogueError
from natkey_dagster.training.steps import SOURCES, STEPS, Step

Facts = dict[str, Any]
NEVER_MADE = "INITIAL"
"""The version of an input that the home lacks, as Dagster spells it."""


class Receipt(NamedTuple):
    data_version: str
    code_version: str
    inputs: Versions
    settings: dict[str, Any]
    facts: Facts
    """Figures that its asset shows."""
    sizes: dict[str, int]
    """Of its files, by name."""
    mlflow_run: str | None


def receipt_of(home: Home, name: str) -> Receipt | None:
    """None unless the home still holds what the step made."""
    step = STEPS[name]
    try:
        receipt = Receipt(**json.loads(_path(home, name).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return None
    is_active = step.model_id is None or step.model_id(home) == receipt.data_version
    return receipt if is_active and receipt.sizes == _sizes(home, step) else None


def version_of(home: Home, name: str) -> str | None:
    """The data version of any asset. None if it has not been made."""
    if name in SOURCES:
        return SOURCES[name](home)
    if name not in STEPS:
        loads = (load for ledger in Ledger.all(Lake.of(home)) for load in ledger.published)
        return (
            overall_version(loads, BY_NAME[name]) if name in BY_NAME else warehouse_version(loads)
        )
    if model_id := STEPS[name].model_id:
        return model_id(home)
    receipt = receipt_of(home, name)
    return receipt and receipt.data_version


def make(
    home: Home,
    name: str,
    build: Callable[[], Facts | None],
    settings: Mapping[str, Any] | None = None,
    force: bool = False,
) -> bool:
    """Build a step unless its code, inputs and settings are as before, and say whether it did."""
    step = STEPS[name]
    with home.create().lock(lock_name(name)):
        inputs, old = _inputs(home, step), receipt_of(home, name)
        if missing := ", ".join(each for each, used in inputs.items() if used == NEVER_MADE):
            raise HomeError(f"{name} needs {missing}, which {home.root} lacks. Materialize that.")
        wanted = (step.code_version, inputs, json.loads(json.dumps(settings or {})))
        if old and not force and (old.code_version, old.inputs, old.settings) == wanted:
            return False
        record(home, name, build(), settings, inputs)
        return True


def record(
    home: Home,
    name: str,
    facts: Facts | None = None,
    settings: Mapping[str, Any] | None = None,
    inputs: Versions | None = None,
) -> None:
    """Note that a step has been built: by default, from its inputs as they are now."""
    step, facts = STEPS[name], facts or {}
    for path in step.stored(home)[:1]:
        if step.dataset and (found := offences(step.dataset, pl.read_parquet(path, glob=False))):
            path.unlink()
            raise CatalogueError(name, found)
    receipt = Receipt(
        data_version=step.model_id(home) if step.model_id else _content_version(home, step, facts),
        code_version=step.code_version,
        inputs=inputs or _inputs(home, step),
        settings=dict(settings or {}),
        facts=facts,
        sizes=_sizes(home, step),
        mlflow_run=latest_run(home, name),
    )
    write_atomically(_path(home, name), json.dumps(receipt._asdict(), indent=1).encode())


def lock_name(step: str) -> str:
    return f"step.{step}"


def _inputs(home: Home, step: Step) -> Versions:
    return {name: version_of(home, name) or NEVER_MADE for name in step.needs}


def _content_version(home: Home, step: Step, facts: Facts) -> str:
    return digest(list(map(_file_digest, step.stored(home))) or facts)


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_64).hexdigest()


def _sizes(home: Home, step: Step) -> dict[str, int]:
    return {path.name: path.stat().st_size for path in step.stored(home)}


def _path(home: Home, name: str) -> Path:
    return home.root / "receipts" / f"{name}.json"
