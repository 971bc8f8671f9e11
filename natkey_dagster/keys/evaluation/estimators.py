"""The methods that are compared, as scikit-learn estimators. Each learns from one set of examples
and answers for another."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier

from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.evaluation.baselines import BASELINES
from natkey_dagster.keys.evaluation.neighbours import Neighbours
from natkey_dagster.keys.evaluation.table_one import (
    RESERVED,
    families_of,
    paper_candidates,
    table_one,
)
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.fitting import fit_model
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.learning.variation import without
from natkey_dagster.keys.precedents import HEADER_PRECISION
from natkey_dagster.keys.scoring import KINDS


class Answer(NamedTuple):
    """For each of KINDS: a probability per candidate, and the threshold from training."""

    candidates: Candidates
    probabilities: dict[str, np.ndarray]
    thresholds: dict[str, float]

    def best_thresholds(self, examples: Examples) -> dict[str, float]:
        return {
            kind: examples.picks(self.candidates, probability, kind).best_threshold()
            for kind, probability in self.probabilities.items()
        }


class Baseline(BaseEstimator):
    """One of BASELINES. It learns only its thresholds."""

    def __init__(self, name: str = "U") -> None:
        self.name = name

    def fit(self, examples: Examples) -> Self:
        self.thresholds_: dict[str, float] = {}
        self.thresholds_ = self.predict_proba(examples).best_thresholds(examples)
        return self

    def predict_proba(self, examples: Examples) -> Answer:
        scores = BASELINES[self.name](examples.described)
        columns = Candidates(examples.described, np.arange(len(scores))[:, None])
        return Answer(columns, dict.fromkeys(KINDS, scores), self.thresholds_)


class PaperForest(BaseEstimator):
    """The paper's model: one random forest for global keys and one for local keys.

    Tuning its thresholds on a third of the pages costs a second pair of forests.
    """

    def __init__(
        self,
        feature_set: str = "LTS",
        trees: int = 100,
        header_precision: float = HEADER_PRECISION,
        tunes_thresholds: bool = True,
    ) -> None:
        self.feature_set = feature_set
        self.trees = trees
        self.header_precision = header_precision
        self.tunes_thresholds = tunes_thresholds

    def fit(self, examples: Examples) -> Self:
        self.thresholds_ = dict.fromkeys(KINDS, 0.5)
        if self.tunes_thresholds:
            is_held_out = examples.folds(3) == 0
            self._fit_forests(examples.where(~is_held_out))
            held_out = examples.where(is_held_out)
            self.thresholds_ = self.predict_proba(held_out).best_thresholds(held_out)
        self._fit_forests(examples)
        return self

    def predict_proba(self, examples: Examples) -> Answer:
        candidates = paper_candidates(examples.described)
        features = self._features(examples, candidates)
        padding = np.full(len(candidates), RESERVED, dtype=np.float32)
        matrix = np.array([features.get(name, padding) for name in self.names_]).T
        of_kinds = {
            kind: forest.predict_proba(matrix) @ forest.classes_
            for kind, forest in self.forests_.items()
        }
        either = (of_kinds["global"] + of_kinds["local"]).clip(max=1)
        return Answer(candidates, of_kinds | {"any": either}, self.thresholds_)

    def _fit_forests(self, examples: Examples) -> None:
        neighbours = Neighbours.of(examples.labels)
        self.neighbours_ = neighbours.calibrated(self.header_precision)
        candidates = paper_candidates(examples.described)
        features = self._features(examples, candidates)
        self.names_ = [name for name, values in features.items() if np.ptp(values)] or ["arity"]
        matrix = np.array([features.get(name, candidates.arity) for name in self.names_]).T
        self.forests_ = {
            kind: RandomForestClassifier(self.trees, random_state=0).fit(
                matrix, examples.is_key(candidates, kind)
            )
            for kind in ("global", "local")
        }

    def _features(self, examples: Examples, candidates: Candidates) -> dict[str, np.ndarray]:
        families = families_of(self.feature_set)
        features = table_one(examples, candidates, self.neighbours_)
        return {each.name: each.values for each in features if each.family in families}


class KeyEstimator(BaseEstimator):
    """natkey's own model. The parameters are those of `Hyperparameters`."""

    def __init__(
        self,
        members: int = Hyperparameters.members,
        trees: int = Hyperparameters.trees,
        epochs: int = Hyperparameters.epochs,
        without: tuple[str, ...] = (),
        kinds_from_authors: bool = False,
    ) -> None:
        self.members = members
        self.trees = trees
        self.epochs = epochs
        self.without = without
        self.kinds_from_authors = kinds_from_authors

    def fit(self, examples: Examples) -> Self:
        self.model_ = fit_model(examples, Hyperparameters(**self.get_params()))
        return self

    def predict_proba(self, examples: Examples, lacking: Sequence[str] = ()) -> Answer:
        """`lacking` names what the tables are to come without: history, markup or context."""
        features = examples.features
        for part in lacking:
            features = without(features, part)
        found = self.model_.predict_proba(Described(features))
        thresholds = {kind: self.model_.thresholds.of(kind) for kind in KINDS}
        tables = found.candidates.tables
        # As in a prediction, a table without a key has none of either kind.
        has_key = tables.spread(tables.max(found.of_key)) >= thresholds["any"]
        by_kind = {kind: found.of(kind) * has_key for kind in KINDS}
        return Answer(found.candidates, by_kind | {"any": found.of_key}, thresholds)
