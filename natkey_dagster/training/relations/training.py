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
    from natkey_dagster.training.relations import datasets

    sources.check()
    with home.create().lock("relations"):
        say(f"Read {datasets.build_graph(home, sources).num_rows:,} facts.")
        sources.record(home)
        say(f"Indexed {datasets.build_context_index(home, sources):,} paragraphs.")
        say(f"Counted {datasets.build_header_map(home, sources).num_rows:,} cell headers.")
        tables = datasets.build_synthetic_tables(home, sources)
        say(f"Made {tables.num_rows:,} synthetic tables.")
        return build_model(home, sources)


def build_model(home: Home, sources: Sources) -> "RelationModel":
    from natkey_dagster.relations.default.study import Study
    from natkey_dagster.relations.default.training import train_model
    from natkey_dagster.training.relations.datasets import stored_graph, stored_synthetic_tables

    graph = stored_graph(home)
    corpus = islice(sources.corpus(), ALIGNED_TABLES)
    model = train_model(Study(graph, corpus, stored_synthetic_tables(home)))
    model.save(model_path(home))
    with mlflow_run(home, "relation_model", model.id):
        import mlflow

        mlflow.log_params(
            {
                "graph": sources.graph.name,
                "facts": graph.facts.height,
                "relations": len(model.iris),
                "threshold": model.threshold,
            }
        )
    return model
