"""The steps: assets that have no partitions, such as those of training. Light to import."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from natkey_dagster.pipeline.engine.provenance import WAREHOUSE, digest
from natkey_dagster.pipeline.engine.stage import code_version
from natkey_dagster.pipeline.overrides import labels_version
from natkey_dagster.store.catalogue import keys, relations
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import active_key_model_id
from natkey_dagster.store.relation_models import active_relation_model_id
from natkey_dagster.training.relations.sources import Sources

NONE = "none"
"""The version of a source that the user has not supplied."""


@dataclass(frozen=True)
class Step:
    name: str
    """Of its asset, and of its MLflow experiment if it has one."""
    needs: tuple[str, ...]
    """The steps, stages and sources that it reads."""
    code: tuple[str, ...]
    files: tuple[str, ...] = ()
    """Patterns for what it stores in the home. The first file holds its `dataset`."""
    dataset: Dataset | None = None
    model_id: Callable[[Home], str] | None = None
    """For a model, that of the active one. It may be the shipped one, which no step made."""

    @property
    def code_version(self) -> str:
        return code_version(*self.code)

    def stored(self, home: Home) -> list[Path]:
        return [path for pattern in self.files for path in sorted(home.root.glob(pattern))]


def _dataset(
    folder: str, dataset: Dataset, needs: tuple[str, ...], code: tuple[str, ...], *others: str
) -> Step:
    files = (f"{folder}/{name}.parquet" for name in (dataset.name, *others))
    return Step(dataset.name, needs, code, tuple(files), dataset)


def _graph_version(home: Home) -> str:
    """Files are known by size and time, since a graph may be too large to read for this."""
    if (sources := Sources.recorded(home)) is None:
        return NONE
    given = filter(None, [sources.graph, sources.ontology, sources.paragraphs, *sources.tables])
    files = [path / "natkey.duckdb" if path.is_dir() else path for path in given]
    found = [path.stat() for path in files if path.exists()]
    return digest(sources, [(each.st_size, each.st_mtime_ns) for each in found])


SOURCES = {"label_files": labels_version, "graph_files": _graph_version}
"""What the user supplies, each with the function that gives its version."""

_KEYS = ("keys", "training/keys", "tables")
_RELATIONS = ("relations", "training/relations", "tables", "values")
_ALL = (
    _dataset("keys", keys.KEY_LABELS, ("label_files",), _KEYS),
    _dataset("keys", keys.HEADER_THRESHOLDS, ("key_labels",), _KEYS),
    _dataset("keys", keys.TRAINING_FEATURES, ("key_labels", "table_histories"), _KEYS),
    Step(
        "key_model",
        ("key_labels", "header_thresholds", "training_features"),
        _KEYS,
        model_id=active_key_model_id,
    ),
    Step("key_ablation", ("key_labels", "header_thresholds", "training_features"), _KEYS),
    _dataset("relations", relations.KNOWLEDGE_GRAPH, ("graph_files",), _RELATIONS, "graph_*"),
    Step("context_index", ("graph_files",), _RELATIONS, ("relations/context_index/meta.json",)),
    _dataset("relations", relations.HEADER_MAP, ("graph_files",), _RELATIONS),
    _dataset(
        "relations",
        relations.SYNTHETIC_TABLES,
        ("knowledge_graph", "context_index", "header_map"),
        _RELATIONS,
    ),
    Step(
        "relation_model",
        ("graph_files", "knowledge_graph", "synthetic_tables"),
        _RELATIONS,
        model_id=active_relation_model_id,
    ),
    _dataset(
        "relations",
        relations.RELATION_ABLATION,
        ("knowledge_graph", "context_index", "header_map", "synthetic_tables", "relation_model"),
        _RELATIONS,
    ),
    Step(
        "collected_tables", (WAREHOUSE,), ("values", "outputs/datasets"), ("collected/*.parquet",)
    ),
)
STEPS = {step.name: step for step in _ALL}
"""Each after those that it reads."""
