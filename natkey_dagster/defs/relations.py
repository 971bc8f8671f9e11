"""The assets that lead from a knowledge graph to the relation models."""

from collections.abc import Callable
from typing import Any

import dagster as dg
import pyarrow as pa

from natkey_dagster.defs.described import described, materialized
from natkey_dagster.defs.resources import HomeResource
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.relations import (
    HEADER_MAP,
    KNOWLEDGE_GRAPH,
    RELATION_ABLATION,
    SYNTHETIC_TABLES,
)
from natkey_dagster.store.home import Home
from natkey_dagster.training.relations import datasets
from natkey_dagster.training.relations.evaluation import build_ablation
from natkey_dagster.training.relations.sources import Sources
from natkey_dagster.training.relations.training import build_model

GROUP = "relations"
SKIPPED = {"skipped": "The home has no graph. Run `natkey train relations --graph GRAPH` once."}


@dg.asset(**described(KNOWLEDGE_GRAPH), group_name=GROUP)
def knowledge_graph(home: HomeResource) -> dg.MaterializeResult:
    return _dataset(KNOWLEDGE_GRAPH, home, datasets.build_graph)


@dg.asset(kinds={"tantivy"}, group_name=GROUP)
def context_index(home: HomeResource) -> dg.MaterializeResult:
    """A full-text index of paragraphs, in which the rows of synthetic tables find contexts."""
    count = _built(home, datasets.build_context_index)
    return dg.MaterializeResult(metadata=SKIPPED if count is None else {"paragraphs": count})


@dg.asset(**described(HEADER_MAP), group_name=GROUP)
def header_map(home: HomeResource) -> dg.MaterializeResult:
    return _dataset(HEADER_MAP, home, datasets.build_header_map)


@dg.asset(
    **described(SYNTHETIC_TABLES),
    deps=[knowledge_graph, context_index, header_map],
    group_name=GROUP,
)
def synthetic_tables(home: HomeResource) -> dg.MaterializeResult:
    return _dataset(SYNTHETIC_TABLES, home, datasets.build_synthetic_tables)


@dg.asset(
    deps=[knowledge_graph, synthetic_tables], kinds={"scikitlearn", "mlflow"}, group_name=GROUP
)
def relation_model(home: HomeResource) -> dg.MaterializeResult:
    """The default relation model, which `natkey relations` and `relation_predictions` use."""
    if (model := _built(home, build_model)) is None:
        return dg.MaterializeResult(metadata=SKIPPED)
    facts = {"id": model.id, "relations": len(model.iris), "threshold": model.threshold}
    return dg.MaterializeResult(metadata=facts, data_version=dg.DataVersion(model.id))


@dg.asset(
    **described(RELATION_ABLATION),
    deps=[knowledge_graph, context_index, header_map, synthetic_tables, relation_model],
    group_name=GROUP,
)
def relation_ablation(home: HomeResource) -> dg.MaterializeResult:
    return _dataset(RELATION_ABLATION, home, build_ablation)


def _dataset(
    dataset: Dataset, home: HomeResource, build: Callable[[Home, Sources], pa.Table]
) -> dg.MaterializeResult:
    table = _built(home, build)
    return materialized(dataset, [], SKIPPED) if table is None else materialized(dataset, [table])


def _built(resource: HomeResource, build: Callable[[Home, Sources], Any]) -> Any:
    """None without a graph. The asset still materializes, or Dagster would skip the warehouse."""
    home = resource.open()
    with home.lock("relations"):
        if (sources := Sources.recorded(home)) is None:
            dg.get_dagster_logger().info(SKIPPED["skipped"])
            return None
        return build(home, sources)
