"""The lexicon: tokens are alike if they stand under the same headers, classes and relations."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from natkey_dagster.relations.default.labels import header_key
from natkey_dagster.relations.graph import Graph
from natkey_dagster.relations.pairs.lexicon import Lexicon, Vocabulary
from natkey_dagster.relations.pairs.tokens import MAX_LENGTH, names_and_words

TOKENS = 130_000
DIMENSIONS = 56
_ROLES = 1200
_TEXTS_PER_ROLE = 12_000


def learn_lexicon(graph: Graph, header_map: pl.DataFrame) -> Lexicon:
    """`header_map` has the columns cell, header and tables."""
    uses = _uses(graph, header_map)
    texts = uses["text"].unique().sort()
    tokens = texts.to_frame().with_columns(token=_tokens(texts))
    counts = (
        uses.join(tokens, on="text")
        .explode("token")
        .group_by("token", "role")
        .agg(pl.col("weight").sum())
    )
    totals = counts.group_by("token").agg(total=pl.col("weight").sum())
    kept = totals.top_k(TOKENS, by=["total", "token"]).sort("token").with_row_index("row", 1)
    counts = counts.join(kept, on="token").with_columns(column=pl.col("role").rank("dense") - 1)
    # Common roles are damped, and each token's roles become a unit vector.
    damped = pl.col("weight") / pl.col("weight").sum().over("role") ** 0.4
    counts = counts.with_columns(weight=damped).sort("row", "column")
    shares = counts.select((pl.col("weight") / pl.col("weight").sum().over("row")).sqrt())
    matrix = csr_array((shares.to_series().to_numpy(), counts["row", "column"].to_numpy().T))
    importance = np.sqrt(np.append(0, kept["total"].to_numpy())).clip(max=30)
    *_, axes = randomized_svd(csr_array(matrix * importance[:, None]), DIMENSIONS, random_state=0)
    vectors = (matrix @ axes.T * 127).round().astype(np.int8)
    return Lexicon(Vocabulary(np.append(np.uint64(0), kept["token"].to_numpy())), vectors)


def _uses(graph: Graph, header_map: pl.DataFrame) -> pl.DataFrame:
    """Texts with their roles: a header, a class, or being the object of a relation."""
    keys = {header: header_key(header) for header in header_map["header"].unique()}
    cells = header_map.select(
        text="cell",
        role=pl.col("header").replace_strict(keys),
        count=pl.col("tables").cast(pl.Float64),
    )
    names = graph.entities.select(
        text=pl.col("labels").list.first(), role=pl.format("class {}", "class"), count=1.0
    )
    objects = graph.facts.group_by(text="value", role=pl.format("object {}", "relation")).agg(
        count=pl.len().cast(pl.Float64)
    )
    uses = (
        pl.concat([cells, names, objects])
        .filter(pl.col("text").str.contains(r"\p{L}{2}"), pl.col("role").str.contains(r"\p{L}"))
        .filter(pl.col("text").str.count_matches(" ") < 8)
        .group_by("text", "role")
        .agg(weight=pl.col("count").sum() ** 0.7)
    )
    roles = uses.group_by("role").agg(pl.col("weight").sum()).top_k(_ROLES, by=["weight", "role"])
    uses = uses.join(roles, on="role", how="semi").sort(-pl.col("weight"), pl.col("text").hash())
    place = pl.int_range(pl.len()).over("role")
    return uses.filter((place < _TEXTS_PER_ROLE) | (pl.col("weight") > 1))


def _tokens(texts: Iterable[str]) -> pl.Series:
    tokens = pl.Series(names_and_words(text[:MAX_LENGTH] for text in texts)).arr.to_list()
    return tokens.list.filter(pl.element() > 0)
