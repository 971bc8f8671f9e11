"""The key model: which columns are a key, and then whether that key is global or local."""

import zipfile
import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import xxhash

from natkey_dagster.atomic import replacing
from natkey_dagster.errors import InputError
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.examples import SHIPPED
from natkey_dagster.keys.features import FEATURE_VERSION
from natkey_dagster.keys.learning.classifier import Calibration, Classifier
from natkey_dagster.keys.learning.inputs import among_rivals, model_inputs, shortlist
from natkey_dagster.keys.learning.neighbours import Neighbours
from natkey_dagster.keys.learning.storage import from_arrays, to_arrays
from natkey_dagster.keys.learning.thresholds import Thresholds
from natkey_dagster.keys.learning.words import Words, tokens_of
from natkey_dagster.keys.prediction import Key, Prediction
from natkey_dagster.keys.scoring import KINDS

MODEL_FORMAT = 1
MODEL_FILE = "model.npz"


class Chances(NamedTuple):
    """For each candidate, the chance that it is a key, and that it is global if it is one."""

    of_key: np.ndarray
    of_global: np.ndarray

    def of(self, kind: str) -> np.ndarray:
        share = {"any": 1, "global": self.of_global, "local": 1 - self.of_global}[kind]
        return self.of_key * share


@dataclass(frozen=True)
class KeyModel:
    about: dict[str, Any]
    """Versions of the format, features, libraries and data, and the settings."""
    words: Words
    neighbours: Neighbours
    is_key: Classifier
    key_calibration: Calibration
    is_global: Classifier
    kind_calibration: Calibration
    thresholds: Thresholds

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
        arrays: dict[str, Any] = dict(to_arrays(self))
        with replacing(folder / MODEL_FILE) as scratch, scratch.open("wb") as file:
            np.savez_compressed(file, **arrays)

    @cached_property
    def id(self) -> str:
        """A hash of the content."""
        digest = xxhash.xxh3_64()
        for _, array in to_arrays(self):
            digest.update(array.tobytes())
        return digest.hexdigest()

    @property
    def max_arity(self) -> int:
        return self.about["max_arity"]

    def chances(self, described: Described) -> Chances:
        """Candidates off the shortlist have none."""
        chosen = shortlist(described)
        spatial = self.neighbours.features(described, described.of_tables("history").to_numpy())
        inputs = model_inputs(described, self.words.scores(tokens_of(described)), spatial, chosen)
        chances = Chances(*np.zeros((2, len(described.arity))))
        rivalry = among_rivals(described, chosen, self.is_key.log_odds(inputs))
        chances.of_key[chosen] = self.key_calibration(rivalry)
        likely = worth_a_kind(described, chances.of_key)[chosen]
        kinds = self.is_global.log_odds(inputs[likely])
        chances.of_global[:] = 0.5
        chances.of_global[chosen[likely]] = self.kind_calibration(kinds[:, None])
        return chances

    def predict(
        self, features: pl.DataFrame, count: int, min_precision: float | None = None
    ) -> list[Prediction]:
        """One prediction for each of the `count` subjects that `features` describes.

        By default the thresholds are those with the best F1. `min_precision` raises them to where
        held-out training tables reached that precision.
        """
        thresholds = {kind: self.thresholds.of(kind, min_precision) for kind in KINDS}
        predictions = [Prediction()] * count
        if features.is_empty():
            return predictions
        described = Described(features)
        chances = self.chances(described)
        best = [_best_keys(described, chances, kind) for kind in KINDS]
        for subject, *keys in zip(described.subjects.tolist(), *best, strict=True):
            key, global_key, local_key = (
                each if each.probability >= thresholds[kind] else None
                for kind, each in zip(KINDS, keys, strict=True)
            )
            uncertainty = round(1 - key.probability, 4) if key else keys[0].probability
            predictions[subject] = Prediction(
                key, key and global_key, key and local_key, uncertainty
            )
        return predictions


def worth_a_kind(described: Described, of_key: np.ndarray) -> np.ndarray:
    """Each table's best candidate, and all others with a chance."""
    return (of_key >= 0.03) | (
        of_key == described.candidates.spread(described.candidates.max(of_key))
    )


def _best_keys(described: Described, chances: Chances, kind: str) -> list[Key]:
    probability = chances.of(kind)
    best = described.candidates.argmax(probability)
    is_global = chances.of_global[best] >= 0.5 if kind == "any" else [kind == "global"] * len(best)
    return [
        Key(described.columns_of(candidate), chance, "global" if flag else "local")
        for candidate, chance, flag in zip(
            best, probability[best].round(4).tolist(), is_global, strict=True
        )
    ]


@dataclass
class _Head:
    """The one field that every format has."""

    about: dict[str, Any]


def _check_versions(path: Path, about: dict[str, Any]) -> None:
    found, known = (about["format"], about["features"]), (MODEL_FORMAT, FEATURE_VERSION)
    if found != known:
        advice = (
            "Upgrade natkey" if found > known else "Run `natkey train` to refit it from its labels"
        )
        raise InputError(
            f"{path}: this model has format {found[0]} and features {found[1]}, and this natkey "
            f"has {known[0]} and {known[1]}. {advice}."
        )
