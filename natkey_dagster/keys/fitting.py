"""Fit a key model to examples. Every part that feeds another is scored on tables it did not see."""

from dataclasses import asdict, dataclass, replace
from importlib.metadata import version

import numpy as np

from natkey_dagster.errors import InputError
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.examples import AUTHORS, TRUSTED, USER, Examples
from natkey_dagster.keys.features import FEATURE_VERSION
from natkey_dagster.keys.learning.classifier import Calibration, Classifier, Effort, Lesson
from natkey_dagster.keys.learning.hiding import partly_hidden
from natkey_dagster.keys.learning.inputs import (
    Inputs,
    among_rivals,
    as_matrix,
    measured_only,
    model_inputs,
    shortlist,
)
from natkey_dagster.keys.learning.kinds import Kinds, Traits
from natkey_dagster.keys.learning.lexicon import Lexicon
from natkey_dagster.keys.learning.neighbours import Neighbours
from natkey_dagster.keys.learning.thresholds import Thresholds
from natkey_dagster.keys.learning.words import Wording, Words
from natkey_dagster.keys.model import MODEL_FORMAT, WORTH_A_KIND, Chances, KeyModel
from natkey_dagster.keys.scoring import KINDS, f1_of

FEWEST_TABLES = 20
MOST_KERNEL_ROWS = 6_000
SOURCE_WEIGHTS = {AUTHORS: 2.0, USER: 5.0}
"""How much a table counts against one that a model labelled."""


@dataclass(frozen=True)
class Hyperparameters:
    members: int = 4
    """The model averages this many, and each is scored on the tables that it left out."""
    trees: int = 60
    """Per member. Training and prediction take time in proportion."""
    epochs: int = 20
    header_precision: float = 0.9
    """What the header distances' thresholds are calibrated to."""

    @property
    def learning_rate(self) -> float:
        """Fewer trees take longer steps."""
        return 12 / (self.trees + 20)

    @property
    def kernel_rows(self) -> int:
        """The most labelled keys that the kind is judged by."""
        return min(100 * self.trees, MOST_KERNEL_ROWS)


QUICK = Hyperparameters(members=2, trees=20, epochs=5)


def fit_model(
    examples: Examples, settings: Hyperparameters, header_thresholds: np.ndarray | None = None
) -> KeyModel:
    """`header_thresholds` are calibrated here unless they are given."""
    about = _about(examples, settings)
    examples = partly_hidden(examples)
    described, chosen = examples.described, shortlist(examples.described)
    weights = examples.of_candidates(table_weights(examples))
    folds = examples.of_candidates(examples.folds(settings.members, seed=1))
    lexicon = Lexicon.shipped()
    wording = Wording.of(described, lexicon)
    words, word_scores = Words.fit(examples, wording, weights, folds)
    neighbours, spatial = _learn_neighbours(examples, settings, header_thresholds)

    inputs = model_inputs(described, word_scores, spatial, chosen)
    keys = Lesson(as_matrix(inputs), examples.is_key("any")[chosen], weights[chosen], folds[chosen])
    kinds = keys._replace(is_true=examples.is_key("global")[chosen])
    _check_variety(keys, kinds)
    held_out = Chances.none(described)
    is_key, calibration, held_out.of_key[chosen] = _learn_keys(keys, described, chosen, settings)
    likely = keys.is_true | (held_out.of_key[chosen] >= WORTH_A_KIND)
    traits = Traits.of(described, chosen[likely], measured_only(inputs, likely), wording, lexicon)
    is_trusted = examples.of_candidates(examples.is_from(*TRUSTED))[chosen[likely]]
    kind, held_out.of_global[chosen[likely]] = Kinds.fit(
        traits, kinds.where(likely), keys.is_true[likely], is_trusted, settings.kernel_rows
    )

    picks = {kind: examples.picks(held_out.of(kind), kind) for kind in KINDS}
    thresholds = Thresholds.fit(picks, examples.labels["source"].to_numpy())
    about["held_out"] = {
        f"held_out_{kind}_f1": f1_of(picks[kind].outcomes(thresholds.of(kind))) for kind in KINDS
    }
    return KeyModel(about, lexicon, words, neighbours, is_key, calibration, kind, thresholds)


def table_weights(examples: Examples) -> np.ndarray:
    return np.array([SOURCE_WEIGHTS.get(source, 1.0) for source in examples.labels["source"]])


def _learn_neighbours(
    examples: Examples, settings: Hyperparameters, thresholds: np.ndarray | None
) -> tuple[Neighbours, Inputs]:
    """Training sees no neighbour from a table's own page, since a new page has none either."""
    by_page = Neighbours.of(examples, examples.pages)
    by_page = by_page.calibrated(settings.header_precision, thresholds)
    by_history = Neighbours.of(examples, examples.described.histories)
    spatial = by_page.features(examples.described, examples.pages)
    return replace(by_history, thresholds=by_page.thresholds), spatial


def _learn_keys(
    lesson: Lesson, described: Described, chosen: np.ndarray, settings: Hyperparameters
) -> tuple[Classifier, Calibration, np.ndarray]:
    effort = Effort(settings.trees, settings.learning_rate, settings.epochs, decay=0.2)
    classifier, log_odds = Classifier.fit(lesson, effort)
    rivalry = among_rivals(described, chosen, log_odds)
    calibration = Calibration.fit(rivalry, lesson.is_true, lesson.weights)
    return classifier, calibration, calibration(rivalry)


def _check_variety(keys: Lesson, kinds: Lesson) -> None:
    for flags in (~keys.is_true, kinds.is_true, keys.is_true & ~kinds.is_true):
        if len(np.unique(keys.folds[flags])) < 2:
            raise InputError("Too few labels to learn from: each kind of key needs several pages.")


def _about(examples: Examples, settings: Hyperparameters) -> dict[str, object]:
    if (count := examples.features["subject"].n_unique()) < FEWEST_TABLES:
        raise InputError(f"{count} labelled data tables are too few; it takes {FEWEST_TABLES}.")
    return {
        "format": MODEL_FORMAT,
        "features": FEATURE_VERSION,
        "libraries": {name: version(name) for name in ("numpy", "polars", "scikit-learn")},
        "data_version": examples.version,
        "tables": dict(examples.labels["source"].value_counts().iter_rows()),
        "max_arity": max(3, int(examples.described.arity.max())),
        "settings": asdict(settings),
    }
