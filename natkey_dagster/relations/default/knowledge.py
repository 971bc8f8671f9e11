"""All that is kept of a graph and a corpus, and what it says of one header or one column."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from natkey_dagster.relations.default.alignment import HeaderUsage
from natkey_dagster.relations.default.labels import Labels, header_key, stems
from natkey_dagster.relations.default.lookup import Lookup
from natkey_dagster.relations.default.profiles import ClassUsage, Traits
from natkey_dagster.relations.default.values import DATE, KINDS, NUMBER, YEAR, Value, read_value
from natkey_dagster.relations.relation import spread

_PROFILED_CELLS = 40

Features = dict[str, Any]
"""By name, an array with a number for each class or relation, or one number for all."""


@dataclass(frozen=True)
class Knowledge:
    lookup: Lookup
    relation_labels: Labels
    range_labels: Labels
    class_labels: Labels
    fact_counts: np.ndarray
    label_keys: list[str]
    """The `header_key` of each relation's first label."""
    twins: np.ndarray
    """A number that relations share if their labels differ only in a unit, or as year and date."""
    headers: HeaderUsage
    usage: ClassUsage
    values: Traits
    """Of each relation's values."""
    names: Traits
    """Of the names of each class's entities."""

    def of_header(self, header: str, subject_header: str) -> Features:
        usage, count, key = self.headers, len(self.fact_counts), header_key(header)
        seen, checked, matched = usage.outcomes.sums([key], 3)
        # Beside `Lake`, the header `Lake depth` says no more than `Depth`.
        short = " ".join(word for word in key.split() if word not in stems(subject_header)) or key
        header_covered, label_covered, label = self.relation_labels.match(header, short)
        # A header that is a label in another language is used much as the first label is.
        keys = sorted({key, short, *(self.label_keys[at] for at in np.flatnonzero(label > 0.99))})
        aligned = usage.relations.sums(keys, count)
        refuted = usage.refuted.sums(keys, count)
        aligned_share = aligned / (aligned.sum() + 2)
        by_word = np.zeros(count)
        for word in stems(header):
            counts = usage.relations_by_word.sums([word], count)
            by_word += counts / (counts.sum() + 2) / len(stems(header))
        return {
            "header": np.maximum(label, np.sqrt(aligned_share)),
            "label": label,
            "header_covered": header_covered,
            "label_covered": label_covered,
            "range_label": self.range_labels.match(header, short)[2],
            "aligned_share": aligned_share,
            "aligned_of_relation": aligned / (usage.popularity + 2),
            "confirmed": (aligned + 1) / (aligned + refuted + 2),
            "aligned_words": by_word,
            "voted": usage.voted.sums(keys, count),
            "header_seen": seen,
            "header_aligns": (matched + 0.2) / (checked + 2),
            "has_header": bool(key),
        }

    def of_values(self, cells: list[str]) -> Features:
        values = read_column(cells)
        fits = self.values.fit(values)
        counts = np.bincount([value.kind for value in values], minlength=len(KINDS))
        shares = counts / len(values) if values else np.full(len(KINDS), 0.25)
        # A year may be a date cut short or just a number, and a date may stand for its year.
        loose = shares.copy() if values else np.ones(len(KINDS))
        loose[[YEAR, DATE]] = np.maximum(loose[[YEAR, DATE]], shares[YEAR] + shares[DATE])
        loose[NUMBER] = max(loose[NUMBER], (shares[NUMBER] + shares[YEAR]) * (counts[NUMBER] > 0))
        numbers = [value.number for value in map(read_value, cells[:_PROFILED_CELLS]) if value]
        steps = [abs(after - before) for before, after in pairwise(numbers)]
        kind_fit = self.values.kinds @ shares
        twins_fit = np.zeros(len(kind_fit))
        np.maximum.at(twins_fit, self.twins, kind_fit)
        return fits | {
            "values": (fits["name_fit"] + fits["word_fit"] + fits["form_fit"]) / 2,
            "kind_fit": kind_fit,
            "kind_fit_against_twin": kind_fit - twins_fit[self.twins],
            "loose_kind_fit": self.values.kinds @ loose,
            "variety": len(set(values)) / (len(values) + 1),
            "numeric": shares[NUMBER],
            "temporal": shares[YEAR] + shares[DATE],
            "counting": steps.count(1) / (len(steps) + 1) * shares[NUMBER],
        }


def read_column(cells: list[str]) -> list[Value]:
    filled = spread([cell for cell in cells if cell], _PROFILED_CELLS)
    return [value for cell in filled if (value := read_value(cell))]
