"""The tables that a frozen network learns from, and its threshold for no relation.

The paper's negatives have real objects under fitting headers, and its voted headers are mostly
wrong. With few tables, a network then neither trusts a header nor knows a column of ranks.
"""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import log

import polars as pl

from natkey_dagster.relations.default.labels import header_key
from natkey_dagster.relations.default.spelling import column_speller, header_from
from natkey_dagster.relations.scoring import Score
from natkey_dagster.relations.synthetic import ColumnPair

_ROWS = 5
_FACTS_FOR_ONE_TABLE = 9
_LABEL_HEADERS = 0.6
_MISMATCHED = 0.04
_CORPUS_NEGATIVES = 0.4
_THRESHOLDS = [step / 20 for step in range(20)]


def recipe_tables(
    tables: Sequence[ColumnPair],
    labels: Mapping[str, str],
    facts: Mapping[str, int],
    header_map: pl.DataFrame,
    rng: random.Random,
) -> list[ColumnPair]:
    """A relation keeps tables by the root of its number of facts: common ones are likelier."""
    taken: Counter[str | None] = Counter()
    kept = []
    for table in tables:
        most = (facts[table.relation] / _FACTS_FOR_ONE_TABLE) ** 0.5 if table.relation else None
        if taken[table.relation] < (most or len(tables) * _MISMATCHED):
            taken[table.relation] += 1
            kept.append(_as_on_the_web(table, labels, rng))
    return kept + list(_corpus_negatives(kept, header_map, labels, rng))


def best_threshold(
    found: Sequence[tuple[str | None, float]], tables: Sequence[ColumnPair]
) -> float:
    def f1(threshold: float) -> float:
        return Score.of(
            (relation if probability >= threshold else None, table.relation)
            for (relation, probability), table in zip(found, tables, strict=True)
        ).f1

    return max(_THRESHOLDS, key=f1)


def prior_of(
    relations: Sequence[str | None], tables: Sequence[ColumnPair], facts: Mapping[str, int]
) -> list[float]:
    """The log-odds that put each relation's share of the facts in place of that of the tables."""
    counts = Counter(table.relation for table in tables if table.relation)
    gaps = {relation: log(facts[relation] / count) for relation, count in counts.items()}
    mean = sum(gaps[relation] * count for relation, count in counts.items()) / counts.total()
    return [gaps[relation] - mean if relation else 0.0 for relation in relations]


def _as_on_the_web(table: ColumnPair, labels: Mapping[str, str], rng: random.Random) -> ColumnPair:
    spell = column_speller(table.right, rng)
    left_header, right_header = table.left_header, table.right_header
    if table.relation and rng.random() < _LABEL_HEADERS:
        right_header = header_from(labels[table.relation], [left_header], rng)
    return replace(
        table,
        left=table.left[:_ROWS],
        right=[spell([value]) for value in table.right[:_ROWS]],
        contexts=table.contexts[:_ROWS],
        left_header=left_header if rng.random() < 0.7 else rng.choice(["", "name", "title"]),
        right_header=right_header,
    )


def _corpus_negatives(
    tables: Sequence[ColumnPair],
    header_map: pl.DataFrame,
    labels: Mapping[str, str],
    rng: random.Random,
) -> Iterator[ColumnPair]:
    """Subjects of the graph beside cells of the corpus, under a header that is no label."""
    columns = header_map.group_by("header", maintain_order=True).agg(
        pl.col("cell").top_k_by(["tables", "cell"], 50), size=pl.col("tables").sum()
    )
    named = set(map(header_key, labels.values()))
    unnamed = [
        (header, cells, size**0.5)
        for header, cells, size in columns.top_k(5000, by=["size", "header"]).sort("header").rows()
        if header_key(header) not in named
    ]
    if not unnamed:
        return
    weights = [weight for *_, weight in unnamed]
    for header, cells, _ in rng.choices(unnamed, weights, k=int(len(tables) * _CORPUS_NEGATIVES)):
        table = rng.choice(tables)
        right = rng.choices(cells, k=len(table.left))
        yield ColumnPair(table.left, right, None, [], table.left_header, header)
