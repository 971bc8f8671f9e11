"""Reading a graph and a corpus into what the default model knows."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from natkey_dagster.progress import track
from natkey_dagster.relations.default.alignment import Column, HeaderUsage, align
from natkey_dagster.relations.default.evidence import Knowledge
from natkey_dagster.relations.default.labels import Labels
from natkey_dagster.relations.default.lookup import Lookup
from natkey_dagster.relations.default.profiles import ClassUsage, Traits, read_traits
from natkey_dagster.relations.default.values import TEXT
from natkey_dagster.relations.default.web_tables import WebTables
from natkey_dagster.relations.graph import Graph
from natkey_dagster.relations.synthetic import ColumnPair
from natkey_dagster.tables.table import Table

_FOLDS = 3


class Study:
    """A graph and a corpus, read once, and split so that fitting never sees its own answers.

    A third of the entities, corpus tables and header votes is held out. Synthetic tables are drawn
    from that third and judged by knowledge of the rest, as real tables are new to all of it.
    """

    def __init__(
        self, graph: Graph, corpus: Iterable[Table], pairs: Sequence[ColumnPair], seed: int = 0
    ) -> None:
        self.graph, self._seed = graph, seed
        self._lookup = Lookup.of(graph)
        relation_count = graph.relations.height
        self._corpus = [
            align(table, self._lookup, relation_count) for table in track(corpus, "Aligning tables")
        ]
        self._values = read_traits(graph.facts.rename({"relation": "owner"}), seed)
        names = graph.entities.select(
            subject="entity", owner="class", value=pl.col("labels").list.first()
        )
        self._names = read_traits(names, seed)
        # Any number stands under any header somewhere, so only text has a vote worth keeping.
        share_of_text = self._values.group_by("owner").agg((pl.col("kind") == TEXT).mean())
        iris = graph.relations["iri"]
        textual = {
            iris[relation]: relation for relation, share in share_of_text.iter_rows() if share > 0.5
        }
        self._votes = [
            (p.right_header, textual[p.relation]) for p in pairs if p.relation in textual
        ]
        self._held_out = _held_out_entities(graph, seed)

    def knowledge(self, with_held_out: bool) -> Knowledge:
        graph = self.graph
        subjects = ~self._held_out | with_held_out
        corpus, votes = self._corpus[:], self._votes[:]
        if not with_held_out:
            del corpus[::_FOLDS], votes[::_FOLDS]
        return Knowledge(
            self._lookup,
            Labels.of(graph.relations["labels"].to_list()),
            Labels.of(graph.relations["range_labels"].to_list()),
            Labels.of(graph.classes["labels"].to_list()),
            graph.relations["facts"].to_numpy(),
            HeaderUsage.of(_columns(corpus), votes, graph.relations.height),
            ClassUsage.of(graph, subjects),
            Traits.of(_about(self._values, subjects), graph.relations.height),
            Traits.of(_about(self._names, subjects), graph.classes.height),
        )

    def web_tables(self) -> WebTables:
        corpus = _columns(self._corpus[::_FOLDS])
        return WebTables(self.graph, self._held_out, corpus, self._votes[::_FOLDS], self._seed)


def _held_out_entities(graph: Graph, seed: int) -> np.ndarray:
    """Every third entity of each class, in a seeded order."""
    shuffled = graph.entities.select("entity", "class")[
        np.random.default_rng(seed).permutation(graph.entities.height)
    ]
    held_out = np.zeros(graph.entities.height, dtype=bool)
    held_out[
        shuffled.filter(pl.int_range(pl.len()).over("class") % _FOLDS == 1)["entity"].to_numpy()
    ] = True
    return held_out


def _columns(tables: Sequence[list[Column]]) -> list[Column]:
    return [column for table in tables for column in table]


def _about(values: pl.DataFrame, subjects: np.ndarray) -> pl.DataFrame:
    return values.filter(subjects[values["subject"].to_numpy()])
