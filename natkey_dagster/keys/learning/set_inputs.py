"""What the model sees of a candidate: its columns, how they work together, and its rivals."""

import numpy as np

from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.learning.inputs import HOPELESS, SCORES, Inputs, lead
from natkey_dagster.keys.learning.linear import logistic
from natkey_dagster.keys.ragged import ABSENT
from natkey_dagster.keys.search import Found

_OF_WEAKEST = (
    *("uniqueness", "wordy", "with_year", "blanks", "characters", "integers", "decimals"),
    *("grouped", "position", "in_other_columns", "words_part", "words_key", "ranking_steps"),
)


def set_inputs(found: Found, of_columns: Inputs, promise: np.ndarray) -> Inputs:
    """The inputs of its most promising column, some of its least promising one's, and its own."""
    candidates = found.candidates
    members, each = candidates.members, np.arange(len(candidates))
    strongest = members[each, candidates.of_members(promise, -np.inf).argmax(axis=1)]
    weakest = candidates.of_members(promise, np.inf).argmin(axis=1)
    several = np.where(candidates.arity > 1, 0, np.nan)
    inputs = {name: values[strongest] for name, values in of_columns.items()}
    for name in _OF_WEAKEST:
        inputs[f"weakest_{name}"] = of_columns[name][members[each, weakest]] + several
    inputs["weakest_gain"] = found.distinct - found.without_member[each, weakest] + several
    for name in SCORES:
        inputs[f"sum_{name}"] = candidates.of_members(of_columns[name], 0).sum(axis=1)
        inputs[f"least_{name}"] = candidates.of_members(of_columns[name], np.inf).min(axis=1)
    inputs |= _uniqueness(found) | _placement(candidates) | _over_time(found)
    return inputs | _promise(found, promise)


def _uniqueness(found: Found) -> Inputs:
    """Independent columns would repeat some combinations by chance, and the parts of a key do not.
    A table with such a key may have a unique measurement too, so each candidate learns of it."""
    candidates, values = found.candidates, found.distinct
    rows, tables = candidates.rows, candidates.tables
    of_members = candidates.of_members(candidates.described.of_columns("distinct"), 1.0)
    possible = of_members.prod(axis=1, dtype=np.float64)
    by_chance = -possible * np.expm1(-rows / possible)
    is_several = candidates.arity > 1
    is_needed = (found.without_member < values[:, None]) & (candidates.members != ABSENT)
    beyond_chance = (values - by_chance) / rows * (values / rows) ** 8 * is_several
    return {
        "arity": candidates.arity,
        "set_uniqueness": values / rows,
        "set_repeats": rows - values,
        "behind_best_set": found.most_distinct - values,
        "gain_of_another": found.with_another - values,
        "least_gain": (values - found.without_member.max(axis=1)) / rows,
        "gain_over_members": (values - of_members.max(axis=1)) / rows,
        "needless_members": candidates.arity - is_needed.sum(axis=1),
        "beyond_fewest": candidates.arity - found.fewest_columns,
        "fewest_columns": found.fewest_columns,
        "least_distinct": np.where(candidates.members == ABSENT, np.inf, of_members).min(axis=1),
        "combinations_used": np.where(is_several, values / possible, np.nan),
        "beyond_chance": beyond_chance,
        "table_beyond_chance": tables.spread(tables.max(beyond_chance)),
    }


def _placement(candidates: Candidates) -> Inputs:
    first, last = candidates.positions[:, 0], candidates.positions.max(axis=1)
    return {"first": first, "last": last, "gaps": last - first + 1 - candidates.arity}


def _over_time(found: Found) -> Inputs:
    measured, tables = found.candidates.over_time(), found.candidates.tables
    values = measured.values_over_time.clip(min=1)
    uniqueness, deletes = values / measured.rows_over_time.clip(min=1), measured.deletes / values
    return {
        "history_occurrences": measured.occurrences / measured.versions,
        "history_unique": measured.unique_versions / measured.occurrences.clip(min=1),
        "history_uniqueness": uniqueness,
        "history_deletes": deletes,
        "history_deletes_behind": deletes + tables.spread(tables.max(-deletes)),
    }


def _promise(found: Found, promise: np.ndarray) -> Inputs:
    """How well the set agrees with what the columns promise one by one."""
    candidates, columns = found.candidates, found.candidates.described.columns
    tables, chance = candidates.tables, logistic(promise)
    total = candidates.of_members(promise, 0).sum(axis=1)
    covered = candidates.of_members(chance, 0).sum(axis=1)
    ranks = candidates.of_members(columns.rank(promise), np.inf)
    first_missing = (np.sort(ranks, axis=1) == np.arange(ranks.shape[1])).sum(axis=1)
    ordered = promise[np.lexsort((-promise, columns.run))]
    outsider = ordered.take(tables.spread(columns.starts) + first_missing, mode="clip")
    outsider[first_missing == tables.spread(columns.sizes)] = HOPELESS
    least = candidates.of_members(promise, np.inf).min(axis=1)
    return {
        "promise": total,
        "promise_most": candidates.of_members(promise, -np.inf).max(axis=1),
        "promise_least": least,
        "promise_lead": lead(tables, total),
        "promise_lead_unique": lead(tables, total + 3 * (found.distinct == found.most_distinct)),
        "promise_left_out": tables.spread(columns.sum(chance)) - covered,
        "promise_outsider": outsider,
        "promise_margin": least - outsider,
    }
