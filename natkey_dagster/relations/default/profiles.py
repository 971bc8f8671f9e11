"""What is typical of each class and relation. This is what holds for entities not in the graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from natkey_dagster.relations.default.postings import Postings, hashed
from natkey_dagster.relations.default.values import KINDS, Value, read_value, traits
from natkey_dagster.relations.graph import Graph

_SAMPLE = 4000
"""Values read per relation, and names per class."""
_SMOOTHING = 20
_CHANNELS = ("name", "word", "form")


@dataclass(frozen=True)
class Traits:
    """How well values fit those of each of several owners: relations, or classes for names."""

    postings: Postings
    kinds: np.ndarray
    """For each owner, the share of its values of each kind."""

    @classmethod
    def of(cls, values: pl.DataFrame, count: int) -> "Traits":
        """From the rows of `read_traits`."""
        sizes = np.bincount(values["owner"].to_numpy(), minlength=count)
        counts = values.select("owner", "traits").explode("traits").drop_nulls()
        counts = counts.group_by("traits", "owner").len().sort("traits", "owner")
        rate = pl.col("len") / (pl.lit(pl.Series(sizes)).gather("owner") + _SMOOTHING)
        counts = counts.with_columns(rate=rate)
        # How many times likelier the trait is under this owner than under an average one.
        odds = count * pl.col("rate") / pl.col("rate").sum().over("traits")
        weights = counts.select(odds.log1p() / np.log1p(count)).to_series()
        postings = Postings.of(counts["traits"], counts["owner"], weights)
        return cls(postings, kind_shares(values, count))

    def fit(self, values: Sequence[Value]) -> dict[str, np.ndarray]:
        """Per channel and owner: the share of the traits seen before, and how telling they are."""
        count = len(self.kinds)
        all_traits = [traits(value) for value in values]
        fits = {}
        for index, channel in enumerate(_CHANNELS):
            texts = [f"{channel} {trait}" for own in all_traits for trait in own[index]]
            found, asked = self.postings.find(texts), max(len(texts), 1)
            fits[f"{channel}_seen"] = np.bincount(found.ids, minlength=count) / asked
            fits[f"{channel}_fit"] = np.bincount(found.ids, found.weights, count) / asked
        return fits


def read_traits(values: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Sample the rows of `subject`, `owner` and `value`, and add each value's kind and traits."""
    sample = shuffled(values, seed).filter(pl.int_range(pl.len()).over("owner") < _SAMPLE)
    rows = [
        (text, value.kind, _hashed_traits(value))
        for text in sample["value"].unique()
        if (value := read_value(text))
    ]
    schema = pl.Schema([("value", pl.String), ("kind", pl.Int8), ("traits", pl.List(pl.UInt64))])
    return sample.join(pl.DataFrame(rows, schema, orient="row"), on="value").drop("value")


def kind_shares(values: pl.DataFrame, count: int) -> np.ndarray:
    kinds = np.zeros((count, len(KINDS)), dtype=np.float32)
    np.add.at(kinds, (values["owner"].to_numpy(), values["kind"].to_numpy()), 1)
    return kinds / np.maximum(kinds.sum(axis=1, keepdims=True), 1)


def shuffled(frame: pl.DataFrame, seed: int) -> pl.DataFrame:
    return frame[np.random.default_rng(seed).permutation(frame.height)]


def _hashed_traits(value: Value) -> list[int]:
    channels = zip(_CHANNELS, traits(value), strict=True)
    return hashed({f"{channel} {trait}" for channel, own in channels for trait in own}).tolist()


@dataclass(frozen=True)
class ClassUsage:
    """Which relations go with which classes. Each array has a row per class."""

    sizes: np.ndarray
    own: np.ndarray
    """The share of the class's entities that have the relation."""
    kin: np.ndarray
    """The same among the other classes under its parent."""
    domain: np.ndarray
    """1 if the class is in the relation's domain, -1 if it is unrelated to it, else 0."""

    @classmethod
    def of(cls, graph: Graph, subjects: np.ndarray) -> "ClassUsage":
        """From the facts of the entities for which `subjects` is true."""
        classes = graph.entities["class"].to_numpy()
        used = graph.facts.select("subject", "relation").unique().to_numpy()
        used = used[subjects[used[:, 0]]]
        sizes = np.bincount(classes[subjects], minlength=graph.classes.height)
        counts = np.zeros((graph.classes.height, graph.relations.height), dtype=np.float32)
        np.add.at(counts, (classes[used[:, 0]], used[:, 1]), 1)
        own = counts / (sizes[:, None] + 1).astype(np.float32)
        lineages = graph.classes["lineage"].to_list()
        return cls(
            sizes, own, _among_kin(own, lineages), _in_domain(lineages, graph.relations["domain"])
        )


def _members(lineages: list[list[str]]) -> dict[str, list[int]]:
    """For each class of the ontology, the classes at or under it."""
    members: dict[str, list[int]] = {}
    for index, lineage in enumerate(lineages):
        for iri in lineage:
            members.setdefault(iri, []).append(index)
    return members


def _among_kin(own: np.ndarray, lineages: list[list[str]]) -> np.ndarray:
    members = _members(lineages)
    kin = np.zeros_like(own)
    for index, lineage in enumerate(lineages):
        if others := [other for other in members[lineage[:2][-1]] if other != index]:
            kin[index] = own[others].mean(axis=0)
    return kin


def _in_domain(lineages: list[list[str]], domains: pl.Series) -> np.ndarray:
    members = _members(lineages)
    indexes = {lineage[0]: index for index, lineage in enumerate(lineages)}
    fits = np.zeros((len(lineages), len(domains)), dtype=np.float32)
    placed = [index for index, lineage in enumerate(lineages) if len(lineage) > 1]
    for relation, domain in enumerate(domains):
        if domain in members:
            fits[placed, relation] = -1
            above = lineages[indexes[domain]] if domain in indexes else []
            fits[[indexes[iri] for iri in above if iri in indexes], relation] = 0
            fits[members[domain], relation] = 1
    return fits
