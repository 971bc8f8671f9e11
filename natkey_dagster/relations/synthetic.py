"""The paper's synthetic tables (section 2.1): two columns of facts that share a relation."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from natkey_dagster.relations.graph import Graph

ROWS = (5, 10)
TABLES_PER_RELATION = 30
NEGATIVE_SHARE = 0.1


@dataclass(slots=True)
class ColumnPair:
    """A two-column table with the paper's metadata. `relation` is None for no relation."""

    left: list[str]
    right: list[str]
    relation: str | None = None
    contexts: list[str] = field(default_factory=list)
    """One per row, '' where none was found."""
    left_header: str = ""
    right_header: str = ""


def synthetic_tables(
    graph: Graph, per_relation: int = TABLES_PER_RELATION, seed: int = 0
) -> list[ColumnPair]:
    """Up to `per_relation` tables for each relation with five facts or more, then negative tables.

    No fact is used twice for a relation, so held-out tables hold facts that training never saw.
    """
    rng = random.Random(seed)
    names = graph.entities["labels"].list.first()
    tables = []
    for (relation,), facts in graph.facts.sort("relation", maintain_order=True).group_by(
        "relation", maintain_order=True
    ):
        iri = graph.relations["iri"][relation]
        for rows in _draw_rows(facts, per_relation, rng):
            left = names.gather(rows["subject"]).to_list()
            tables.append(ColumnPair(left, rows["value"].to_list(), iri))
    return tables + list(_negative_tables(tables, rng))


def _draw_rows(facts: pl.DataFrame, tables: int, rng: random.Random) -> Iterator[pl.DataFrame]:
    unused = rng.sample(range(facts.height), min(facts.height, tables * ROWS[1]))
    for _ in range(tables):
        if len(unused) < ROWS[0]:
            return
        size = rng.randint(*ROWS)
        yield facts[unused[:size]]
        del unused[:size]


def _negative_tables(tables: list[ColumnPair], rng: random.Random) -> Iterator[ColumnPair]:
    """The left column of one table beside the right column of a table of another relation."""
    for _ in range(round(len(tables) * NEGATIVE_SHARE)):
        one, other = rng.choices(tables, k=2)
        if one.relation != other.relation:
            size = min(len(one.left), len(other.right))
            yield ColumnPair(one.left[:size], other.right[:size])
