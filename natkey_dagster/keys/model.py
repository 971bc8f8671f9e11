"""The key model: which columns promise to be in a key, which set of them is one, and its kind."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import xxhash

from natkey_dagster.errors import InputError
from natkey_dagster.keys.decision import Probabilities, decide
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.examples import SHIPPED
from natkey_dagster.keys.features import FEATURE_VERSION
from natkey_dagster.keys.learning.choice import Choice
from natkey_dagster.keys.learning.inputs import own_inputs
from natkey_dagster.keys.learning.kinds import Kinds
from natkey_dagster.keys.learning.priors import Priors
from natkey_dagster.keys.learning.promise import Promise
from natkey_dagster.keys.learning.set_inputs import set_inputs
from natkey_dagster.keys.learning.storage import from_arrays, save_arrays, to_arrays
from natkey_dagster.keys.learning.thresholds import Thresholds
from natkey_dagster.keys.learning.tokens import Tokens
from natkey_dagster.keys.precedents import Precedents
from natkey_dagster.keys.prediction import Prediction
from natkey_dagster.keys.scoring import KINDS
from natkey_dagster.keys.search import search
from natkey_dagster.tables.table import Table

MODEL_FORMAT = 2
MODEL_FILE = "model.npz"
TARGETS_AT_ONCE = 1_000
"""This bounds the memory of a prediction."""


class OutdatedModelError(InputError):
    """An earlier natkey trained the model. Its labels can be learnt again."""


@dataclass(frozen=True)
class KeyModel:
    about: dict[str, Any]
    """Its id, the versions of its format, features, libraries and data, and its settings."""
    priors: Priors
    promise: Promise
    choice: Choice
    kinds: Kinds
    thresholds: Thresholds
    precedents: Precedents

    @staticmethod
    @cache
    def shipped() -> "KeyModel":
        return KeyModel.load(SHIPPED)

    @classmethod
    def load(cls, path: Path) -> "KeyModel":
        """The model in a file, or in a folder's `model.npz`."""
        path = path / MODEL_FILE if path.is_dir() else path
        try:
            with np.load(path, allow_pickle=False) as arrays:
                _check_versions(path, from_arrays(_Head, arrays).about)
                return from_arrays(cls, arrays)
        except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path}: cannot be read as a key model ({error}).") from error

    def save(self, folder: Path) -> None:
        save_arrays(self, folder / MODEL_FILE)

    @property
    def id(self) -> str:
        return self.about["id"]

    def identified(self) -> "KeyModel":
        """With a hash of its content for its id."""
        digest = xxhash.xxh3_64()
        for _, array in to_arrays(replace(self, about=self.about | {"id": ""})):
            digest.update(array.tobytes())
        return replace(self, about=self.about | {"id": digest.hexdigest()})

    def following(self, labelled: Iterable[Table]) -> "KeyModel":
        """The same model, giving the keys of these tables to those with their headers."""
        return replace(self, precedents=self.precedents.adding(labelled))

    def predict(
        self, features: pl.DataFrame, count: int, min_precision: float | None = None
    ) -> list[Prediction]:
        """One prediction for each of the `count` targets that `features` describes.

        By default the thresholds are those with the best F1. `min_precision` raises them to where
        held-out training tables reached that precision.
        """
        predictions = [Prediction()] * count
        for described in in_batches(features):
            decided = self.decide(self.predict_proba(described), min_precision)
            for target, prediction in zip(described.targets.tolist(), decided, strict=True):
                predictions[target] = prediction
        return predictions

    def predict_proba(self, described: Described) -> Probabilities:
        """Of the candidates that the search finds. Precedents play no part."""
        tokens, own = Tokens(described), own_inputs(described)
        of_columns, odds = self.promise.predict(described, tokens, own | self.priors.scores(tokens))
        found = search(described, odds)
        return Probabilities(
            found.candidates,
            self.choice.predict_proba(found, tokens, set_inputs(found, of_columns, odds)),
            self.kinds.predict_proba(found.candidates, tokens, own),
        )

    def decide(
        self, probabilities: Probabilities, min_precision: float | None = None
    ) -> Iterator[Prediction]:
        """One prediction for each described table."""
        thresholds = [self.thresholds.of(kind, min_precision) for kind in KINDS]
        return decide(probabilities, self.precedents, thresholds)


def in_batches(features: pl.DataFrame) -> Iterator[Described]:
    return (Described(part) for _, part in features.group_by(pl.col("target") // TARGETS_AT_ONCE))


@dataclass
class _Head:
    """The one field that every format has."""

    about: dict[str, Any]


def _check_versions(path: Path, about: dict[str, Any]) -> None:
    found, known = (about["format"], about["features"]), (MODEL_FORMAT, FEATURE_VERSION)
    message = (
        f"{path}: this model has format {found[0]} and features {found[1]}, and this natkey has "
        f"{known[0]} and {known[1]}."
    )
    if found > known:
        raise InputError(f"{message} Upgrade natkey.")
    if found < known:
        raise OutdatedModelError(message)
