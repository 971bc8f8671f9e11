"""What the classifiers see: shares instead of counts, and each column beside the others."""

import re

import numpy as np

from natkey_dagster.keys.described import Described
from natkey_dagster.keys.learning.classifier import logistic
from natkey_dagster.keys.learning.header_distances import DISTANCES
from natkey_dagster.keys.measures.texts import DATA_TYPES
from natkey_dagster.keys.ragged import ABSENT, Ragged

Inputs = dict[str, np.ndarray]

_HOPELESS = -9.0
_USUAL_KEYNESS = 0.2
_LEARNT = re.compile("|".join(["key_words", "part_words", "words_lead", *DISTANCES]))

# Measures of a column, by what they are divided by.
_AS_MEASURED = (
    *("position", "has_header", "header_length", "header_copies", "first_number"),
    *("greatest_number", "shortest", "longest", "in_headings", "title_on_top", "before_sections"),
)
_PER_ROW = (
    *("blanks", "distinct_filled", "distinct_shapes", "same_as_left", "same_as_right"),
    *("characters", "words", "wordy", "colon_last", "capital_first", "digit_first", "all_capitals"),
    *("proper_names", "file_names", "with_year", "with_day", *DATA_TYPES),
    *("commas", "periods", "quotes", "colons", "brackets", "dashes", "slashes", "units", "symbols"),
    *("links", "linked", "images", "templates", "row_headers", "page_names"),
)
_PER_CHARACTER = ("capitals", "digits", "bold", "italic", "other_style")
_PER_STEP = (
    *("ranking_steps", "rising", "falling", "alphabet_rising", "alphabet_falling"),
    *("same_shape_as_above", "same_as_above"),
)

# Inputs that are also given for other columns.
_CHIEF = ("uniqueness", "characters", "key_words")
_BEHIND_THE_BEST = (*_CHIEF, "linked", "bold", "namelike", "references")
_LEFT_AND_RIGHT = (*_CHIEF, "wordy", "with_year", "linked", "ranking_steps", "same_shape_as_above")
_OF_LAST_MEMBER = (*_CHIEF, "wordy", "with_year", "blanks", "part_words", "same_as_above")
_TABLE_MEANS = (
    *("blanks", "wordy", "characters", "colon_last", "linked", "images", "bold", "row_headers"),
    *("in_other_columns", "same_as_left", "same_as_right", "same_shape_as_above"),
    *("has_header", "header_span", "header_digits"),
)


def shortlist(described: Described) -> np.ndarray:
    """The candidates worth scoring: those that come near telling the rows apart.

    Several columns must also stand at the left edge, or near it and all be needed, or tell the
    rows apart although each repeats its values many times.
    """
    values, arity, tables = (
        described.of_candidates("distinct"),
        described.arity,
        described.candidates,
    )
    members, first = described.members, described.positions[:, 0]
    most_in_a_column = tables.spread(tables.max(values * (arity == 1)))
    is_single = (arity == 1) & (values >= np.where(first < 6, 0.5, 0.9) * most_in_a_column)
    of_members = np.where(members == ABSENT, 0, described.of_columns("distinct")[members])
    needs_all = values > of_members.max(axis=1)
    is_placed = (needs_all & (first < np.where(arity == 2, 4, 2))) | ((first == 0) & (arity == 2))
    is_crossed = (values == described.of_candidates("rows")) & (
        values >= 3 * of_members.max(axis=1)
    )
    is_near = values >= 0.75 * tables.spread(tables.max(values))
    return np.flatnonzero(is_single | ((arity > 1) & is_near & is_placed) | is_crossed)


def model_inputs(
    described: Described, word_scores: Inputs, spatial: Inputs, chosen: np.ndarray
) -> Inputs:
    """An item for each chosen candidate."""
    inputs = _candidate_inputs(described, _column_inputs(described, word_scores), chosen)
    inputs |= {name: values[chosen] for name, values in spatial.items()}
    for distance in DISTANCES:
        keyness, matches = f"spatial_keyness_{distance}", f"matches_{distance}"
        inputs[keyness] = (inputs[keyness] + _USUAL_KEYNESS) / (inputs[matches] + 1)
    return inputs


def as_matrix(inputs: Inputs) -> np.ndarray:
    return np.array(list(inputs.values()), dtype=np.float32).T


def measured_only(inputs: Inputs, kept: np.ndarray) -> np.ndarray:
    """A row for each kept candidate, without what comes from the labels of other tables."""
    return as_matrix(
        {name: each[kept] for name, each in inputs.items() if not _LEARNT.search(name)}
    )


