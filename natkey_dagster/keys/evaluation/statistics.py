"""Tables 1 and 3 of the paper: information gain ratios, and how many columns keys have."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from natkey_dagster.keys.candidates import Columns
from natkey_dagster.keys.evaluation.neighbours import Neighbours
from natkey_dagster.keys.evaluation.table_one import paper_candidates, table_one
from natkey_dagster.keys.examples import Examples

BINS = 10


def gain_ratios(examples: Examples, header_precision: float) -> pl.DataFrame:
    """Each family's information gain ratio for each kind of key, averaged over its features."""
    neighbours = Neighbours.of(examples.labels).calibrated(header_precision)
    candidates = paper_candidates(examples.described)
    answers = [examples.is_key(candidates, kind) for kind in ("global", "local")]
    rows = [
        (family.name, family.group, *(gain_ratio(values, is_key) for is_key in answers))
        for family, _, values in table_one(examples, candidates, neighbours)
    ]
    ratios = pl.DataFrame(rows, ["feature", "group", "global", "local"], orient="row")
    return ratios.group_by("feature", "group", maintain_order=True).mean()


def gain_ratio(values: np.ndarray, is_key: np.ndarray) -> float:
    """What the feature's decile tells about the answer, over the entropy of that decile."""
    edges = np.unique(np.quantile(values, np.arange(1, BINS) / BINS, method="lower"))
    cells = np.searchsorted(edges, values) * 2 + is_key
    counts = np.bincount(cells, minlength=2 * BINS).reshape(BINS, 2)
    of_feature = _entropy(counts.sum(axis=1))
    gain = of_feature + _entropy(counts.sum(axis=0)) - _entropy(counts.ravel())
    return gain / of_feature if of_feature > 0 else 0.0


def arity_distribution(keys: Mapping[str, Sequence[Columns]]) -> pl.DataFrame:
    """For keys of each kind, the share of all keys that have one, two or more columns."""
    total = max(sum(map(len, keys.values())), 1)
    counts = {kind: Counter(min(len(key), 3) for key in each) for kind, each in keys.items()}
    shares = {kind: [each[arity] / total for arity in (1, 2, 3)] for kind, each in counts.items()}
    return pl.DataFrame({"arity": ["1", "2", ">2"], **shares})


def _entropy(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log2(shares)).sum())
