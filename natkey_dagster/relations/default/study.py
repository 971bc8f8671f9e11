"""Reading a graph and a corpus into what the default model knows."""

import random
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from natkey_dagster.errors import InputError
from natkey_dagster.progress import track
from natkey_dagster.relations.default.alignment import Column, HeaderUsage, align
from natkey_dagster.relations.default.knowledge import Knowledge
from natkey_dagster.relations.default.labels import Labels, header_key
from natkey_dagster.relations.default.lookup import Lookup
from natkey_dagster.relations.default.profiles import (
    ClassUsage,
    Traits,
    kind_shares,
    read_traits,
    shuffled,
)
from natkey_dagster.relations.default.values import DATE, TEXT, YEAR
from natkey_dagster.relations.default.web_headers import WebHeaders
from natkey_dagster.relations.default.web_tables import WebTables
from natkey_dagster.relations.graph import Graph
from natkey_dagster.relations.synthetic import ColumnPair
from natkey_dagster.tables.table import Table

_FOLDS = 3
_DATATYPE_NAMES = {YEAR: ["year", "date"], DATE: ["date", "year"]}


class Study:
    """A graph and a corpus, read once, and split so that fitting never sees its own answers.

    A third of the entities, corpus tables and header votes is held out. Synthetic tables are drawn
    from that third and judged by knowledge of the rest, as real tables are new to all of it.
    """

    def __init__(
        self, graph: Graph, corpus: Iterable[Table], pairs: Sequence[ColumnPair], seed: int = 0
    ) -> None:
        self.graph, self._seed = graph, seed
        self._held_out = _held_out_entities(graph, seed)
        self._lookup = Lookup.of(graph)
        count = graph.relations.height
        self._corpus = [align(own, self._lookup, count) for own in track(corpus, "Aligning tables")]
        self._values = read_traits(graph.facts.rename({"relation": "owner"}), seed)
        label = pl.col("labels").list.first()
        names = graph.entities.select(subject="entity", owner="class", value=label)
        self._names = read_traits(names, seed)
        self._kinds = kind_shares(self._values, count).argmax(axis=1).tolist()
        self._range_labels = [
            _DATATYPE_NAMES.get(kind, labels)
            for kind, labels in zip(
                self._kinds, graph.relations["range_labels"].to_list(), strict=True
            )
        ]
        # Any number stands under any header somewhere, so only text has a vote worth keeping.
        textual = {iri: r for r, iri in enumerate(graph.relations["iri"]) if self._kinds[r] == TEXT}
        self._votes = [
            (p.right_header, textual[p.relation]) for p in pairs if p.relation in textual
        ]

    def knowledge(self, with_held_out: bool) -> Knowledge:
        graph = self.graph
        subjects = ~self._held_out | with_held_out
        corpus, votes = self._corpus[:], self._votes[:]
        if not with_held_out:
            del corpus[::_FOLDS], votes[::_FOLDS]
        keys = [header_key(labels[0]) for labels in graph.relations["labels"]]
        return Knowledge(
            self._lookup,
            Labels.of(graph.relations["labels"].to_list()),
            Labels.of(self._range_labels),
            Labels.of(graph.classes["labels"].to_list()),
            graph.relations["facts"].to_numpy(),
            keys,
            np.unique(keys, return_inverse=True)[1],
            HeaderUsage.of(_columns(corpus), votes, graph.relations.height),
            ClassUsage.of(graph, subjects),
            Traits.of(_about(self._values, subjects), graph.relations.height),
            Traits.of(_about(self._names, subjects), graph.classes.height),
        )

    def web_tables(self) -> WebTables:
        rng = random.Random(self._seed)
        corpus = _columns(self._corpus[::_FOLDS])
        headers = WebHeaders(self.graph, self._range_labels, corpus, self._votes[::_FOLDS], rng)
        return WebTables(self.graph, self._held_out, self._kinds, headers, corpus, rng)


def _held_out_entities(graph: Graph, seed: int) -> np.ndarray:
    """Every third entity of each class, in a seeded order."""
    place = pl.int_range(pl.len()).over("class")
    chosen = shuffled(graph.entities.select("entity", "class"), seed).filter(place % _FOLDS == 1)
    if chosen.is_empty():
        raise InputError("The graph is too small to learn from: no two subjects are of one class.")
    return graph.entities["entity"].is_in(chosen["entity"].implode()).to_numpy()


def _columns(tables: Sequence[list[Column]]) -> list[Column]:
    return [column for table in tables for column in table]


def _about(values: pl.DataFrame, subjects: np.ndarray) -> pl.DataFrame:
    return values.filter(subjects[values["subject"].to_numpy()])
