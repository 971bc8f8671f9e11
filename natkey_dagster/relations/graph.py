"""A knowledge graph as four frames: entities, classes, relations and facts."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from natkey_dagster.errors import InputError
from natkey_dagster.relations import vocabulary
from natkey_dagster.relations.excerpt import Excerpt, read_excerpt
from natkey_dagster.relations.ranges import BARE
from natkey_dagster.relations.vocabulary import Ontology

MAX_CLASSES = 2_000
"""Rarer types are ignored, and rarer inferred classes become one."""
_MIN_CLASS_SIZE = 20
_MAX_VALUE_LENGTH = 200


@dataclass(frozen=True)
class Graph:
    """Each id is a row number. The store's catalogue describes the columns."""

    entities: pl.DataFrame
    classes: pl.DataFrame
    relations: pl.DataFrame
    facts: pl.DataFrame


def load_graph(path: Path, ontology_path: Path | None = None, scratch: Path | None = None) -> Graph:
    """Read a graph. Its labels, types, domains and ranges may be in either file."""
    excerpt = read_excerpt(path, ontology_path, scratch)
    stated, triples = excerpt.facts, excerpt.descriptions
    labels = vocabulary.labels_in_order(triples)
    ontology = Ontology(triples, labels, stated["predicate"].unique())
    entities = _entities(stated, labels)
    facts = _facts(stated, entities)
    if facts.is_empty():
        raise InputError(f"{path} states no facts beside labels and types.")
    relations = _relations(facts, ontology, excerpt)
    facts = facts.join(relations, left_on="predicate", right_on="iri", maintain_order="left")
    facts = facts.select("subject", "relation", "value")
    members = _members(triples, entities, facts, relations, ontology)
    classes = _classes(members, ontology)
    members = members.join(classes, on="iri").select("entity", "class")
    entities = entities.join(members, on="entity", how="inner", maintain_order="left")
    renumbered = pl.col("subject").replace_strict(entities["entity"], _ids(entities))
    return Graph(
        entities.with_columns(entity=_ids(entities)),
        classes,
        relations,
        facts.with_columns(renumbered).sort("subject", "relation", maintain_order=True),
    )


def _ids(frame: pl.DataFrame) -> pl.Series:
    return pl.int_range(frame.height, dtype=pl.Int32, eager=True)


def _numbered(frame: pl.DataFrame, name: str) -> pl.DataFrame:
    return frame.select(_ids(frame).alias(name), pl.all())


