"""Boosted trees, fitted by scikit-learn and then kept and evaluated as plain arrays.

Evaluation is QuickScorer (Lucchese et al., SIGIR 2015). A tree's leaves are the bits of a word. A
split that sends a row to the right clears the leaves on its left, and the row ends in the lowest
leaf that is left. All the splits on one feature then come to one lookup, for all trees at once.
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from natkey_dagster.keys.learning.linear import TrainingData
from natkey_dagster.keys.ragged import Ragged

LEAVES = 16
BINS = 32
_ALL_LEAVES = np.uint16(0xFFFF)
_ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Trees:
    leaf_values: np.ndarray
    """One row per tree, its leaves from left to right. The values add up to log-odds."""
    tree: np.ndarray
    """This and the other arrays have one item per split."""
    feature: np.ndarray
    threshold: np.ndarray
    left_leaves: np.ndarray
    missing_goes_left: np.ndarray

    @classmethod
    def cross_fit(
        cls, inputs: np.ndarray, data: TrainingData, trees: int
    ) -> tuple["Trees", np.ndarray]:
        """The average of one member per fold, each fitted without that fold, and each row's
        log-odds from the member that did not see it. Fewer trees take longer steps."""
        from sklearn.ensemble import HistGradientBoostingClassifier

        bins, edges = _binned(inputs)
        held_out, members = np.zeros(len(inputs)), []
        for fold in np.unique(data.folds).tolist():
            booster = HistGradientBoostingClassifier(
                max_iter=trees,
                learning_rate=12 / (trees + 20),
                max_leaf_nodes=LEAVES,
                max_features=0.3,
                l2_regularization=5,
                max_bins=BINS,
                early_stopping=False,
                random_state=fold,
            )
            seen = data.folds != fold
            fitted = cls.of(booster.fit(bins[seen], data.is_true[seen], data.weights[seen]))
            last_bin = fitted.threshold.clip(max=BINS - 1).astype(np.int64)
            members.append(replace(fitted, threshold=edges[fitted.feature, last_bin]))
            held_out[~seen] = members[-1].log_odds(inputs[~seen])
        return cls.average(members), held_out

    @classmethod
    def average(cls, forests: Sequence["Trees"]) -> "Trees":
        """All their trees, scaled to give the mean of their log-odds."""
        firsts = Ragged([len(each.leaf_values) for each in forests]).starts.tolist()
        parts = (
            astuple(
                replace(each, leaf_values=each.leaf_values / len(forests), tree=each.tree + first)
            )
            for each, first in zip(forests, firsts, strict=True)
        )
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def of(cls, booster: Any) -> "Trees":
        """Copy a fitted classifier. scikit-learn has no public way to read these trees."""
        values = np.zeros((len(booster._predictors), LEAVES), dtype=np.float32)
        splits: list[tuple[Any, ...]] = [(0, 0, np.inf, 0, True)]  # Changes nothing.
        for tree, (predictor,) in enumerate(booster._predictors):
            leaves: list[float] = []
            splits += [(tree, *split) for split in _walk(predictor.nodes, 0, leaves)]
            values[tree, : len(leaves)] = leaves
        values[0] += booster._baseline_prediction.item()
        types = (np.int32, np.int32, np.float64, np.uint16, bool)
        return cls(values, *map(np.array, zip(*splits, strict=True), types))

    def log_odds(self, inputs: np.ndarray) -> np.ndarray:
        lookups = []
        for feature, thresholds, masks in self._masks:
            values = inputs[:, feature].astype(np.float64)
            lookups.append((masks, np.searchsorted(thresholds, values) + np.isnan(values)))
        result = np.empty(len(inputs))
        first_leaves = np.arange(len(self.leaf_values)) * LEAVES
        for first in range(0, len(inputs), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            leaves = np.full((len(result[rows]), len(first_leaves)), _ALL_LEAVES)
            for masks, bins in lookups:
                leaves &= masks.take(bins[rows], axis=0)
            lowest = np.bitwise_count(~leaves & (leaves - np.uint16(1)))
            result[rows] = self.leaf_values.take(first_leaves + lowest).sum(axis=1)
        return result

    @cached_property
    def _masks(self) -> list[tuple[int, np.ndarray, np.ndarray]]:
        """Per feature: its thresholds, and the leaves kept between each two of them, and by NaN."""
        lookups = []
        for feature in np.flatnonzero(np.bincount(self.feature)).tolist():
            own = self.feature == feature
            thresholds, bins = np.unique(self.threshold[own], return_inverse=True)
            tree, kept = self.tree[own], ~self.left_leaves[own]
            masks = np.full((len(thresholds) + 2, len(self.leaf_values)), _ALL_LEAVES)
            np.bitwise_and.at(masks, (bins + 1, tree), kept)
            np.bitwise_and.accumulate(masks[:-1], out=masks[:-1])
            right = ~self.missing_goes_left[own]
            np.bitwise_and.at(masks[-1], tree[right], kept[right])
            lookups.append((feature, thresholds, masks))
        return lookups


def _binned(inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each input's bin, and each feature's upper bin edges. With sample weights, scikit-learn
    would take several times longer over this than over the trees."""
    bins, edges = np.zeros(inputs.shape, order="F"), np.full((inputs.shape[1], BINS), np.inf)
    for feature, values in enumerate(inputs.T):
        known = np.sort(values[~np.isnan(values)]).astype(np.float64)
        if len(known):
            levels = np.unique(known)
            below = np.arange(len(levels) - 1)
            if len(levels) > BINS:
                quantiles = known[np.arange(1, BINS) * len(known) // BINS]
                below = np.unique(np.searchsorted(levels, quantiles).clip(max=len(levels) - 2))
            edges[feature, : len(below)] = (levels[below] + levels[below + 1]) / 2
            bins[:, feature] = np.where(
                np.isnan(values), np.nan, edges[feature].searchsorted(values)
            )
    return bins, edges


def _walk(nodes: np.ndarray, index: int, leaves: list[float]) -> list[tuple[Any, ...]]:
    """The splits under a node. Appends its leaves' values to `leaves`."""
    node = nodes[index]
    if node["is_leaf"]:
        leaves.append(node["value"])
        return []
    first = len(leaves)
    left = _walk(nodes, node["left"], leaves)
    bits = (1 << len(leaves)) - (1 << first)
    split = (node["feature_idx"], node["num_threshold"], bits, node["missing_go_to_left"])
    return [split, *left, *_walk(nodes, node["right"], leaves)]
