"""Whether a key is global or local: kernel ridge regression over the labelled keys.

Two keys are alike by their measures and meanings, and by the tokens that they share. People call
far fewer names global than the model that labelled most examples. So the keys that no model
labelled are trusted: they count as a little more alike to each other, and a new key is judged as
one of them. It leans to their labels where they speak, and follows the others elsewhere.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from natkey_dagster.keys.described import Described
from natkey_dagster.keys.learning.classifier import Calibration, Lesson
from natkey_dagster.keys.learning.lexicon import Lexicon, unit
from natkey_dagster.keys.learning.network import Scale
from natkey_dagster.keys.learning.words import Wording, token_matrix
from natkey_dagster.keys.measures.local import SAMPLED_CELLS
from natkey_dagster.keys.ragged import Ragged, mixed

STEPS_PER_UNIT = 16
GAMMA = 0.01 / STEPS_PER_UNIT**2
MEANING_WEIGHT = 4.5
TOKEN_WEIGHT = 0.007
TRUSTED_AFFINITY = 1.25
PENALTY = 1.0
FEWEST_TRUSTED = 50
"""With so many trusted keys of each kind, they alone calibrate the chances."""
_ROWS_AT_ONCE = 128


class Traits(NamedTuple):
    """What a key's kind is judged by, with a row for each candidate."""

    measures: np.ndarray
    meanings: np.ndarray
    tokens: np.ndarray

    @classmethod
    def of(
        cls,
        described: Described,
        rows: np.ndarray,
        measures: np.ndarray,
        wording: Wording,
        lexicon: Lexicon,
    ) -> "Traits":
        """`measures` has a row for each of the candidates in `rows`. The meanings are those of its
        first column's header and values, and of its table's whole header."""
        first = described.members[rows, 0]
        marks = described.marks("word_marks", 2 * SAMPLED_CELLS)[first]
        meanings = (
            wording.headers[first],
            lexicon.meanings(marks.ravel(), Ragged(np.full(len(first), marks.shape[1]))),
            unit(described.columns.sum(wording.headers))[described.candidates.run[rows]],
        )
        return cls(measures, np.hstack(meanings), wording.tokens[first])


@dataclass(frozen=True)
class Regression:
    points: np.ndarray
    point_weights: np.ndarray
    token_weights: np.ndarray

    @classmethod
    def fit(cls, lesson: Lesson, tokens: np.ndarray, is_trusted: np.ndarray) -> "Regression":
        """Takes time cubic in the rows, and memory quadratic."""
        from scipy.linalg import solve
        from sklearn.metrics.pairwise import rbf_kernel
        from sklearn.utils.extmath import safe_sparse_dot

        counts = token_matrix(tokens)
        alike = rbf_kernel(lesson.inputs, gamma=GAMMA)
        alike += safe_sparse_dot(TOKEN_WEIGHT * counts, counts.T, dense_output=True)
        alike[np.ix_(is_trusted, is_trusted)] *= TRUSTED_AFFINITY
        alike[np.diag_indices_from(alike)] += PENALTY / lesson.weights
        signs = np.where(lesson.is_true, 1, -1).astype(np.float32)
        weights = solve(alike.T, signs, assume_a="pos", overwrite_a=True)
        weights[is_trusted] *= TRUSTED_AFFINITY
        return cls(lesson.inputs.astype(np.int8), weights, TOKEN_WEIGHT * counts.T @ weights)

    def scores(self, points: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        """exp(-γ‖x - r‖²) is a factor for x, times one for r, times exp(2γ x·r)."""
        known = self.points.astype(np.float32)
        weights = self.point_weights * np.exp(-GAMMA * (known**2).sum(axis=1))
        result = np.exp(-GAMMA * (points**2).sum(axis=1))
        for first in range(0, len(points), _ROWS_AT_ONCE):
            part = slice(first, first + _ROWS_AT_ONCE)
            result[part] *= (np.exp(2 * GAMMA * (points[part] @ known.T)) * weights).sum(axis=1)
        return (result + self.token_weights[tokens].sum(axis=1))[:, None]


@dataclass(frozen=True)
class Kinds:
    scale: Scale
    regression: Regression
    calibration: Calibration

    @classmethod
    def fit(
        cls, traits: Traits, lesson: Lesson, is_key: np.ndarray, is_trusted: np.ndarray, most: int
    ) -> tuple["Kinds", np.ndarray]:
        """Learn from the `most` weightiest rows that are keys, with `traits` for the lesson's
        inputs. Also gives each row's chance without its own fold."""
        scale = Scale.fit(traits.measures)
        lesson = lesson._replace(inputs=_points(traits, scale))
        points, is_global, weights, folds = lesson
        weightiest = np.lexsort((mixed(np.arange(len(weights))), -weights, ~is_key))
        kept = weightiest[: min(most, is_key.sum())]

        def fitted(rows: np.ndarray) -> Regression:
            return Regression.fit(lesson.where(rows), traits.tokens[rows], is_trusted[rows])

        held_out = np.zeros((len(points), 1))
        for fold in np.unique(folds):
            unseen, regression = folds == fold, fitted(kept[folds[kept] != fold])
            held_out[unseen] = regression.scores(points[unseen], traits.tokens[unseen])
        fewest = np.bincount(is_global[is_key & is_trusted], minlength=2).min()
        judges = is_key & (is_trusted | (fewest < FEWEST_TRUSTED))
        calibration = Calibration.fit(held_out[judges], is_global[judges], weights[judges])
        return cls(scale, fitted(kept), calibration), calibration(held_out)

    def chance_of_global(self, traits: Traits) -> np.ndarray:
        return self.calibration(self.regression.scores(_points(traits, self.scale), traits.tokens))


def _points(traits: Traits, scale: Scale) -> np.ndarray:
    """Small whole numbers. Their products are exact in single precision, so a result does not
    depend on how the linear algebra library divides a batch."""
    points = np.hstack([scale(traits.measures), MEANING_WEIGHT * traits.meanings])
    return (points * STEPS_PER_UNIT).round().astype(np.float32)
