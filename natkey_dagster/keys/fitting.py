"""Fit a key model to examples. Every part that feeds another is scored on tables it did not see."""

from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np

from natkey_dagster.errors import InputError
from natkey_dagster.keys.decision import Probabilities
from natkey_dagster.keys.examples import AUTHORS, EXPORTS, USER, VARIED, Examples
from natkey_dagster.keys.features import FEATURE_VERSION
from natkey_dagster.keys.learning.choice import Choice
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.learning.inputs import own_inputs
from natkey_dagster.keys.learning.kinds import Kinds
from natkey_dagster.keys.learning.linear import TrainingData
from natkey_dagster.keys.learning.priors import Priors
from natkey_dagster.keys.learning.promise import Promise
from natkey_dagster.keys.learning.set_inputs import set_inputs
from natkey_dagster.keys.learning.threads import one_thread
from natkey_dagster.keys.learning.thresholds import Thresholds
from natkey_dagster.keys.learning.tokens import Tokens
from natkey_dagster.keys.learning.variation import (
    lots,
    partly_hidden,
    with_columns_moved,
    with_slips,
)
from natkey_dagster.keys.model import MODEL_FORMAT, KeyModel
from natkey_dagster.keys.precedents import Likeness, Precedents
from natkey_dagster.keys.ragged import Ragged
from natkey_dagster.keys.scoring import KINDS, f1_of
from natkey_dagster.keys.search import search
from natkey_dagster.progress import progress

FEWEST_TABLES = 20
WEIGHT_OF_AUTHORS_ALONE = 3.0
"""Where they alone teach the kinds."""
MOVED_SHARE, SLIPPED_SHARE = 0.6, 0.2
"""So many of the tables are also shown with their columns in another order, or with a slip."""
COPY_WEIGHT = 0.5
KEY_WEIGHTS = {AUTHORS: 2.5, VARIED: 1.5, USER: 5.0}
"""How much a table counts, if not once."""
KIND_WEIGHTS = KEY_WEIGHTS | {AUTHORS: 0.0, EXPORTS: 0.3}
"""The authors' labels often contradict the paper's definition of the kinds, and each other."""


@one_thread()
def fit_model(
    examples: Examples, settings: Hyperparameters, priors: Priors | None = None
) -> KeyModel:
    """With the shipped priors, unless others are given."""
    about, priors = about_training(examples, settings), priors or KeyModel.shipped().priors
    with progress("Fitting the key model", total=3) as advance:
        return _fit(examples, settings, priors, about, advance)


def _fit(
    examples: Examples,
    settings: Hyperparameters,
    priors: Priors,
    about: dict[str, Any],
    advance: Callable[[float], None],
) -> KeyModel:
    examples, originals = _varied(examples, settings)
    described, columns = examples.described, examples.described.columns
    tokens, own = Tokens(described), own_inputs(described)
    is_original = described.targets < originals
    weights = _weights(examples, KEY_WEIGHTS) * np.where(is_original, 1, COPY_WEIGHT)
    folds = examples.folds(settings.members, seed=1)

    def data(layout: Ragged, is_true: np.ndarray, of_tables: np.ndarray) -> TrainingData:
        return TrainingData(is_true, *map(layout.spread, (of_tables, folds[described.targets])))

    singles = data(columns, examples.is_in_key(of_several=False), weights)
    _check_variety(singles)
    known, is_part = own | priors.scores(tokens), examples.is_in_key(of_several=True)
    promise, of_columns, odds = Promise.cross_fit(
        described, tokens, known, singles, is_part, settings
    )
    advance(1)

    found = search(described, odds)
    candidates, inputs = found.candidates, set_inputs(found, of_columns, odds)
    keys = data(candidates.tables, examples.is_key(candidates), weights)
    _check_variety(keys)
    choice, of_key = Choice.cross_fit(found, tokens, inputs, keys, settings)
    advance(1)

    kind_weights = _weights(examples, KIND_WEIGHTS)
    if settings.kinds_from_authors:
        kind_weights = examples.is_from(AUTHORS)[described.targets] * WEIGHT_OF_AUTHORS_ALONE
    kind_weights = kind_weights * is_original
    are_global = data(candidates.tables, examples.is_key(candidates, "global"), kind_weights)
    are_global = are_global._replace(weights=are_global.weights * keys.is_true)
    kinds, of_global = Kinds.cross_fit(candidates, tokens, own, are_global)
    advance(1)

    held_out = Probabilities(candidates, of_key, of_global)
    thresholds, about["held_out"] = _thresholds(examples, originals, held_out, settings)
    precedents = Precedents(Likeness(), [], [], [])
    return KeyModel(about, priors, promise, choice, kinds, thresholds, precedents).identified()


def about_training(examples: Examples, settings: Hyperparameters) -> dict[str, Any]:
    if (count := examples.features["target"].n_unique()) < FEWEST_TABLES:
        raise InputError(f"{count} labelled data tables are too few; it takes {FEWEST_TABLES}.")
    return {
        "format": MODEL_FORMAT,
        "features": FEATURE_VERSION,
        "libraries": {name: version(name) for name in ("numpy", "polars", "scikit-learn")},
        "data_version": examples.version,
        "tables": dict(examples.labels["source"].value_counts().iter_rows()),
        "settings": asdict(settings) | {"without": list(settings.without)},
    }


def _varied(examples: Examples, settings: Hyperparameters) -> tuple[Examples, int]:
    """The examples to learn from, and how many of them come before the copies."""
    if "exports" in settings.without:
        examples = examples.where(~examples.is_from(EXPORTS))
    copies = [with_slips(examples.where(lots(examples, draw=7) < SLIPPED_SHARE))]
    if "moves" not in settings.without:
        copies.append(with_columns_moved(examples.where(lots(examples, draw=9) < MOVED_SHARE)))
    return partly_hidden(sum(copies, examples)), len(examples)


def _weights(examples: Examples, by_source: dict[str, float]) -> np.ndarray:
    """For each described table."""
    sources = examples.labels["source"].gather(examples.described.targets)
    return np.array([by_source.get(source, 1.0) for source in sources])


def _thresholds(
    examples: Examples, originals: int, held_out: Probabilities, settings: Hyperparameters
) -> tuple[Thresholds, dict[str, float]]:
    """Also the F1 that they give. Neither copies nor made-up tables count, unless all are."""
    is_real = (np.arange(len(examples)) < originals) & ~examples.is_from(EXPORTS)
    is_scored = is_real if is_real.any() else ~is_real
    picks = {
        kind: examples.picks(held_out.candidates, held_out.of(kind), kind).where(is_scored)
        for kind in KINDS
    }
    sources = examples.labels["source"].to_numpy()[is_scored]
    thresholds = Thresholds.fit(picks, sources, (sources == AUTHORS) == settings.kinds_from_authors)
    return thresholds, {
        f"held_out_{kind}_f1": f1_of(picks[kind].outcomes(thresholds.of(kind))) for kind in KINDS
    }


def _check_variety(data: TrainingData) -> None:
    for flags in (data.is_true, ~data.is_true):
        if len(np.unique(data.folds[flags])) < 2:
            raise InputError("Too few labels to learn from: they must be on several pages.")
