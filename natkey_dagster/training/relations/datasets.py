"""From a home's sources to its graph, context index, header map and synthetic tables."""

import shutil
from dataclasses import astuple, fields, replace
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from natkey_dagster.atomic import replacing
from natkey_dagster.errors import HomeError
from natkey_dagster.progress import track
from natkey_dagster.relations import headers
from natkey_dagster.relations.contexts import ContextIndex, write_context_index
from natkey_dagster.relations.graph import Graph, load_graph
from natkey_dagster.relations.paragraphs import read_paragraphs
from natkey_dagster.relations.ranges import BARE
from natkey_dagster.relations.synthetic import TABLES_PER_RELATION, ColumnPair, synthetic_tables
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.catalogue.relations import (
    GRAPH_CLASSES,
    GRAPH_ENTITIES,
    GRAPH_RELATIONS,
    HEADER_MAP,
    KNOWLEDGE_GRAPH,
    SYNTHETIC_TABLES,
)
from natkey_dagster.store.home import Home
from natkey_dagster.store.relation_models import context_index_folder, relations_folder
from natkey_dagster.training.relations.sources import Sources

_GRAPH = (GRAPH_ENTITIES, GRAPH_CLASSES, GRAPH_RELATIONS, KNOWLEDGE_GRAPH)


def build_graph(home: Home, sources: Sources) -> pa.Table:
    """Store the graph, and return its facts."""
    relations_folder(home).mkdir(parents=True, exist_ok=True)
    graph = load_graph(sources.graph, sources.ontology, scratch=relations_folder(home))
    for dataset, field in zip(_GRAPH, fields(graph), strict=True):
        table = write_dataset(home, dataset, getattr(graph, field.name).to_arrow())
    return table


def stored_graph(home: Home) -> Graph:
    graph = Graph(*(read_dataset(home, dataset) for dataset in _GRAPH))
    if "datatype" in graph.relations.columns:
        return graph
    # Format 1 held whole graphs, and no datatypes.
    relations = graph.relations.with_columns(datatype=pl.lit(BARE), is_whole=True)
    return replace(graph, relations=relations)


def build_context_index(home: Home, sources: Sources) -> int:
    """Index the paragraphs, if there are any, and return their number."""
    folder = context_index_folder(home)
    scratch = folder.with_suffix(".tmp")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    paragraphs = read_paragraphs(sources.paragraphs) if sources.paragraphs else ()
    count = write_context_index(track(paragraphs, "Indexing paragraphs"), scratch)
    shutil.rmtree(folder, ignore_errors=True)
    scratch.rename(folder)
    return count


def stored_context_index(home: Home) -> ContextIndex:
    return ContextIndex(_built(context_index_folder(home)))


def build_header_map(home: Home, sources: Sources) -> pa.Table:
    ready_made = filter(headers.is_header_counts, filter(Path.is_file, sources.tables))
    counted = [headers.read_header_counts(path) for path in ready_made]
    counts = headers.count_headers(track(sources.corpus(), "Counting headers"), counted)
    return write_dataset(home, HEADER_MAP, counts.to_arrow())


def build_synthetic_tables(home: Home, sources: Sources) -> pa.Table:
    per_relation = sources.neural.tables_per_relation if sources.neural else TABLES_PER_RELATION
    tables = synthetic_tables(stored_graph(home), per_relation)
    headers.add_headers(tables, read_dataset(home, HEADER_MAP))
    index = stored_context_index(home)
    for table in track(tables, "Finding contexts"):
        table.contexts = list(map(index.context, table.left, table.right))
    return write_dataset(home, SYNTHETIC_TABLES, SYNTHETIC_TABLES.table(map(astuple, tables)))


def stored_synthetic_tables(home: Home) -> list[ColumnPair]:
    return [ColumnPair(*row) for row in read_dataset(home, SYNTHETIC_TABLES).iter_rows()]


def write_dataset(home: Home, dataset: Dataset, table: pa.Table) -> pa.Table:
    table = table.cast(dataset.schema)
    with replacing(_path(home, dataset)) as scratch:
        pq.write_table(table, scratch, compression="zstd")
    return table


def read_dataset(home: Home, dataset: Dataset) -> pl.DataFrame:
    return pl.read_parquet(_built(_path(home, dataset)), glob=False)


def _path(home: Home, dataset: Dataset) -> Path:
    return relations_folder(home) / f"{dataset.name}.parquet"


def _built(path: Path) -> Path:
    if not path.exists():
        raise HomeError(f"{path} has not been built. Run `natkey train relations`.")
    return path
