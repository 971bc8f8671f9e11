"""Training a home's default relation model. Light to import."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from natkey_dagster.progress import say
from natkey_dagster.store.home import Home
from natkey_dagster.store.relation_models import model_path
from natkey_dagster.store.tracking import mlflow_run
from natkey_dagster.training.relations.sources import Sources

if TYPE_CHECKING:
    from natkey_dagster.relations.default.model import RelationModel

ALIGNED_TABLES = 200_000
"""The default model learns headers from at most this many tables of the corpus."""


def set_sources(
    home: Home,
    graph: Path,
    ontology: Path | None = None,
    paragraphs: Path | None = None,
    tables: Iterable[Path] = (),
) -> None:
    """Record the files that the home's relation assets are built from."""
    sources = Sources(graph, ontology, paragraphs, tuple(tables))
    sources.check()
    sources.record(home)


def train(home: Home, sources: Sources) -> "RelationModel":
    """Build all that the default model needs, and then it. Until then the old one stays active."""
    from natkey_dagster.training.receipts import record
    from natkey_dagster.training.relations import datasets

    sources.check()
    with home.create().lock("relations"):
        say(f"Read {datasets.build_graph(home, sources).num_rows:,} facts.")
        sources.record(home)
        record(home, "knowledge_graph")
        paragraphs = datasets.build_context_index(home, sources)
        record(home, "context_index", {"paragraphs": paragraphs})
        say(f"Indexed {paragraphs:,} paragraphs.")
        say(f"Counted {datasets.build_header_map(home, sources).num_rows:,} cell headers.")
        record(home, "header_map")
        say(f"Made {datasets.build_synthetic_tables(home, sources).num_rows:,} synthetic tables.")
        record(home, "synthetic_tables")
        model = build_model(home, sources)
        record(home, "relation_model", model_facts(model))
        return model


def model_facts(model: "RelationModel") -> dict[str, float]:
    return {"relations": len(model.iris), "threshold": model.threshold}


def build_model(home: Home, sources: Sources) -> "RelationModel":
    from natkey_dagster.relations.default.study import Study
    from natkey_dagster.relations.default.training import train_model
    from natkey_dagster.training.relations.datasets import stored_graph, stored_synthetic_tables

    graph = stored_graph(home)
    corpus = islice(sources.corpus(), ALIGNED_TABLES)
    model = train_model(Study(graph, corpus, stored_synthetic_tables(home)))
    model.save(model_path(home))
    with mlflow_run(home, "relation_model", f"{sources.graph.name} ({model.id[:6]})"):
        import mlflow

        about = {"model_id": model.id, "graph": sources.graph.name, "facts": graph.facts.height}
        mlflow.log_params(about | model_facts(model))
    return model
