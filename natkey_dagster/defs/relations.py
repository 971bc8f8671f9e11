"""The assets that lead from a knowledge graph to the relation models."""

from collections.abc import Callable
from typing import TypeVar

import dagster as dg

from natkey_dagster.defs.declaring import LAST, declared
from natkey_dagster.defs.materializing import Results, making
from natkey_dagster.defs.resources import HomeResource
from natkey_dagster.progress import say
from natkey_dagster.store.home import Home
from natkey_dagster.training.receipts import Facts
from natkey_dagster.training.relations import datasets
from natkey_dagster.training.relations.evaluation import build_ablation
from natkey_dagster.training.relations.sources import Sources
from natkey_dagster.training.relations.training import build_model, model_facts

T = TypeVar("T")

GROUP = "relations"
SKIPPED = "The home has no graph. Run `natkey train relations --graph GRAPH` once."


@dg.asset(**declared("knowledge_graph", GROUP))
def knowledge_graph(context: dg.AssetExecutionContext, home: HomeResource) -> Results:
    yield from _from_sources(context, home.open(), datasets.build_graph)


@dg.asset(**declared("context_index", GROUP), kinds={"tantivy"})
def context_index(context: dg.AssetExecutionContext, home: HomeResource) -> Results:
    """A full-text index of paragraphs, in which the rows of synthetic tables find contexts."""
    yield from _from_sources(
        context, home.open(), datasets.build_context_index, lambda count: {"paragraphs": count}
    )


@dg.asset(**declared("header_map", GROUP))
def header_map(context: dg.AssetExecutionContext, home: HomeResource) -> Results:
    yield from _from_sources(context, home.open(), datasets.build_header_map)


@dg.asset(**declared("synthetic_tables", GROUP))
def synthetic_tables(context: dg.AssetExecutionContext, home: HomeResource) -> Results:
    yield from _from_sources(context, home.open(), datasets.build_synthetic_tables)


@dg.asset(**declared("relation_model", GROUP), kinds={"scikitlearn", "mlflow"})
def relation_model(context: dg.AssetExecutionContext, home: HomeResource) -> Results:
    """The model that `natkey relations` and `relation_predictions` use: without a graph, the
    shipped one."""
    yield from _from_sources(context, home.open(), build_model, model_facts)


@dg.asset(**declared("relation_ablation", GROUP, **LAST))
def relation_ablation(context: dg.AssetExecutionContext, home: HomeResource) -> Results:
    yield from _from_sources(context, home.open(), build_ablation)


def _from_sources(
    context: dg.AssetExecutionContext,
    home: Home,
    build: Callable[[Home, Sources], T],
    facts_of: Callable[[T], Facts] = lambda _: {},
) -> Results:
    """Without a graph the asset still materializes, or Dagster would skip the warehouse."""

    def build_if_possible() -> Facts:
        with home.lock("relations"):
            if (sources := Sources.recorded(home)) is None:
                say(SKIPPED)
                return {"skipped": SKIPPED}
            return facts_of(build(home, sources))

    yield from making(context, home, build_if_possible)