def among_rivals(described: Described, chosen: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """Each chosen candidate's log-odds, its lead, and the weight of its table's others."""
    tables = _rivals(described, chosen)
    chance = logistic(log_odds)
    others = tables.spread(tables.sum(chance)) - chance
    return np.stack([log_odds, _lead(tables, log_odds), np.log(others + 0.02)], axis=1)


def _lead(runs: Ragged, scores: np.ndarray) -> np.ndarray:
    """How far each score is above the best other one of its run."""
    is_best = np.arange(len(scores)) == runs.spread(runs.argmax(scores))
    second = runs.spread(runs.max(np.where(is_best, _HOPELESS, scores)))
    return scores - np.where(is_best, second, runs.spread(runs.max(scores)))


def _column_inputs(described: Described, word_scores: Inputs) -> Inputs:
    measured, columns = described.of_columns, described.columns
    rows = measured("rows")
    inputs = {name: measured(name) for name in _AS_MEASURED} | word_scores
    inputs |= {name: measured(name) / rows for name in _PER_ROW}
    inputs |= {name: measured(name) / measured("characters").clip(min=1) for name in _PER_CHARACTER}
    inputs |= {name: measured(name) / (rows - 1).clip(min=1) for name in _PER_STEP}
    inputs["uniqueness"] = measured("distinct") / rows
    inputs["in_other_columns"] = measured("in_other_columns") / measured("distinct")
    inputs["length_deviation"] = measured("length_deviation") / inputs["characters"].clip(min=1)
    inputs["columns_to_the_right"] = measured("width") - 1 - inputs["position"]
    inputs["header_digits"] = measured("header_digits") / measured("header_length").clip(min=1)
    inputs["header_span"] = measured("header_copies") / measured("width")
    inputs["references"] = _references(described)
    inputs["pictures"] = inputs["images"].clip(max=1) * (1 - inputs["linked"])
    inputs["namelike"] = inputs["distinct_filled"] * inputs["wordy"] * (inputs["characters"] > 2)
    inputs |= _place_among_rivals(described, inputs)
    for name in _BEHIND_THE_BEST:
        inputs[f"{name}_behind"] = columns.spread(columns.max(inputs[name])) - inputs[name]
    for name in _LEFT_AND_RIGHT:
        inputs[f"left_{name}"] = columns.shifted(inputs[name], -1, np.nan)
        inputs[f"right_{name}"] = columns.shifted(inputs[name], 1, np.nan)
    return inputs | _of_the_table(described, inputs)


def _candidate_inputs(described: Described, of_columns: Inputs, chosen: np.ndarray) -> Inputs:
    """Its first column's inputs, some of its last column's, and the candidate's own."""
    members, arity = described.members[chosen], described.arity[chosen]
    first, last = members[:, 0], members[np.arange(len(chosen)), arity - 1]
    inputs = {name: values[first] for name, values in of_columns.items()}
    for name in _OF_LAST_MEMBER:
        inputs[f"last_{name}"] = np.where(arity > 1, of_columns[name][last], np.nan)

    def own(name: str) -> np.ndarray:
        return described.of_candidates(name)[chosen]

    inputs |= {name: own(name) for name in ("rows", "width", "arity", "column_distance")}
    inputs["set_uniqueness"] = own("distinct") / own("rows")
    inputs["set_repeats"] = own("rows") - own("distinct")
    inputs["regular_uniqueness"] = own("regular_distinct") / own("regular_rows").clip(min=1)
    inputs["regular_rows"] = own("regular_rows") / own("rows")
    best_member = np.where(members == ABSENT, 0, of_columns["uniqueness"][members]).max(axis=1)
    inputs["gain_over_members"] = inputs["set_uniqueness"] - best_member
    inputs |= _of_combinations(described, chosen)
    occurrences, values = own("other_occurrences") + 1, own("values_over_time").clip(min=1)
    return inputs | {
        "occurrences": occurrences / own("versions"),
        "unique_over_time": own("unique_versions") / occurrences,
        "inserts": own("inserts") / values,
        "deletes": own("deletes") / values,
        "isolated_updates": own("isolated_updates") / values,
        "position_changes": own("position_changes") / occurrences,
    }


def _of_combinations(described: Described, chosen: np.ndarray) -> Inputs:
    """Independent columns would repeat some combinations by chance, and the parts of a key do not.
    A table with such a key may have a unique measurement too, so each candidate learns of it."""
    members = described.members[chosen]
    rows, values = (described.of_candidates(name)[chosen] for name in ("rows", "distinct"))
    of_members = np.where(members == ABSENT, 1.0, described.of_columns("distinct")[members])
    possible = of_members.prod(axis=1, dtype=np.float64)
    by_chance = -possible * np.expm1(-rows / possible)
    is_several = described.arity[chosen] > 1
    beyond_chance = (values - by_chance) / rows * (values / rows) ** 8 * is_several
    tables = _rivals(described, chosen)
    return {
        "combinations_used": np.where(is_several, values / possible, np.nan),
        "beyond_chance": beyond_chance,
        "table_beyond_chance": tables.spread(tables.max(beyond_chance)),
    }


def _rivals(described: Described, chosen: np.ndarray) -> Ragged:
    """The chosen candidates of each table."""
    return Ragged(np.bincount(described.candidates.run[chosen]))


def _references(described: Described) -> np.ndarray:
    """Counts grow with the corpus, so they are taken relative to the table's greatest."""
    counts = np.log1p(described.of_columns("references_70"))
    return counts / described.columns.spread(described.columns.max(counts)).clip(min=1)


def _place_among_rivals(described: Described, inputs: Inputs) -> Inputs:
    columns = described.columns
    is_unique = inputs["distinct_filled"] >= 0.9
    is_name = inputs["namelike"] >= 0.7
    is_varied = (inputs["distinct_filled"] > 0.2) & (inputs["same_as_left"] < 0.9)
    rivals_words = np.where(inputs["distinct_filled"] >= 0.7, inputs["key_words"], _HOPELESS)
    return {
        "unique_before": columns.count_before(is_unique),
        "names_before": columns.count_before(is_name),
        "varied_before": columns.count_before(is_varied),
        "unique_in_table": columns.spread(columns.sum(is_unique)),
        "names_in_table": columns.spread(columns.sum(is_name)),
        "words_lead": _lead(columns, rivals_words),
    }


def _of_the_table(described: Described, inputs: Inputs) -> Inputs:
    columns = described.columns
    table = {f"table_{name}": columns.sum(inputs[name]) / columns.sizes for name in _TABLE_MEANS}
    table["table_longest"] = columns.max(inputs["longest"])
    table["table_part_words"] = columns.max(inputs["part_words"])
    return {name: columns.spread(values) for name, values in table.items()}
