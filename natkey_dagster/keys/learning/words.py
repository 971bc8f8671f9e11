"""What its header, topic and look say about a column: a linear model on hashed tokens, and on
the meaning of the header."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from natkey_dagster.keys.described import Described
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.learning.lexicon import Lexicon
from natkey_dagster.keys.measures.context import TOPIC_WORDS, checksum, words_of
from natkey_dagster.keys.measures.local import SAMPLED_CELLS
from natkey_dagster.keys.ragged import mixed

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BUCKETS = 1 << 18
QUESTIONS = {"key_words": 0.2, "part_words": 0.15}
"""Is the column a key, or part of a longer one? With the inverse of each penalty."""
MEANING_WEIGHT = 2.0
_WORDS, _GRAMS = 3, 8
_NOTHING = 0


class Wording(NamedTuple):
    """The words of each column."""

    tokens: np.ndarray
    """A fixed number of buckets. Bucket 0 stands for no token."""
    headers: np.ndarray
    """What its header means."""

    @classmethod
    def of(cls, described: Described, lexicon: Lexicon) -> "Wording":
        groups = enumerate(_token_groups(described).values())
        return cls(np.hstack([_buckets(*each) for each in groups]), lexicon.of_headers(described))


@dataclass(frozen=True)
class Words:
    weights: np.ndarray
    """A row per bucket, then one per dimension of meaning, and a column per QUESTIONS."""

    @classmethod
    def fit(
        cls, examples: Examples, wording: Wording, weights: np.ndarray, folds: np.ndarray
    ) -> tuple["Words", dict[str, np.ndarray]]:
        """The model, and each column's scores from a model that did not see its fold.

        `weights` and `folds` have one item per candidate.
        """
        from scipy.sparse import hstack

        described, is_key = examples.described, examples.is_key("any")
        weights, folds = weights[described.singles], folds[described.singles]
        answers = is_key[described.singles], described.in_any(is_key & (described.arity > 1))
        matrix = hstack([token_matrix(wording.tokens), MEANING_WEIGHT * wording.headers], "csr")

        def fitted(seen: np.ndarray) -> "Words":
            columns = [
                _fit_weights(matrix[seen], is_true[seen], weights[seen], strength)
                for is_true, strength in zip(answers, QUESTIONS.values(), strict=True)
            ]
            return cls(np.stack(columns, axis=1))

        held_out = np.zeros((len(folds), len(QUESTIONS)), dtype=np.float32)
        for fold in np.unique(folds):
            held_out[folds == fold] = matrix[folds == fold] @ fitted(folds != fold).weights
        return fitted(np.ones(len(folds), dtype=bool)), _by_question(held_out)

    def scores(self, wording: Wording) -> dict[str, np.ndarray]:
        """In double precision, so that a row's result does not depend on the size of its batch."""
        sums = MEANING_WEIGHT * wording.headers.astype(np.float64) @ self.weights[BUCKETS:]
        return _by_question(
            sums + sum(self.weights.take(each, axis=0) for each in wording.tokens.T)
        )


def token_matrix(tokens: np.ndarray) -> "csr_array":
    """How often each row has each bucket."""
    from scipy.sparse import csr_array

    present = tokens != _NOTHING
    starts = np.append(0, np.cumsum(present.sum(axis=1))).astype(np.int32)
    ones = np.ones(starts[-1], dtype=np.float32)
    matrix = csr_array((ones, tokens[present], starts), (len(tokens), BUCKETS))
    matrix.sum_duplicates()
    return matrix


def _by_question(scores: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip(QUESTIONS, scores.astype(np.float32).T, strict=True))


def _fit_weights(
    matrix: "csr_array", is_true: np.ndarray, weights: np.ndarray, strength: float
) -> np.ndarray:
    """Weights that give log-odds, less a constant. A token seen once gets none."""
    from sklearn.linear_model import LogisticRegression

    result = np.zeros(matrix.shape[1], dtype=np.float32)
    if is_true.all() or not is_true.any():
        return result
    is_used = np.bincount(matrix.indices, minlength=len(result)) > 1
    model = LogisticRegression(C=strength, solver="liblinear", dual=True, tol=0.1, random_state=0)
    result[is_used] = model.fit(matrix[:, is_used], is_true, sample_weight=weights).coef_[0]
    return result


def _token_groups(described: Described) -> dict[str, np.ndarray]:
    columns = described.columns
    names, name_of_column = described.distinct_names
    own = np.array(list(map(_name_tokens, names)), dtype=np.uint64)[name_of_column]
    name, words = own[:, :1], own[:, 1 : 1 + _WORDS]
    topic = described.marks("topic_marks", 2 * TOPIC_WORDS)
    shapes, beginnings, endings = np.hsplit(described.marks("value_marks", 3 * SAMPLED_CELLS), 3)
    place = columns.place[:, None].clip(max=4).astype(np.uint64) + np.uint64(1)
    is_unique = described.of_columns("distinct") == described.of_columns("rows")
    unique = is_unique[:, None].astype(np.uint64) + np.uint64(1)
    left, right = columns.shifted(name, -1, 1), columns.shifted(name, 1, 1)
    first_six = np.arange(6)
    others = name[(columns.spread(columns.starts)[:, None] + first_six).clip(max=len(name) - 1), 0]
    others *= first_six < columns.spread(columns.sizes)[:, None]
    whole_header = columns.spread(columns.sum(mixed(name + place)))
    return {
        "name": name,
        "words": words,
        "grams": own[:, 1 + _WORDS :],
        "name, place": _crossed(name, place),
        "name, unique": _crossed(name, unique),
        "place, unique": _crossed(place, unique),
        "left": left,
        "right": right,
        "name, left": _crossed(name, left),
        "name, right": _crossed(name, right),
        "name, others": _crossed(name, others),
        "name, header": _crossed(name, whole_header),
        "name, section": _crossed(name, topic[:, :TOPIC_WORDS]),
        "name, title": _crossed(name, topic[:, TOPIC_WORDS:]),
        "place, others": _crossed(place, others),
        "shape, topic": _crossed(shapes[:, :1], topic),
        "shapes": shapes,
        "shape, place": _crossed(shapes[:, 1:2], place),
        "shape, name": _crossed(shapes[:, 1:2], name),
        "beginnings": beginnings,
        "endings": endings,
    }


def _crossed(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return (mixed(one) + other) * ((one != _NOTHING) & (other != _NOTHING))


def _buckets(group: int, tokens: np.ndarray) -> np.ndarray:
    buckets = mixed(tokens + (np.uint64(group) << np.uint64(48))) & np.uint64(BUCKETS - 1)
    return buckets.astype(np.int32) * (tokens != _NOTHING)


@lru_cache(maxsize=1 << 14)
def _name_tokens(name: str) -> tuple[int, ...]:
    """The whole header, its words, and pieces of it that related languages may share."""
    words = words_of(name)
    whole = f"<{' '.join(words) or name}>"
    grams = [whole[start : start + 4] for start in range(len(whole) - 3)]
    kept = words if len(words) <= _WORDS else (*words[: _WORDS - 1], words[-1])
    groups = (([whole], 1), (kept, _WORDS), (grams[:_GRAMS], _GRAMS))
    return tuple(
        token
        for texts, size in groups
        for token in (*map(checksum, texts), *[_NOTHING] * (size - len(texts)))
    )
