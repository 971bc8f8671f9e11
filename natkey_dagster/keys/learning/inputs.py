"""What the model sees of a column: shares instead of counts, and the column beside the others."""

import numpy as np

from natkey_dagster.keys.described import Described
from natkey_dagster.keys.measures.texts import DATA_TYPES
from natkey_dagster.keys.ragged import ABSENT, Ragged

Inputs = dict[str, np.ndarray]

HOPELESS = -9.0
SCORES = (
    *("words_key", "words_part"),
    *("priors_unique", "priors_alone", "priors_together", "priors_lasting", "priors_steady"),
)
"""Of the linear models."""
_LEADING_COLUMNS = 6

# Measures of a column, by what they are divided by.
_AS_MEASURED = (
    *("position", "rows", "has_header", "header_length", "header_copies", "first_number"),
    *("greatest_number", "shortest", "longest", "in_headings"),
)
_PER_ROW = (
    *("blanks", "distinct_filled", "distinct_shapes", "same_as_left"),
    *("characters", "words", "wordy", "colon_last", "capital_first", "digit_first", "all_capitals"),
    *("proper_names", "file_names", "with_year", "with_day", *DATA_TYPES),
    *("commas", "periods", "quotes", "colons", "brackets", "dashes", "units"),
    *("linked", "images", "row_headers"),
)
_PER_CHARACTER = ("capitals", "digits", "bold", "italic")
_PER_STEP = (
    *("ranking_steps", "rising", "falling", "alphabet_rising", "alphabet_falling"),
    *("same_shape_as_above", "same_as_above"),
)
_TABLE_MEANS = (
    *("blanks", "wordy", "characters", "colon_last", "linked", "images", "uniqueness"),
    *("in_other_columns", "same_as_left", "same_shape_as_above", "has_header", "header_digits"),
)


def own_inputs(described: Described) -> Inputs:
    """What a column shows by itself."""
    measured = described.of_columns
    rows, values = measured("rows"), measured("distinct")
    inputs = {name: measured(name) for name in _AS_MEASURED}
    inputs |= {name: measured(name) / rows for name in _PER_ROW}
    inputs |= {name: measured(name) / measured("characters").clip(min=1) for name in _PER_CHARACTER}
    inputs |= {name: measured(name) / (rows - 1).clip(min=1) for name in _PER_STEP}
    return inputs | {
        "uniqueness": values / rows,
        "distinct": values,
        "grouped": measured("same_as_above") / np.where(rows > values, rows - values, np.nan),
        "in_other_columns": measured("in_other_columns") / values,
        "length_deviation": measured("length_deviation") / inputs["characters"].clip(min=1),
        "header_digits": measured("header_digits") / measured("header_length").clip(min=1),
        "namelike": inputs["distinct_filled"] * inputs["wordy"] * (inputs["characters"] > 2),
        "history_updates": measured("isolated_updates") / rows,
    }


def column_inputs(described: Described, known: Inputs) -> Inputs:
    """`known` has each column's own inputs and SCORES."""
    columns, inputs = described.columns, dict(known)
    inputs["width"] = columns.spread(columns.sizes)
    inputs["columns_to_the_right"] = inputs["width"] - 1 - inputs["position"]
    inputs |= _place_among_rivals(columns, inputs) | _after_leading_columns(described)
    for name in ("uniqueness", "characters", "linked", "namelike", *SCORES):
        inputs[f"{name}_behind"] = columns.spread(columns.max(inputs[name])) - inputs[name]
    for name in ("uniqueness", "wordy", "same_as_left", "words_key", "words_part"):
        inputs[f"{name}_left"] = columns.shifted(inputs[name], -1, np.nan)
        inputs[f"{name}_right"] = columns.shifted(inputs[name], 1, np.nan)
    return inputs | _of_the_table(described, inputs)


def as_matrix(inputs: Inputs, names: list[str]) -> np.ndarray:
    return np.array([inputs[name] for name in names], dtype=np.float32).T


def lead(runs: Ragged, scores: np.ndarray) -> np.ndarray:
    """How far each score is above the best other one of its run."""
    is_best = np.arange(len(scores)) == runs.spread(runs.argmax(scores))
    second = runs.spread(runs.max(np.where(is_best, HOPELESS, scores)))
    return scores - np.where(is_best, second, runs.spread(runs.max(scores)))


def _place_among_rivals(columns: Ragged, inputs: Inputs) -> Inputs:
    is_unique = inputs["distinct_filled"] >= 0.9
    is_name = inputs["namelike"] >= 0.7
    is_varied = (inputs["distinct_filled"] > 0.2) & (inputs["same_as_left"] < 0.9)
    rivals = np.where(inputs["distinct_filled"] >= 0.8, inputs["words_key"], HOPELESS)
    return {
        "unique_before": columns.sum_before(is_unique),
        "names_before": columns.sum_before(is_name),
        "varied_before": columns.sum_before(is_varied),
        "words_key_lead": lead(columns, rivals),
        "words_part_rank": columns.rank(inputs["words_part"]),
        "table_unique": columns.spread(columns.sum(is_unique)),
        "table_names": columns.spread(columns.sum(is_name)),
        "table_words_key": columns.spread(columns.max(rivals)),
        "table_words_part": columns.spread(columns.max(inputs["words_part"])),
    }


def _after_leading_columns(described: Described) -> Inputs:
    """How far the columns to its left tell the rows apart, and what a column adds to them."""
    columns, rows = described.columns, described.of_columns("rows")
    leading = np.flatnonzero(columns.place < _LEADING_COLUMNS)
    back = np.arange(_LEADING_COLUMNS)
    members = np.where(back <= columns.place[leading, None], leading[:, None] - back, ABSENT)
    together = np.full(len(rows), np.nan)
    together[leading] = described.codes.count_distinct(members)
    before = columns.shifted(together, -1, 1)
    return {
        "uniqueness_before": before / rows,
        "share_of_rest": (together - before) / np.where(rows > before, rows - before, np.nan),
    }


def _of_the_table(described: Described, inputs: Inputs) -> Inputs:
    columns = described.columns
    table = {f"table_{name}": columns.sum(inputs[name]) / columns.sizes for name in _TABLE_MEANS}
    table["table_longest"] = columns.max(inputs["longest"])
    table["table_upright"] = (described.of_tables("orientation") == "upright").to_numpy()
    return {name: columns.spread(values) for name, values in table.items()} | {
        f"table_{name}": described.of_columns(name) for name in ("title_on_top", "before_sections")
    }
