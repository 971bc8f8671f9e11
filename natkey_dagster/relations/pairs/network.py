"""The network, in operations that NumPy and PyTorch share, so that one text serves both."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from natkey_dagster.relations.pairs.inputs import Inputs

_USUAL_WIDTH = 12
"""A wider table weighs no more on each of its columns than one of this width."""


@dataclass(frozen=True)
class Weights:
    tokens: np.ndarray
    measures: np.ndarray
    """Its last row is a bias, as is that of `own`, `pair` and `relations`."""
    own: np.ndarray
    left: np.ndarray
    right: np.ndarray
    table: np.ndarray
    subject: np.ndarray
    object: np.ndarray
    pair: np.ndarray
    relations: np.ndarray
    """Its last column is a score for all relations alike."""
    unrelated: np.ndarray


def sum_bags(vectors: np.ndarray, rows: np.ndarray, weights: Any, sizes: np.ndarray) -> np.ndarray:
    """For each run of `rows`, the weighted sum of their vectors."""
    starts = sizes.cumsum() - sizes
    sums = np.empty((len(sizes), 1, vectors.shape[1]), dtype=np.float32)
    for size in set(sizes.tolist()):
        runs = sizes == size
        items = starts[runs, None] + np.arange(size)
        sums[runs] = weights[items][:, None] @ vectors.take(rows[items], axis=0)
    return sums[:, 0]


def log_odds(
    weights: Weights,
    inputs: Inputs,
    sum_bags: Callable[[Any, np.ndarray, np.ndarray, np.ndarray], Any] = sum_bags,
    dropout: Callable[[Any], Any] = lambda same: same,
) -> tuple[Any, Any]:
    """Of each relation for each pair, and of being no object at all for each column."""
    texts = sum_bags(weights.tokens, inputs.tokens, inputs.token_weights, inputs.token_counts)
    alone = dropout(_positive(texts + _affine(inputs.measures, weights.measures)))

    widths = inputs.widths
    table, positions = np.arange(len(widths)).repeat(widths), np.arange(widths.sum())
    shares = (widths.clip(max=_USUAL_WIDTH) ** 0.5 / widths).astype(np.float32)
    whole = sum_bags(alone, positions, shares[table], widths)
    page, width = (widths.cumsum() - widths)[table], widths[table]
    left, right = (page + (positions - page + step) % width for step in (-1, 1))
    around = alone[left] @ weights.left + alone[right] @ weights.right
    around = around + (whole @ weights.table)[table]
    columns = dropout(alone + _positive(_affine(alone, weights.own) + around))

    pairs = _affine(inputs.pair_measures, weights.pair)
    pairs += (columns @ weights.subject)[inputs.subjects]
    pairs += (columns @ weights.object)[inputs.objects]
    relations = weights.relations[:, :-1] + weights.relations[:, -1:]
    return _affine(dropout(_positive(pairs)), relations), columns @ weights.unrelated


def _affine(values: Any, weights: Any) -> Any:
    product = values @ weights[:-1]
    product += weights[-1]
    return product


def _positive(values: Any) -> Any:
    return values.clip(min=0)
