"""Cross-validation: how tables are split into folds, and how a method's picks are scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from natkey_dagster.keys.evaluation.methods import Fold
from natkey_dagster.keys.examples import AUTHORS, HISTORIES, USER, Examples
from natkey_dagster.keys.fitting import Settings
from natkey_dagster.keys.scoring import KINDS, Columns, Picks, bootstrap_f1, scores
from natkey_dagster.progress import track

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
    "own": Protocol(USER, "page", strict=True),
}


@dataclass(frozen=True)
class Result:
    """One method's held-out picks for every scored table."""

    labels: pl.DataFrame
    picks: dict[str, Picks]
    thresholds: dict[str, np.ndarray]
    strict: bool

    def outcomes(self, kind: str) -> np.ndarray:
        picks, strict = self.picks[kind], self.is_strict(kind)
        return picks.outcomes(
            self.thresholds[kind] if self.strict else picks.best_threshold(strict), strict
        )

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
        return list(self.picks[kind].where(found | wrong).columns)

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
    settings: Settings,
    forest_trees: int,
) -> dict[str, Result]:
    """Everything that learns is fitted again in each fold."""
    scored = examples.is_from(protocol.source)
    fold_of = assign_folds(examples, protocol, folds)
    columns: dict[tuple[str, str], list[Columns]] = {
        (method, kind): [()] * len(examples) for method in methods for kind in KINDS
    }
    numbers = {each: np.zeros((2, len(examples))) for each in columns}
    for number in track(np.unique(fold_of[scored]).tolist(), "Cross-validating"):
        tested = scored & (fold_of == number)
        testing = examples.where(tested)
        if testing.features.is_empty():
            continue
        fold = Fold(
            examples.where(fold_of != number), testing, settings, forest_trees, protocol.strict
        )
        for method in methods:
            answer = fold.answer(method)
            for kind in KINDS:
                picks = testing.picks(answer.probabilities[kind], kind)
                numbers[method, kind][:, tested] = np.broadcast_arrays(
                    picks.probability, answer.thresholds[kind]
                )
                for table, pick in zip(np.flatnonzero(tested).tolist(), picks.columns, strict=True):
                    columns[method, kind][table] = pick
    return {
        method: Result(
            examples.labels.filter(scored),
            {
                kind: Picks.judged(
                    columns[method, kind], numbers[method, kind][0], examples.keys[kind]
                ).where(scored)
                for kind in KINDS
            },
            {kind: numbers[method, kind][1, scored] for kind in KINDS},
            protocol.strict,
        )
        for method in methods
    }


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
