"""The knowledge graph, and what is derived from it to train the relation models."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field

_TEXTS = pa.list_(pa.string())

KNOWLEDGE_GRAPH = Dataset(
    "knowledge_graph",
    "The facts of the graph that relations are learned from, without its labels and types.",
    (
        Field("subject", pa.int32(), "The entity that the fact is about."),
        Field("relation", pa.int32(), "The fact's relation."),
        Field("value", pa.string(), "The object's label, or the literal as a table would show it."),
    ),
    key=("subject", "relation", "value"),
)

GRAPH_ENTITIES = Dataset(
    "graph_entities",
    "The entities that the graph has facts about.",
    (
        Field("entity", pa.int32(), "Its row number."),
        Field("iri", pa.string(), "Its name in the graph."),
        Field("labels", _TEXTS, "The label to show, then the others."),
        Field("class", pa.int32(), "Its class, declared or inferred."),
    ),
    key=("entity",),
)

GRAPH_CLASSES = Dataset(
    "graph_classes",
    "The classes of the graph's entities.",
    (
        Field("class", pa.int32(), "Its row number."),
        Field("iri", pa.string(), "A type, a domain, or a relation that stands in for a class."),
        Field("labels", _TEXTS, "The label to show, then the others."),
        Field("lineage", _TEXTS, "The class and all above it, nearest first."),
    ),
    key=("class",),
)

GRAPH_RELATIONS = Dataset(
    "graph_relations",
    "The relations that the graph has facts of.",
    (
        Field("relation", pa.int32(), "Its row number."),
        Field("iri", pa.string(), "Its name in the graph."),
        Field("labels", _TEXTS, "The label to show, then the others."),
        Field("domain", pa.string(), "The class of its subjects, if stated.", nullable=True),
        Field("range_labels", _TEXTS, "The labels of the class of its objects, if stated."),
        Field("facts", pa.int64(), "How many of its facts were kept."),
        Field("datatype", pa.string(), "That of most of its objects; '' for entities."),
        Field("is_whole", pa.bool_(), "Whether all of its facts were kept."),
    ),
    key=("relation",),
)

HEADER_MAP = Dataset(
    "header_map",
    "The entity-to-header map: the headers under which each cell text stands in a table corpus.",
    (
        Field("cell", pa.string(), "A cell's text in lower case."),
        Field("header", pa.string(), "A header in lower case."),
        Field("tables", pa.int64(), "In how many columns the one is under the other."),
    ),
    key=("cell", "header"),
)

SYNTHETIC_TABLES = Dataset(
    "synthetic_tables",
    "Two-column tables of facts that share a relation, with artificial contexts and headers.",
    (
        Field("left", _TEXTS, "The subjects."),
        Field("right", _TEXTS, "The objects."),
        Field("relation", pa.string(), "Null in a negative table.", nullable=True),
        Field("contexts", _TEXTS, "For each row, a sentence that names both cells, or ''."),
        Field("left_header", pa.string(), "The header that the subjects vote for, or ''."),
        Field("right_header", pa.string(), "The header that the objects vote for, or ''."),
    ),
)

RELATION_ABLATION = Dataset(
    "relation_ablation",
    "Micro scores of the relation models with kinds of evidence taken away, as logged to MLflow.",
    (
        Field("model", pa.string(), "default, or neural for the paper's."),
        Field("inputs", pa.string(), "The evidence that the model had."),
        Field("tested_on", pa.string(), "The tables that it was scored on."),
        Field("precision", pa.float64(), "The share of the predicted relations that are right."),
        Field("recall", pa.float64(), "The share of the true relations that were predicted."),
        Field("f1", pa.float64(), "Their harmonic mean."),
    ),
    key=("model", "inputs", "tested_on"),
)
