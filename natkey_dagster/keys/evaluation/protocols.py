"""Cross-validation: how tables are split into folds, and how a method's picks are scored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from natkey_dagster.keys.candidates import Columns
from natkey_dagster.keys.evaluation.methods import Fold
from natkey_dagster.keys.examples import AUTHORS, HISTORIES, USER, VARIED, Examples
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.precedents import HEADER_PRECISION
from natkey_dagster.keys.scoring import KINDS, Picks, bootstrap_f1, scores
from natkey_dagster.progress import track

if TYPE_CHECKING:
    from natkey_dagster.keys.evaluation.estimators import Answer

SMALLEST_WIKI = 40
"""Wikis with fewer labels are left out together, as one fold."""


class Protocol(NamedTuple):
    source: str
    """The labels that are scored. All others only ever train."""
    together: str
    """The label column whose tables stay in one fold."""
    strict: bool
    """Strict scoring with thresholds from the training folds; or else the authors' scoring, with
    the threshold that is best on the scored tables."""


PROTOCOLS = {
    "paper": Protocol(AUTHORS, "id", strict=False),
    "unseen": Protocol(AUTHORS, "page", strict=True),
    "histories": Protocol(HISTORIES, "wiki", strict=True),
    "varied": Protocol(VARIED, "page", strict=True),
    "own": Protocol(USER, "page", strict=True),
}


@dataclass(frozen=True)
class Result:
    """One method's held-out picks for every scored table."""

    labels: pl.DataFrame
    picks: dict[str, Picks]
    thresholds: dict[str, np.ndarray]
    strict: bool

    @classmethod
    def of(cls, tested: Examples, answer: "Answer", strict: bool) -> "Result":
        picks = {
            kind: tested.picks(answer.candidates, answer.probabilities[kind], kind)
            for kind in KINDS
        }
        thresholds = {kind: np.full(len(tested), answer.thresholds[kind]) for kind in KINDS}
        return cls(tested.labels, picks, thresholds, strict)

    @classmethod
    def pooled(cls, folds: Sequence["Result"]) -> "Result":
        return cls(
            pl.concat(fold.labels for fold in folds),
            {kind: Picks.pooled([fold.picks[kind] for fold in folds]) for kind in KINDS},
            {kind: np.concatenate([fold.thresholds[kind] for fold in folds]) for kind in KINDS},
            folds[0].strict,
        )

    def outcomes(self, kind: str) -> np.ndarray:
        picks, strict = self.picks[kind], self.is_strict(kind)
        threshold = self.thresholds[kind] if self.strict else picks.best_threshold(strict)
        return picks.outcomes(threshold, strict)

    def is_strict(self, kind: str) -> bool:
        """The authors have no score for any key, so that one is always strict."""
        return self.strict or kind == "any"

    def metrics(self) -> dict[str, float]:
        """The same names for every method and protocol. Intervals resample whole pages."""
        metrics: dict[str, float] = {}
        for kind, picks in self.picks.items():
            outcomes = self.outcomes(kind)
            precision, recall, f1 = scores(outcomes.sum(axis=1))
            resampled = bootstrap_f1(outcomes, self.labels["page"].to_numpy())
            measured = {
                "f1": f1,
                "f1_low": np.percentile(resampled, 2.5),
                "f1_high": np.percentile(resampled, 97.5),
                "precision": precision,
                "recall": recall,
                "recall_at_90_precision": picks.recall_at(0.9, self.is_strict(kind)),
                "calibration_error": picks.calibration_error(),
            }
            metrics |= {f"{kind}_{name}": float(value) for name, value in measured.items()}
        return metrics

    def answers(self, kind: str) -> list[Columns]:
        found, wrong, _ = self.outcomes(kind)
        return list(compress(self.picks[kind].columns, found | wrong))

    def curves(self) -> pl.DataFrame:
        return pl.concat(
            pl.DataFrame(picks.curve(self.is_strict(kind))._asdict()).with_columns(
                kind=pl.lit(kind)
            )
            for kind, picks in self.picks.items()
        )

    def errors(self) -> pl.DataFrame:
        """One row for each table and kind of key with a wrong or missing answer."""
        frames = []
        for kind, picks in self.picks.items():
            _, wrong, missed = self.outcomes(kind)
            errors = self.labels.select("id", "wiki", "global_keys", "local_keys").with_columns(
                kind=pl.lit(kind),
                error=np.where(wrong, np.where(picks.has_key, "wrong key", "has no key"), "missed"),
                best=pl.Series(list(map(list, picks.columns)), dtype=pl.List(pl.Int32)),
                probability=picks.probability,
            )
            frames.append(errors.filter(wrong | missed))
        return pl.concat(frames)


def cross_validate(
    examples: Examples,
    protocol: Protocol,
    methods: Sequence[str],
    folds: int,
    settings: Hyperparameters,
    forest_trees: int,
    header_precision: float = HEADER_PRECISION,
) -> dict[str, Result]:
    """Everything that learns from labels is fitted again in each fold. Where the authors' labels
    are scored, the model learns the kinds as they used them."""
    scored, fold_of = examples.is_from(protocol.source), assign_folds(examples, protocol, folds)
    results: dict[str, list[Result]] = {method: [] for method in methods}
    settings = replace(settings, kinds_from_authors=protocol.source == AUTHORS)
    forest = {
        "trees": forest_trees,
        "header_precision": header_precision,
        "tunes_thresholds": protocol.strict,
    }
    for number in track(np.unique(fold_of[scored]).tolist(), "Cross-validating"):
        testing = examples.where(scored & (fold_of == number))
        if testing.features.is_empty():  # Tables without rows: nothing to ask about.
            continue
        training = examples.where(fold_of != number)
        fold = Fold(training, testing, settings, forest)
        for method in methods:
            results[method].append(Result.of(testing, fold.answer(method), protocol.strict))
    return {method: Result.pooled(parts) for method, parts in results.items()}


def assign_folds(examples: Examples, protocol: Protocol, count: int) -> np.ndarray:
    """For each table, the fold that must not train on it; -1 if all may.

    A table of another source goes with a scored table of the same page.
    """
    scored = examples.where(examples.is_from(protocol.source))
    if protocol.together == "wiki":
        wikis = pl.when(pl.len().over("wiki") >= SMALLEST_WIKI).then("wiki").otherwise(pl.lit(""))
        folds = scored.labels.select(wikis.rank("dense")).to_series().to_numpy()
    else:
        folds = scored.folds(count, protocol.together)
    of_pages = dict(zip(scored.labels["page"], folds.tolist(), strict=True))
    result = np.array([of_pages.get(page, -1) for page in examples.labels["page"]])
    result[examples.is_from(protocol.source)] = folds
    return result
