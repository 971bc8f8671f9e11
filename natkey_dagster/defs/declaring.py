"""An asset's dependencies, version, columns, lineage and checks, all from its declaration."""

from typing import Any

import dagster as dg

from natkey_dagster.defs.checks import check_specs
from natkey_dagster.defs.states import DEPENDENCIES, code_version_of, dataset_of
from natkey_dagster.store.catalogue.dataset import Dataset

_When: Any = dg.AutomationCondition
WHEN_STALE = (
    (_When.any_deps_match(_When.data_version_changed()) | _When.code_version_changed())
    .since_last_handled()
    .with_label("an input or the code changed")
    & ~_When.any_deps_missing()
    & ~_When.any_deps_in_progress()
    & ~_When.in_progress()
).with_label("when stale")
LAST = {"op_tags": {"dagster/priority": "-1"}, "automation_condition": None}
"""For an evaluation: it runs only when asked to, and after everything else in its run."""


def declared(asset: str, group: str, **others: Any) -> dict[str, Any]:
    """Arguments for `dg.asset`. The asset must yield from `materializing`."""
    arguments = {
        "name": asset,
        "group_name": group,
        "deps": DEPENDENCIES[asset],
        "code_version": code_version_of(asset),
        "check_specs": check_specs(asset),
        "automation_condition": WHEN_STALE,
    }
    if dataset := dataset_of(asset):
        metadata = {
            "dagster/column_schema": _schema(dataset),
            "dagster/column_lineage": _lineage(asset, dataset),
        }
        arguments |= {
            "description": dataset.description,
            "kinds": {"parquet"},
            "metadata": metadata,
        }
    return arguments | others


def _schema(dataset: Dataset) -> dg.TableSchema:
    return dg.TableSchema(
        [
            dg.TableColumn(name, str(type_), description, dg.TableColumnConstraints(nullable))
            for name, type_, description, nullable in dataset.fields
        ]
    )


def _lineage(asset: str, dataset: Dataset) -> dg.TableColumnLineage:
    """A column comes from its namesakes. One that has none is computed from all other inputs."""
    inputs = [
        dg.TableColumnDep(dg.AssetKey(name), column)
        for name in DEPENDENCIES[asset]
        if (upstream := dataset_of(name))
        for column in upstream.types
    ]
    others = [each for each in inputs if each.column_name not in dataset.types]
    return dg.TableColumnLineage(
        {
            column: [each for each in inputs if each.column_name == column] or others
            for column in dataset.types
        }
    )
