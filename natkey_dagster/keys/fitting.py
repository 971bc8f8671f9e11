"""Fit a key model to examples. Every part that feeds another is scored on tables it did not see."""

from dataclasses import asdict, dataclass, replace
from importlib.metadata import version

import numpy as np
import polars as pl

from natkey_dagster.errors import InputError
from natkey_dagster.keys.examples import AUTHORS, USER, Examples
from natkey_dagster.keys.features import FEATURE_VERSION
from natkey_dagster.keys.learning.classifier import Calibration, Classifier, Effort
from natkey_dagster.keys.learning.inputs import among_rivals, model_inputs, shortlist
from natkey_dagster.keys.learning.neighbours import Neighbours
from natkey_dagster.keys.learning.thresholds import Thresholds
from natkey_dagster.keys.learning.words import Words, tokens_of
from natkey_dagster.keys.measures.local import MARKUP
from natkey_dagster.keys.measures.references import FROM_CORPUS
from natkey_dagster.keys.measures.temporal import TEMPORAL
from natkey_dagster.keys.model import MODEL_FORMAT, Chances, KeyModel
from natkey_dagster.keys.scoring import KINDS, f1_of

FEWEST_TABLES = 20
SOURCE_WEIGHTS = {AUTHORS: 2.0, USER: 5.0}
"""How much a table counts against one that a model labelled."""
HIDDEN_SHARES = {"markup": 0.35, "history": 0.3, "corpus": 0.7, "context": 0.3}
"""The share of training tables that lose each, so that the model also learns to do without."""


@dataclass(frozen=True)
class Settings:
    members: int = 4
    """The model averages this many, and each is scored on the tables that it left out."""
    trees: int = 100
    """Per member. Training and prediction take time in proportion."""
    epochs: int = 14
    header_precision: float = 0.9
    """What the header distances' thresholds are calibrated to."""


QUICK = Settings(members=2, trees=20, epochs=5)


def fit_model(
    examples: Examples, settings: Settings, header_thresholds: np.ndarray | None = None
) -> KeyModel:
    """`header_thresholds` are calibrated here unless they are given."""
    if len(examples) < FEWEST_TABLES:
        raise InputError(f"{len(examples)} labelled tables are too few; it takes {FEWEST_TABLES}.")
    data_version, examples = examples.version, _partly_hidden(examples)
    described, chosen = examples.described, shortlist(examples.described)
    weights = examples.of_candidates(table_weights(examples))
    folds = examples.of_candidates(examples.folds(settings.members, seed=1))
    is_key, is_global = examples.is_key("any"), examples.is_key("global")
    _check_variety(is_key[chosen], is_global[chosen], folds[chosen])

    words, word_scores = Words.fit(examples, tokens_of(described), weights, folds)
    pages = examples.pages
    neighbours = Neighbours.of(examples, pages).calibrated(
        settings.header_precision, header_thresholds
    )
    inputs = model_inputs(described, word_scores, neighbours.features(described, pages), chosen)
    is_key, is_global, weights, folds = (
        is_key[chosen],
        is_global[chosen],
        weights[chosen],
        folds[chosen],
    )

    effort = Effort(settings.trees, 12 / (settings.trees + 20), settings.epochs, decay=0.1)
    key_classifier, key_odds = Classifier.fit(inputs, is_key, weights, folds, effort)
    rivalry = among_rivals(described, chosen, key_odds)
    key_calibration = Calibration.fit(rivalry, is_key, weights)

    effort = Effort(settings.trees // 2, effort.learning_rate, settings.epochs * 2, decay=1.0)
    kind_classifier, kind_odds = Classifier.fit(
        inputs, is_global, weights, folds, effort, among=is_key
    )
    kind_calibration = Calibration.fit(kind_odds[is_key, None], is_global[is_key], weights[is_key])

    held_out = Chances(np.zeros(len(described.arity)), np.zeros(len(described.arity)), {})
    held_out.of_key[chosen] = key_calibration(rivalry)
    held_out.of_global[chosen] = kind_calibration(kind_odds[:, None])
    picks = {kind: examples.picks(held_out.of(kind), kind) for kind in KINDS}
    thresholds = Thresholds.fit(picks, examples.labels["source"].to_numpy())
    held_out_f1 = {
        f"held_out_{kind}_f1": f1_of(picks[kind].outcomes(thresholds.of(kind))) for kind in KINDS
    }
    return KeyModel(
        _about(examples, settings, data_version) | {"held_out": held_out_f1},
        words,
        replace(
            Neighbours.of(examples, described.of_tables("history").to_numpy()),
            thresholds=neighbours.thresholds,
        ),
        key_classifier,
        key_calibration,
        kind_classifier,
        kind_calibration,
        thresholds,
    )


def table_weights(examples: Examples) -> np.ndarray:
    return np.array([SOURCE_WEIGHTS.get(source, 1.0) for source in examples.labels["source"]])


def without(features: pl.DataFrame, what: str, where: pl.Expr | bool = True) -> pl.DataFrame:
    """The features as they would be had the tables come without one of HIDDEN_SHARES."""
    groups = {"markup": MARKUP, "history": TEMPORAL, "corpus": FROM_CORPUS}
    blanks = dict.fromkeys(groups.get(what, ()), pl.lit(None)) or {
        "topic_marks": pl.col("topic_marks") * 0,
        "in_headings": pl.col("in_headings") * 0,
        "in_paragraphs": pl.col("in_paragraphs") * 0,
    }
    return features.with_columns(
        pl.when(where).then(blank).otherwise(name).alias(name) for name, blank in blanks.items()
    )


def _partly_hidden(examples: Examples) -> Examples:
    features, random = examples.features, np.random.RandomState(0)
    for what, share in HIDDEN_SHARES.items():
        hidden = pl.Series(random.random_sample(len(examples)) < share)
        features = without(features, what, pl.lit(hidden.gather(features["subject"])))
    return Examples(examples.labels, features)


def _check_variety(is_key: np.ndarray, is_global: np.ndarray, folds: np.ndarray) -> None:
    for flags in (~is_key, is_global, is_key & ~is_global):
        if len(np.unique(folds[flags])) < 2:
            raise InputError("Too few labels to learn from: each kind of key needs several pages.")


def _about(examples: Examples, settings: Settings, data_version: str) -> dict[str, object]:
    return {
        "format": MODEL_FORMAT,
        "features": FEATURE_VERSION,
        "libraries": {name: version(name) for name in ("numpy", "polars", "scikit-learn")},
        "data_version": data_version,
        "tables": dict(examples.labels["source"].value_counts().iter_rows()),
        "max_arity": max(3, int(examples.described.arity.max())),
        "settings": asdict(settings),
    }
