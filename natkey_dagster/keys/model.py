"""The key model: which columns are a key, and then whether that key is global or local."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import xxhash

from natkey_dagster.errors import InputError
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.examples import SHIPPED
from natkey_dagster.keys.features import FEATURE_VERSION
from natkey_dagster.keys.learning.classifier import Calibration, Classifier
from natkey_dagster.keys.learning.inputs import (
    among_rivals,
    as_matrix,
    measured_only,
    model_inputs,
    shortlist,
)
from natkey_dagster.keys.learning.kinds import Kinds, Traits
from natkey_dagster.keys.learning.lexicon import Lexicon
from natkey_dagster.keys.learning.neighbours import Neighbours
from natkey_dagster.keys.learning.storage import from_arrays, save_arrays, to_arrays
from natkey_dagster.keys.learning.thresholds import Thresholds
from natkey_dagster.keys.learning.words import Wording, Words
from natkey_dagster.keys.prediction import Key, Kind, Prediction

MODEL_FORMAT = 1
MODEL_FILE = "model.npz"
SUBJECTS_AT_ONCE = 1_200
"""This bounds the memory of a prediction."""
WORTH_A_KIND = 0.1
"""Only from this chance of being a key on is a candidate's kind worked out."""


class Chances(NamedTuple):
    """For each candidate, the chance that it is a key, and that it is global if it is one."""

    of_key: np.ndarray
    of_global: np.ndarray
    evidence: dict[str, np.ndarray]
    """What the labelled tables say of each candidate: spatial features and word scores."""

    @classmethod
    def none(cls, described: Described) -> "Chances":
        return cls(np.zeros(len(described.arity)), np.full(len(described.arity), 0.5), {})

    def of(self, kind: str) -> np.ndarray:
        if kind == "any":
            return self.of_key
        return self.of_key * (self.of_global if kind == "global" else 1 - self.of_global)

    def key(self, described: Described, candidate: int) -> Key:
        """The candidate as a key of its likelier kind."""
        kind: Kind = "global" if self.of_global[candidate] >= 0.5 else "local"
        return Key(described.columns_of(candidate), round(float(self.of_key[candidate]), 4), kind)


@dataclass(frozen=True)
class KeyModel:
    about: dict[str, Any]
    """Versions of the format, features, libraries and data, and the settings."""
    lexicon: Lexicon
    words: Words
    neighbours: Neighbours
    is_key: Classifier
    key_calibration: Calibration
    kinds: Kinds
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
        save_arrays(self, folder / MODEL_FILE)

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

    def predict(
        self, features: pl.DataFrame, count: int, min_precision: float | None = None
    ) -> list[Prediction]:
        """One prediction for each of the `count` subjects that `features` describes.

        By default the thresholds are those with the best F1. `min_precision` raises them to where
        held-out training tables reached that precision.
        """
        predictions = [Prediction()] * count
        for _, batch in features.group_by(pl.col("subject") // SUBJECTS_AT_ONCE):
            described = Described(batch)
            chances = self.chances(described, worth_a_kind=self.thresholds.best.min())
            decided = self.decide(described, chances, min_precision)
            for subject, prediction in zip(described.subjects.tolist(), decided, strict=True):
                predictions[subject] = prediction
        return predictions

    def chances(self, described: Described, worth_a_kind: float = WORTH_A_KIND) -> Chances:
        """A candidate off the shortlist has none."""
        chosen = shortlist(described)
        spatial = self.neighbours.features(described, described.histories)
        wording = Wording.of(described, self.lexicon)
        word_scores = self.words.scores(wording)
        inputs = model_inputs(described, word_scores, spatial, chosen)
        chances = Chances.none(described)
        rivalry = among_rivals(described, chosen, self.is_key.log_odds(as_matrix(inputs)))
        chances.of_key[chosen] = self.key_calibration(rivalry)
        likely = chances.of_key[chosen] >= worth_a_kind
        measures = measured_only(inputs, likely)
        traits = Traits.of(described, chosen[likely], measures, wording, self.lexicon)
        chances.of_global[chosen[likely]] = self.kinds.chance_of_global(traits)
        key_words = word_scores["key_words"][described.members[:, 0]]
        return chances._replace(evidence=spatial | {"key_words": key_words})

    def decide(
        self, described: Described, chances: Chances, min_precision: float | None = None
    ) -> list[Prediction]:
        """One prediction for each described table."""

        def best_of(kind: Kind) -> Iterator[Key | None]:
            probability, threshold = chances.of(kind), self.thresholds.of(kind, min_precision)
            best = described.candidates.argmax(probability)
            for candidate, chance in zip(best, probability[best].round(4).tolist(), strict=True):
                yield (
                    Key(described.columns_of(candidate), chance, kind)
                    if chance >= threshold
                    else None
                )

        threshold = self.thresholds.of("any", min_precision)
        keys = (
            chances.key(described, each) for each in described.candidates.argmax(chances.of_key)
        )
        return [
            Prediction(key, global_key, local_key, round(1 - key.probability, 4))
            if key.probability >= threshold
            else Prediction(uncertainty=key.probability)
            for key, global_key, local_key in zip(
                keys, best_of("global"), best_of("local"), strict=True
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
