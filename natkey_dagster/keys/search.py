"""Look for a table's key candidates among all its sets of columns, at a bounded cost.

Each table's most promising columns are searched exhaustively. A set of them is a bit mask, and a
table's counts of distinct values are a row with an item for each mask.
"""

from typing import NamedTuple

import numpy as np

from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.ragged import ABSENT

SEARCHED_COLUMNS = 8
LARGEST_KEY = 5
FEWEST_CANDIDATES, MOST_CANDIDATES = 2, 16
LEAST_PROMISE = -3.2
UNIQUE_BONUS = 1.5
TOLERATED_REPEATS = 0.15

_MASKS = np.arange(1 << SEARCHED_COLUMNS)
_BITS = 1 << np.arange(SEARCHED_COLUMNS)
_HAS = (_MASKS[:, None] & _BITS) > 0
_ARITY = _HAS.sum(axis=1)
_LAST_SLOT = (_HAS * np.arange(SEARCHED_COLUMNS)).max(axis=1)


class Found(NamedTuple):
    """Candidates, and for each how many rows it and related sets tell apart."""

    candidates: Candidates
    distinct: np.ndarray
    without_member: np.ndarray
    """Shaped like `candidates.members`: the set without that column."""
    with_another: np.ndarray
    """The set with the most promising of the other columns."""
    most_distinct: np.ndarray
    """The table's best set."""
    fewest_columns: np.ndarray
    """The size of the table's smallest set that is as good as the best."""


def is_nearly_unique(distinct: np.ndarray, most_distinct: np.ndarray) -> np.ndarray:
    return most_distinct - distinct <= np.maximum(1, TOLERATED_REPEATS * most_distinct)


def search(described: Described, promise: np.ndarray) -> Found:
    """`promise` has each column's log-odds of being in a key.

    The candidates are nearly unique: the likeliest sets, whether or not fewer columns are unique by
    chance, and the two likeliest of those that are minimal.
    """
    columns = _searched_columns(described, promise)
    exists = (columns != ABSENT).sum(axis=1)[:, None] > _LAST_SLOT
    exists &= (_ARITY > 0) & (_ARITY <= LARGEST_KEY)
    counts, best_subset = _count_distinct(described, columns, exists)
    most = counts.max(axis=1, keepdims=True)
    is_near = exists & is_nearly_unique(counts, most)
    slots = np.where(columns == ABSENT, -np.inf, promise[columns])
    likelihood = _over_masks(np.add, slots, 0) + UNIQUE_BONUS * (counts == most)
    is_plausible = is_near & (_over_masks(np.minimum, slots, np.inf) > LEAST_PROMISE)
    is_chosen = _best(is_near, likelihood, FEWEST_CANDIDATES)
    is_chosen |= _best(is_plausible, likelihood, MOST_CANDIDATES)
    is_chosen |= _best(is_near & (counts == most) & (counts > best_subset), likelihood, 2)

    table, mask = np.nonzero(is_chosen)
    order = np.argsort(~_HAS[mask], axis=1, kind="stable")[:, :LARGEST_KEY]
    is_member = np.take_along_axis(_HAS[mask], order, axis=1)
    table_of = table[:, None]
    other = np.where(_HAS[mask], -np.inf, slots[table]).argmax(axis=1)
    return Found(
        Candidates(described, np.where(is_member, columns[table_of, order], ABSENT)),
        counts[table, mask],
        np.where(is_member, counts[table_of, mask[:, None] ^ _BITS[order]], 0),
        np.maximum(counts[table, mask | _BITS[other]], counts[table, mask]),
        most[table, 0],
        np.where(counts == most, _ARITY, LARGEST_KEY)[:, 1:].min(axis=1)[table],
    )


def _searched_columns(described: Described, promise: np.ndarray) -> np.ndarray:
    """A row for each table: its most promising columns from left to right, padded with ABSENT."""
    tables = described.columns
    is_searched = tables.rank(promise) < SEARCHED_COLUMNS
    columns = np.full((len(tables), SEARCHED_COLUMNS), ABSENT)
    slot = tables.sum_before(is_searched)[is_searched]
    columns[tables.run[is_searched], slot] = np.flatnonzero(is_searched)
    return columns


def _count_distinct(
    described: Described, columns: np.ndarray, exists: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each set's count, and the highest of its subsets'. A unique set's supersets cost nothing."""
    counts, best_subset = np.zeros((2, *exists.shape), dtype=np.int32)
    counts[:, 0] = 1
    for arity in range(1, LARGEST_KEY + 1):
        masks = _MASKS[arity == _ARITY]
        slots = np.nonzero(_HAS[masks])[1].reshape(-1, arity)
        best_subset[:, masks] = counts[:, masks[:, None] ^ _BITS[slots]].max(axis=2)
        counts[:, masks] = best_subset[:, masks] * exists[:, masks]
        is_open = exists[:, masks] & (best_subset[:, masks] < described.rows[:, None])
        table, which = np.nonzero(is_open)
        members = columns[table[:, None], slots[which]]
        counts[table, masks[which]] = described.codes.count_distinct(members)
    return counts, best_subset


def _over_masks(how: np.ufunc, slots: np.ndarray, initial: float) -> np.ndarray:
    """For each table and mask, its slots reduced to one number."""
    results = np.full((len(slots), 1), initial, dtype=np.float32)
    for slot in slots.T.astype(np.float32):
        results = np.hstack([results, how(results, slot[:, None])])
    return results


def _best(is_eligible: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """Flags the `count` highest eligible scores of each row."""
    ranked = np.argpartition(np.where(is_eligible, -scores, np.inf), count, axis=1)[:, :count]
    flags = np.zeros_like(is_eligible)
    np.put_along_axis(flags, ranked, True, axis=1)
    return flags & is_eligible
