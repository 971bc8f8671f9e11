"""The methods that are compared. Each learns from one set of examples and answers for another."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from natkey_dagster.keys.described import Described
from natkey_dagster.keys.evaluation.baselines import BASELINES
from natkey_dagster.keys.evaluation.table_one import RESERVED, Feature, families_of, table_one
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.fitting import Hyperparameters, fit_model
from natkey_dagster.keys.learning.hiding import without
from natkey_dagster.keys.learning.neighbours import Neighbours
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.scoring import KINDS

OUR_MODEL = "natkey"
DEPRIVED = {
    f"{OUR_MODEL} without history": ("history",),
    f"{OUR_MODEL} without corpus": ("corpus",),
    f"{OUR_MODEL} on cells alone": ("history", "markup", "corpus", "context"),
}
"""The same model, asked about tables that lack these."""


class Answer(NamedTuple):
    """For each of KINDS: a probability per tested candidate, and the threshold from training."""

    probabilities: dict[str, np.ndarray]
    thresholds: dict[str, float]


@dataclass
class Fold:
    """One split, and whatever its methods share."""

    training: Examples
    testing: Examples
    settings: Hyperparameters
    forest_trees: int
    tunes_forest: bool
    """Whether the forest's thresholds are needed. They cost a second forest."""
    _forests: dict[tuple[str, ...], Answer] = field(default_factory=dict)

    def answer(self, method: str) -> Answer:
        if method in BASELINES:
            return self._baseline(method)
        if method == OUR_MODEL or method in DEPRIVED:
            return self._ours(DEPRIVED.get(method, ()))
        return self._forest(method)

    def _baseline(self, name: str) -> Answer:
        def scored(examples: Examples) -> np.ndarray:
            scores = np.zeros(len(examples.described.arity))
            scores[examples.described.singles] = BASELINES[name](examples.described)
            return scores

        seen, tested = scored(self._alike), scored(self.testing)
        thresholds = {kind: self._alike.picks(seen, kind).best_threshold() for kind in KINDS}
        return Answer(dict.fromkeys(KINDS, tested), thresholds)

    def _ours(self, lacking: tuple[str, ...]) -> Answer:
        features = self.testing.features
        for what in lacking:
            features = without(features, what)
        described = Described(features)
        chances = self._model.chances(described)
        thresholds = {kind: self._model.thresholds.of(kind) for kind in KINDS}
        best = described.candidates.spread(described.candidates.max(chances.of_key))
        # As in `KeyModel.decide`, a table without a key has none of either kind.
        by_kind = {kind: chances.of(kind) * (best >= thresholds["any"]) for kind in KINDS}
        return Answer(by_kind | {"any": chances.of_key}, thresholds)

    def _forest(self, feature_set: str) -> Answer:
        """Sets that differ only in constant features, as T is without histories, share a forest."""
        families = families_of(feature_set)
        names = tuple(
            each.name
            for each in self._split.seen
            if each.family in families and np.ptp(each.values)
        ) or ("arity",)
        if names not in self._forests:
            thresholds = dict.fromkeys(KINDS, 0.5)
            if self.tunes_forest:
                inner = self._inner_split.forest(names, self.forest_trees)
                held_out = self._inner_split.testing
                thresholds = {
                    kind: held_out.picks(inner[kind], kind).best_threshold() for kind in KINDS
                }
            self._forests[names] = Answer(self._split.forest(names, self.forest_trees), thresholds)
        return self._forests[names]

    @cached_property
    def _model(self) -> KeyModel:
        return fit_model(self.training, self.settings)

    @cached_property
    def _alike(self) -> Examples:
        """The paper's methods see only labels from the sources that they are tested on."""
        return self.training.where(self.training.is_from(*self.testing.labels["source"].unique()))

    @cached_property
    def _split(self) -> "_Split":
        return _Split(self._alike, self.testing, self.settings.header_precision)

    @cached_property
    def _inner_split(self) -> "_Split":
        held_out = self._alike.folds(3) == 0
        parts = self._alike.where(~held_out), self._alike.where(held_out)
        return _Split(*parts, self.settings.header_precision)


class _Split:
    """Table 1 for training and tested tables, with neighbours from the training tables alone."""

    def __init__(self, training: Examples, testing: Examples, header_precision: float) -> None:
        neighbours = Neighbours.of(training, training.described.histories).calibrated(
            header_precision
        )
        self.training, self.testing = training, testing
        self.seen = table_one(training.described, neighbours)
        self.tested = table_one(testing.described, neighbours)

    def forest(self, names: tuple[str, ...], trees: int) -> dict[str, np.ndarray]:
        """The paper's model: one random forest for global keys and one for local keys."""
        from sklearn.ensemble import RandomForestClassifier

        seen, tested = _matrix(self.seen, names), _matrix(self.tested, names)
        probabilities = {}
        for kind in ("global", "local"):
            forest = RandomForestClassifier(trees, random_state=0).fit(
                seen, self.training.is_key(kind)
            )
            probabilities[kind] = forest.predict_proba(tested) @ forest.classes_
        return probabilities | {
            "any": (probabilities["global"] + probabilities["local"]).clip(max=1)
        }


def _matrix(features: list[Feature], names: tuple[str, ...]) -> np.ndarray:
    """Tested tables too narrow for the largest arity lack its features."""
    values = {each.name: each.values for each in features}
    padding = np.full(len(features[0].values), RESERVED, dtype=np.float32)
    return np.array([values.get(name, padding) for name in names]).T