def _entities(stated: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """Whatever a fact refers to and has a name. A blank node has one only by a label."""
    is_node = pl.col("datatype").is_null() | (
        (pl.col("datatype") == BARE) & pl.col("object").is_in(labels["iri"].implode())
    )
    iris = pl.concat([stated["subject"], stated.filter(is_node)["object"]]).unique().sort()
    entities = iris.to_frame("iri").join(labels, on="iri", how="left", maintain_order="left")
    is_labelled = pl.col("labels").is_not_null()
    unlabelled = pl.when(~is_labelled).then("iri")
    local_name = unlabelled.map_elements(vocabulary.local_name, return_dtype=pl.String)
    named = entities.filter(is_labelled | ~pl.col("iri").str.starts_with("_:"))
    return _numbered(
        named.with_columns(pl.coalesce("labels", pl.concat_list(local_name))), "entity"
    )


def _facts(stated: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    names = entities.select(object="iri", name=pl.col("labels").list.first())
    datatype = pl.col("datatype")
    value = (
        pl.when(datatype.is_null())
        .then("name")
        .when(datatype == BARE)
        .then(pl.coalesce("name", pl.col("object").str.replace_all("_", " ")))
        .otherwise(_spelled_literal())
    )
    return (
        stated.join(names, on="object", how="left", maintain_order="left")
        .join(entities, left_on="subject", right_on="iri", maintain_order="left")
        .select("predicate", subject="entity", value=value.str.head(_MAX_VALUE_LENGTH))
        .filter(pl.col("value").str.strip_chars() != "")
        .unique(maintain_order=True)
    )


def _spelled_literal() -> pl.Expr:
    """A literal as a table would show it: no exponent, no time of day, a year as a year."""
    text, datatype = pl.col("object"), pl.col("datatype")
    number = text.cast(pl.Float64, strict=False)
    whole = pl.when(number == number.round()).then(number.cast(pl.Int64, strict=False))
    spelled = (
        pl.when(datatype.str.ends_with("#gYear"))
        .then(text.str.extract(r"^(-?\d+)").cast(pl.Int64, strict=False).cast(pl.String))
        .when(datatype.str.contains("#date(Time)?$"))
        .then(text.str.extract(r"^\+?(-?\d+-\d\d-\d\d)"))
        .when(~datatype.str.contains("#(string|langString)$"))
        .then(pl.coalesce(whole.cast(pl.String), number.round_sig_figs(6).cast(pl.String)))
    )
    return pl.coalesce(spelled, text)


def _relations(facts: pl.DataFrame, ontology: Ontology, excerpt: Excerpt) -> pl.DataFrame:
    counts = facts["predicate"].value_counts().sort("predicate")
    kept = dict(excerpt.facts["predicate"].value_counts().iter_rows())
    by_datatype = excerpt.facts.group_by("predicate", pl.col("datatype").fill_null("")).len()
    # The commonest comes last, and so stays.
    datatypes = dict(by_datatype.sort("len", "datatype").drop("len").iter_rows())
    rows = [
        (
            *(iri, ontology.labels(iri), ontology.domain(iri), ontology.range_labels(iri), count),
            *(datatypes[iri], kept[iri] == excerpt.stated[iri]),
        )
        for iri, count in counts.iter_rows()
    ]
    texts = pl.List(pl.String)
    schema = pl.Schema(
        [
            ("iri", pl.String),
            ("labels", texts),
            ("domain", pl.String),
            ("range_labels", texts),
            ("facts", pl.Int64),
            ("datatype", pl.String),
            ("is_whole", pl.Boolean),
        ]
    )
    return _numbered(pl.DataFrame(rows, schema, orient="row"), "relation")


def _members(
    triples: pl.DataFrame,
    entities: pl.DataFrame,
    facts: pl.DataFrame,
    relations: pl.DataFrame,
    ontology: Ontology,
) -> pl.DataFrame:
    """One class for every subject, so that a graph with few types or none still has classes.

    It is the subject's narrowest type that has enough members; else the narrowest domain of its
    relations; else its commonest relation stands in for a class.
    """
    types = (
        triples.filter(pl.col("predicate").is_in(vocabulary.TYPE))
        .join(entities, left_on="subject", right_on="iri")
        .select("entity", iri="object")
        .filter(~vocabulary.is_built_in(pl.col("iri")))
        .with_columns(size=pl.len().over("iri").cast(pl.Int64))
    )
    size = pl.col("size")
    by_type = types.filter(pl.col("iri").is_in(_commonest(types["iri"]))).sort(
        -size.clip(upper_bound=_MIN_CLASS_SIZE), size, "iri"
    )
    depths = [len(ontology.lineage(domain)) if domain else 0 for domain in relations["domain"]]
    used = facts.select("relation", entity="subject").unique()
    used = used.join(relations.with_columns(depth=pl.Series(depths)), on="relation")
    by_relations = used.sort(-pl.col("depth"), -pl.col("facts"), "iri").select(
        "entity", iri=pl.coalesce("domain", "iri")
    )
    ranked = pl.concat([by_type.select("entity", "iri"), by_relations])
    members = ranked.unique("entity", keep="first").join(used, on="entity", how="semi")
    is_kept = pl.col("iri").is_in(_commonest(members["iri"]))
    return members.with_columns(pl.when(is_kept).then("iri").otherwise(pl.lit("thing")))


def _commonest(classes: pl.Series) -> list[str]:
    counts = classes.value_counts().sort("count", "iri", descending=[True, False])
    return counts["iri"].head(MAX_CLASSES).to_list()


def _classes(members: pl.DataFrame, ontology: Ontology) -> pl.DataFrame:
    rows = [
        (iri, ontology.labels(iri), ontology.lineage(iri)) for iri in members["iri"].unique().sort()
    ]
    return _numbered(pl.DataFrame(rows, ["iri", "labels", "lineage"], orient="row"), "class")
