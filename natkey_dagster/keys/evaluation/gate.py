"""Whether new labels make the model worse, by cross-validation with and without them."""

from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from natkey_dagster.keys.evaluation.estimators import KeyEstimator
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.learning.hyperparameters import QUICK
from natkey_dagster.keys.scoring import KINDS, bootstrap_f1, f1_of
from natkey_dagster.progress import track

FOLDS = 3
BASE_TABLES = 900
OWN_TABLES = 2_000
"""About so many of each take part. A smaller base is quicker, and shows harm sooner."""
CONFIDENCE = 95
"""A loss counts if it shows in this percentage of bootstrap resamples."""


class Comparison(NamedTuple):
    """Strict F1 on held-out tables, averaged over any, global and local keys."""

    tables: int
    before: float
    after: float
    is_worse: bool


def compare(before: Examples, after: Examples, is_own: np.ndarray) -> dict[str, Comparison]:
    """Quick models of each set of examples, on the same folds of pages, judged by the later labels.

    `is_own` flags the user's tables in `after`. They are scored apart from the base.
    """
    share = np.where(
        is_own, OWN_TABLES / max(is_own.sum(), 1), BASE_TABLES / max((~is_own).sum(), 1)
    )
    taking_part = _lots(after) < share
    is_own, after = is_own[taking_part], after.where(taking_part)
    before = before.where(before.labels["id"].is_in(after.labels["id"].implode()).to_numpy())
    outcomes = np.zeros((2, len(KINDS), 3, len(after)), dtype=bool)
    for fold in track(range(FOLDS), "Cross-validating"):
        tested = _folds(after) == fold
        for side, examples in enumerate((before, after)):
            training = examples.where(_folds(examples) != fold)
            outcomes[side][..., tested] = _outcomes(training, after.where(tested))
    pages = after.labels["page"].to_numpy()
    parts = {"own": is_own, "base": ~is_own}
    return {
        name: _compared(outcomes[..., each], pages[each])
        for name, each in parts.items()
        if each.any()
    }


def _lots(examples: Examples) -> np.ndarray:
    """A number from 0 to 1 for each table, from its page's hash."""
    return examples.labels["page"].to_numpy() / 2**63


def _folds(examples: Examples) -> np.ndarray:
    return examples.labels["page"].to_numpy() % FOLDS


def _outcomes(training: Examples, testing: Examples) -> np.ndarray:
    answer = KeyEstimator(**asdict(QUICK)).fit(training).predict_proba(testing)
    picks = {k: testing.picks(answer.candidates, answer.probabilities[k], k) for k in KINDS}
    return np.array([picks[kind].outcomes(answer.thresholds[kind]) for kind in KINDS])


def _compared(outcomes: np.ndarray, pages: np.ndarray) -> Comparison:
    before, after = (float(np.mean([f1_of(each) for each in side])) for side in outcomes)
    resampled = np.mean([[bootstrap_f1(each, pages) for each in side] for side in outcomes], axis=1)
    is_worse = np.percentile(resampled[1] - resampled[0], CONFIDENCE) < 0
    return Comparison(len(pages), before, after, bool(is_worse))
