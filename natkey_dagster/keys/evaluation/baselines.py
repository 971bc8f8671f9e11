"""The four methods of section 4 that learn nothing. Each gives every column a score from 0 to 1,
and 0 means that it would never choose that column.

LE and ZH are rebuilt from their published descriptions, and ZH has no web search.
"""

from collections.abc import Callable

import numpy as np

from natkey_dagster.keys.described import Described
from natkey_dagster.keys.measures.context import words_of


def first_unique(described: Described) -> np.ndarray:
    """U: the first unique column."""
    return (_uniqueness(described) == 1) * 1.0


def first_unique_text(described: Described) -> np.ndarray:
    """UNM: the first unique column that is not numeric."""
    numbers = described.of_columns("integers") + described.of_columns("decimals")
    return first_unique(described) * (numbers <= described.of_columns("rows") / 2)


def lehmberg(described: Described) -> np.ndarray:
    """LE: a column headed "name" or "label", or else the one with the most distinct values, the
    leftmost of equals. Lehmberg et al. consider only text, but Table 4's scores are those without
    that limit."""
    is_label = np.array(
        [not {"name", "label"}.isdisjoint(words_of(name)) for name in described.names]
    )
    return np.where(is_label, 1, 0.99 * _uniqueness(described))


def zhang(described: Described) -> np.ndarray:
    """ZH: among columns of names, TableMiner+'s score from uniqueness, blank cells, the header's
    words in the context, and the distance from the first such column."""
    measured, columns = described.of_columns, described.columns
    is_text = _is_text(described) & (measured("words") <= 10 * measured("rows"))
    context = (2 * measured("in_headings") + measured("in_paragraphs")) * is_text
    context /= columns.spread(columns.max(context)).clip(min=1e-6)
    score = _uniqueness(described) + 2 * context - measured("blanks") / measured("rows")
    distance = columns.sum_before(columns.sum_before(is_text) + is_text > 0)
    return is_text * score.clip(min=0) / 3 / np.sqrt(distance + 1)


def _uniqueness(described: Described) -> np.ndarray:
    return described.of_columns("distinct") / described.of_columns("rows")


def _is_text(described: Described) -> np.ndarray:
    filled = described.of_columns("rows") - described.of_columns("blanks")
    return described.of_columns("wordy") - described.of_columns("dates") > filled / 2


BASELINES: dict[str, Callable[[Described], np.ndarray]] = {
    "U": first_unique,
    "UNM": first_unique_text,
    "LE": lehmberg,
    "ZH": zhang,
}
