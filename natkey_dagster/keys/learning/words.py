"""What its header, topic and look say about a column: a linear model on hashed tokens."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from natkey_dagster.keys.described import Described
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.measures.context import TOPIC_WORDS, checksum, words_of
from natkey_dagster.keys.measures.local import SAMPLED_CELLS
from natkey_dagster.keys.ragged import mixed

BUCKETS = 1 << 18
QUESTIONS = {"key_words": 0.2, "part_words": 0.15, "kind_words": 0.1}
"""Is the column a key, part of a longer one, in a global one? With the inverse of each penalty."""
_WORDS, _GRAMS = 3, 8
_NOTHING = 0


@dataclass(frozen=True)
class Words:
    weights: np.ndarray
    """A row per bucket and a column per QUESTIONS."""

    @classmethod
    def fit(
        cls, examples: Examples, tokens: np.ndarray, weights: np.ndarray, folds: np.ndarray
    ) -> tuple["Words", dict[str, np.ndarray]]:
        """The model, and each column's scores from a model that did not see its fold.

        `weights` and `folds` have one item per candidate.
        """
        described, is_key = examples.described, examples.is_key("any")
        weights, folds = weights[described.singles], folds[described.singles]
        everywhere = np.ones(len(tokens), dtype=bool)
        answers = (
            (everywhere, is_key[described.singles]),
            (everywhere, described.in_any(is_key & (described.arity > 1))),
            (described.in_any(is_key), described.in_any(examples.is_key("global"))),
        )

        def fitted(seen: np.ndarray) -> "Words":
            columns = [
                _fit_weights(
                    tokens[seen & asked], is_true[seen & asked], weights[seen & asked], strength
                )
                for (asked, is_true), strength in zip(answers, QUESTIONS.values(), strict=True)
            ]
            return cls(np.stack(columns, axis=1))

        held_out = {name: np.zeros(len(tokens), dtype=np.float32) for name in QUESTIONS}
        for fold in np.unique(folds):
            for name, scores in fitted(folds != fold).scores(tokens[folds == fold]).items():
                held_out[name][folds == fold] = scores
        return fitted(everywhere), held_out

    def scores(self, tokens: np.ndarray) -> dict[str, np.ndarray]:
        sums = sum(self.weights.take(each, axis=0) for each in tokens.T)
        return dict(zip(QUESTIONS, np.transpose(sums), strict=True))


def tokens_of(described: Described) -> np.ndarray:
    """For each column, a fixed number of buckets. Bucket 0 stands for no token."""
    return np.hstack(
        [_buckets(index, each) for index, each in enumerate(_token_groups(described).values())]
    )


def _fit_weights(
    tokens: np.ndarray, is_true: np.ndarray, weights: np.ndarray, strength: float
) -> np.ndarray:
    """A weight per bucket; the weights of a column's tokens add up to log-odds, less a constant."""
    from scipy.sparse import csr_array
    from sklearn.linear_model import LogisticRegression

    result = np.zeros(BUCKETS, dtype=np.float32)
    if is_true.all() or not is_true.any():
        return result
    is_used = np.bincount(tokens.ravel(), minlength=BUCKETS) > 1
    is_used[_NOTHING] = False
    present = is_used[tokens]
    columns = (np.cumsum(is_used, dtype=np.int32) - 1)[tokens[present]]
    starts = np.append(0, np.cumsum(present.sum(axis=1))).astype(np.int32)
    matrix = csr_array((np.ones(len(columns)), columns, starts), (len(tokens), is_used.sum()))
    matrix.sum_duplicates()
    model = LogisticRegression(C=strength, solver="liblinear", dual=True, tol=0.1, random_state=0)
    result[is_used] = model.fit(matrix, is_true, sample_weight=weights).coef_[0]
    return result


def _token_groups(described: Described) -> dict[str, np.ndarray]:
    columns = described.columns
    known = {name: index for index, name in enumerate(dict.fromkeys(described.names))}
    of_names = np.array([_name_tokens(name) for name in known], dtype=np.uint64)
    own = of_names[[known[name] for name in described.names]]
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
