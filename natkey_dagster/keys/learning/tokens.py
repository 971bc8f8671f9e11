"""A column's header, topic and look as hashed tokens, for linear models."""

from functools import lru_cache

import numpy as np

from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.measures.context import TOPIC_WORDS, checksum, words_of
from natkey_dagster.keys.measures.local import SAMPLED_CELLS
from natkey_dagster.keys.ragged import ABSENT, mixed

BUCKETS = 1 << 18
NOTHING = 0
_WORDS, _GRAMS = 3, 8


class Tokens:
    """Matrices of buckets, with a row for each column. Bucket 0 stands for no token."""

    def __init__(self, described: Described) -> None:
        columns = described.columns
        names, name_of_column = described.distinct_names
        own = np.array(list(map(_name_tokens, names)), dtype=np.uint64)[name_of_column]
        self.names = name = own[:, :1]
        self.last_words = own[:, 1:2]
        topic = described.marks("topic_marks", 2 * TOPIC_WORDS)
        values = described.marks("value_marks", 3 * SAMPLED_CELLS)
        shape = values[:, 1:2]
        place = columns.place[:, None].clip(max=4).astype(np.uint64) + np.uint64(1)
        repeats = 1 - described.of_columns("distinct") / described.of_columns("rows")
        variety = np.searchsorted([0, 0.15, 0.5], repeats)[:, None].astype(np.uint64) + np.uint64(1)
        left, right = columns.shifted(name, -1, 1), columns.shifted(name, 1, 1)
        first_six = np.arange(6)
        others = name[
            (columns.spread(columns.starts)[:, None] + first_six).clip(max=len(name) - 1), 0
        ]
        others *= first_six < columns.spread(columns.sizes)[:, None]
        whole_header = columns.spread(columns.sum(mixed(name)))

        self.header = buckets(0, own)
        self.values = buckets(50, values, crossed(shape, name))
        self.setting = buckets(
            100,
            left,
            right,
            *(crossed(name, each) for each in (place, left, right, others, whole_header)),
            crossed(place, others),
            crossed(shape, place),
        )
        """Of its place among the table's other headers."""
        self.topic = buckets(200, crossed(name, topic), crossed(shape, topic))
        """Of the page title, section and caption."""
        self.variety = buckets(300, *(crossed(each, variety) for each in (name, place, shape)))
        """Of how often its values repeat."""

    def of_sets(self, candidates: Candidates) -> np.ndarray:
        """For each candidate: its headers alone, in pairs and together, and those left out."""
        members, columns = candidates.members, candidates.described.columns
        is_member = members != ABSENT
        names, words = (each[members, 0] * is_member for each in (self.names, self.last_words))
        arity = candidates.arity[:, None].astype(np.uint64)
        whole = mixed(names).sum(axis=1, keepdims=True)
        one, other = np.triu_indices(members.shape[1], 1)
        first = candidates.tables.spread(columns.starts)[:, None] + np.arange(6)
        is_out = first < candidates.tables.spread(columns.ends)[:, None]
        is_out &= (first[:, :, None] != members[:, None]).all(axis=2)
        left_out = self.names.take(first, mode="clip") * is_out
        return buckets(
            400,
            whole,
            *(crossed(each, arity) for each in (names, words, left_out)),
            *(each[:, one] * each[:, other] for each in (names, words)),
            crossed(whole, left_out),
            crossed(left_out, np.ones_like(arity)),
        )


def crossed(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return (mixed(one) + other) * ((one != NOTHING) & (other != NOTHING))


def buckets(first_group: int, *groups: np.ndarray) -> np.ndarray:
    """The groups side by side. Equal tokens of different groups fall into different buckets."""
    salts = np.repeat(np.arange(len(groups)) + first_group, [each.shape[1] for each in groups])
    tokens = np.hstack(groups)
    found = mixed(tokens + (salts.astype(np.uint64) << np.uint64(48))) & np.uint64(BUCKETS - 1)
    return found.astype(np.int32) * (tokens != NOTHING)


@lru_cache(maxsize=1 << 14)
def _name_tokens(name: str) -> tuple[int, ...]:
    """The whole header, its words, and pieces of it that related languages may share."""
    words = words_of(name)
    whole = f"<{' '.join(words) or name}>"
    grams = [whole[start : start + 4] for start in range(len(whole) - 3)]
    kept = (*words[-1:], *words[:-1][: _WORDS - 1])
    groups = (([whole], 1), (kept, _WORDS), (grams[:_GRAMS], _GRAMS))
    return tuple(
        token
        for texts, size in groups
        for token in (*map(checksum, texts), *[NOTHING] * (size - len(texts)))
    )
