"""Labelled tables as they might also have been: with less known of them, with a slip, or in
another order.

The label sets differ in what their tables come with. Hiding each part from some tables of every set
keeps the model from telling the sets apart by it, and teaches it to do without.
"""

import numpy as np
import polars as pl

from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.measures.local import MARKUP
from natkey_dagster.keys.measures.temporal import TEMPORAL
from natkey_dagster.keys.ragged import mixed

HIDDEN_SHARES = {"markup": 0.35, "history": 0.2, "context": 0.3}
FEWEST_ROWS_FOR_A_SLIP = 5
_BECOME_NULL = {
    "markup": (*MARKUP, "before_sections"),
    "history": tuple(TEMPORAL),
    "context": ("title_on_top", "before_sections"),
}
_BECOME_ZERO = {"context": ("topic_marks", "in_headings", "in_paragraphs")}


def without(features: pl.DataFrame, part: str, where: pl.Expr | bool = True) -> pl.DataFrame:
    blanks = dict.fromkeys(_BECOME_NULL[part], pl.lit(None))
    blanks |= {name: pl.col(name) * 0 for name in _BECOME_ZERO.get(part, ())}
    return features.with_columns(
        pl.when(where).then(blank).otherwise(name).alias(name) for name, blank in blanks.items()
    )


def partly_hidden(examples: Examples) -> Examples:
    features = examples.features
    for draw, (part, share) in enumerate(HIDDEN_SHARES.items()):
        hidden = pl.Series(lots(examples, draw) < share)
        features = without(features, part, pl.lit(hidden.gather(features["target"])))
    return Examples(examples.labels, features)


def with_slips(examples: Examples) -> Examples:
    """Copies of the tables that have a name for a key, in which the last row repeats the first
    row's name. A slip does not undo a key."""
    key = pl.col("global_keys").list.first()
    names = examples.labels.select(pl.when(key.list.len() == 1).then(key.list.first())).to_series()
    is_name = pl.col("position") == pl.lit(names.gather(examples.features["target"]))
    is_name &= (pl.col("rows") >= FEWEST_ROWS_FOR_A_SLIP) & (pl.col("distinct") == pl.col("rows"))
    codes = pl.col("codes")
    changes = {name: pl.col(name) - 1 for name in ("distinct", "distinct_filled")}
    changes["codes"] = pl.concat_list(codes.list.head(codes.list.len() - 1), pl.lit(1, pl.Int32))
    features = examples.features.with_columns(
        pl.when(is_name).then(each).otherwise(name).alias(name) for name, each in changes.items()
    )
    slipped = Examples(examples.labels.with_columns(pl.col("id") + " slipped"), features)
    return slipped.where(np.isin(range(len(examples)), examples.features.filter(is_name)["target"]))


def with_columns_moved(examples: Examples) -> Examples:
    """Copies of the tables with their columns in a random order. Copies of a column stay by it."""
    described = examples.described
    columns = described.columns
    is_copy = described.of_columns("same_as_left") > described.of_columns("rows") / 2
    block = (columns.sum_before(~is_copy) + ~is_copy).astype(np.uint64)
    seeds = columns.spread(examples.labels["digest"].to_numpy()[described.targets])
    positions = columns.rank((mixed(mixed(seeds) + block) >> np.uint64(12)).astype(np.int64))
    moves = dict(zip(described.targets, np.split(positions, columns.ends[:-1]), strict=True))

    def moved(name: str) -> pl.Series:
        keys = [
            [sorted(moves[at][key].tolist()) for key in keys if max(key) < len(moves.get(at, ()))]
            for at, keys in enumerate(examples.labels[name].to_list())
        ]
        return pl.Series(name, keys, examples.labels.schema[name])

    labels = examples.labels.with_columns(
        pl.col("id") + " moved", moved("global_keys"), moved("local_keys")
    )
    return Examples(labels, described.frame.with_columns(position=positions.astype(np.int32)))


def lots(examples: Examples, draw: int) -> np.ndarray:
    """A number from 0 to 1 for each table, which other tables do not change."""
    return mixed(examples.labels["digest"].to_numpy() + draw) / 2**64
