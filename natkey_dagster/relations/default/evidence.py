"""The evidence for each class of a table's subjects, and each relation of its other columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from natkey_dagster.relations.default.alignment import HeaderUsage
from natkey_dagster.relations.default.labels import Labels, header_key, stems
from natkey_dagster.relations.default.lookup import Links, Lookup, RowFacts
from natkey_dagster.relations.default.profiles import ClassUsage, Traits
from natkey_dagster.relations.default.values import DATE, KINDS, NUMBER, YEAR, Value, read_value
from natkey_dagster.tables.table import Table

LINKED_ROWS = 300
"""A longer table is judged by this many rows, evenly spread."""
_PROFILED_CELLS = 40
_CANDIDATES = 14

Features = dict[str, Any]
"""By name, a number for each class or relation, or one for all."""


@dataclass(frozen=True)
class Knowledge:
    """All that is kept of the graph and the corpus."""

    lookup: Lookup
    relation_labels: Labels
    range_labels: Labels
    class_labels: Labels
    fact_counts: np.ndarray
    headers: HeaderUsage
    usage: ClassUsage
    values: Traits
    names: Traits


class Hidden(NamedTuple):
    """What to treat as missing from the graph, as much is for a real table."""

    entities: bool | Sequence[int] = False
    """True for all of them, which turns the look-up off."""
    relations: Sequence[int] = ()
    """The graph does not record these for the table's class."""


class Candidates(NamedTuple):
    relations: np.ndarray
    features: Features


class Evidence:
    def __init__(self, knowledge: Knowledge, table: Table, subject: int, hidden: Hidden) -> None:
        self._knowledge = knowledge
        self._count = len(knowledge.fact_counts)
        self._recorded = np.ones(self._count)
        self._recorded[list(hidden.relations)] = 0
        self._title = f"{table.caption} {table.section} {table.page_title}"
        totals = set(table.total_rows)
        rows = _spread([row for row in range(len(table.rows)) if row not in totals], LINKED_ROWS)
        cells = [[table.rows[row][column] for row in rows] for column in range(table.width)]
        headers = [*table.column_names, *[""] * table.width]
        self._subject_header, self._subjects = headers[subject], cells[subject]
        self._links = self._link(table, rows, subject, hidden)
        self._facts = RowFacts(knowledge.lookup, self._links, self._count)
        self._columns = {
            column: self._of_header(headers[column]) | self._of_values(own) | self._of_facts(own)
            for column, own in enumerate(cells)
            if column != subject
        }

    def of_classes(self) -> Features:
        knowledge, linked = self._knowledge, len(self._facts.linked_rows)
        count = len(knowledge.usage.sizes)
        classes = knowledge.lookup.classes[self._links.entities]
        slots = np.fromiter(set((self._links.rows * count + classes).tolist()), np.int64)
        rows = np.bincount(slots % count, minlength=count)
        headed = knowledge.headers.classes.sums([header_key(self._subject_header)], count)
        values = _read(self._subjects)
        names = knowledge.names.fit(values)
        features: Features = {
            "linked_of_rows": rows / (len(self._subjects) + 1),
            "linked_of_linked": rows / (linked + 1),
            "subject_label": knowledge.class_labels.match(self._subject_header)[2],
            "title_label": knowledge.class_labels.match(self._title)[1],
            "subject_header_share": headed / (headed.sum() + 2),
            "name_words": names["word_fit"],
            "name_forms": names["form_fit"],
            "headers_support": self._support("header", count),
            "values_support": self._support("values", count),
            "facts_support": self._support("agreeing", count),
        }
        leads = {f"{name}_lead": _lead(own) for name, own in features.items()}
        return (
            features | leads | {"class_size": knowledge.usage.sizes / knowledge.usage.sizes.max()}
        )

    def of_relations(self, classes: np.ndarray) -> dict[int, Candidates]:
        """Each column's likeliest relations, given the probability of each class."""
        usage, linked = self._knowledge.usage, len(self._facts.linked_rows)
        likely = np.flatnonzero(classes > 0.002)
        of_table: Features = {
            "class_usage": classes[likely] @ usage.own[likely] * self._recorded,
            "kin_usage": classes[likely] @ usage.kin[likely],
            "in_domain": classes[likely] @ usage.domain[likely],
            "linked_usage": self._facts.rows_with_relation() * self._recorded / (linked + 1),
            "popularity": self._knowledge.headers.popularity,
            "facts": self._knowledge.fact_counts / self._knowledge.fact_counts.mean(),
            "class_certainty": classes.max(),
            "linked_rows": linked,
        }
        return {column: _shortlist(own | of_table) for column, own in self._columns.items()}

    def _link(self, table: Table, rows: list[int], subject: int, hidden: Hidden) -> Links:
        """A cell is known by the page it links to, if it has one link, or else by its text."""
        if hidden.entities is True:
            return self._knowledge.lookup.link([])
        markup = [table.markup[row][subject] if table.markup else None for row in rows]
        links = self._knowledge.lookup.link(
            [
                (*own.links, text) if own and len(own.links) == 1 else (text,)
                for own, text in zip(markup, self._subjects, strict=True)
            ]
        )
        return links.where(~np.isin(links.entities, hidden.entities or []))

    def _of_header(self, header: str) -> Features:
        usage, key = self._knowledge.headers, header_key(header)
        header_covered, label_covered, label = self._knowledge.relation_labels.match(header)
        aligned = usage.relations.sums([key], self._count)
        by_word = np.zeros(self._count)
        for word in stems(header):
            counts = usage.relations_by_word.sums([word], self._count)
            by_word += counts / (counts.sum() + 2) / len(stems(header))
        seen, checked, matched = usage.outcomes.sums([key], 3)
        aligned_share = aligned / (aligned.sum() + 2)
        return {
            "header": np.maximum(label, np.sqrt(aligned_share)),
            "label": label,
            "header_covered": header_covered,
            "label_covered": label_covered,
            "range_label": self._knowledge.range_labels.match(header)[2],
            "aligned_share": aligned_share,
            "aligned_of_relation": aligned / (usage.popularity + 2),
            "aligned_words": by_word,
            "voted": usage.voted.sums([key], self._count),
            "header_seen": seen,
            "header_aligns": (matched + 0.2) / (checked + 2),
            "has_header": bool(key),
        }

    def _of_values(self, cells: list[str]) -> Features:
        values = _read(cells)
        fits = self._knowledge.values.fit(values)
        shares = np.bincount([value.kind for value in values], minlength=len(KINDS)) / max(
            len(values), 1
        )
        kinds = self._knowledge.values.kinds
        # A year may be a date cut short or just a number, and a date may stand for its year.
        loose = shares.copy()
        loose[[YEAR, DATE]] = shares[YEAR] + shares[DATE]
        loose[NUMBER] += shares[YEAR] * (shares[NUMBER] > 0)
        numbers = [value.number for value in map(read_value, cells[:_PROFILED_CELLS]) if value]
        steps = [abs(after - before) for before, after in pairwise(numbers)]
        return {
            **fits,
            "values": (fits["name_fit"] + fits["word_fit"] + fits["form_fit"]) / 2,
            "kind_fit": kinds @ shares if values else np.full(self._count, 0.5),
            "loose_kind_fit": kinds @ loose if values else np.full(self._count, 0.5),
            "numeric": shares[NUMBER],
            "temporal": shares[YEAR] + shares[DATE],
            "counting": steps.count(1) / (len(steps) + 1) * shares[NUMBER],
        }

    def _of_facts(self, cells: list[str]) -> Features:
        known, same, converted, similar = self._facts.agreement(cells) * self._recorded
        return {
            "agreeing": converted / (known + 1),
            "agreeing_rows": converted,
            "same_unit": same / (known + 1),
            "similar": np.maximum(similar, converted) / (known + 1),
            "agreeing_of_linked": converted / (len(self._facts.linked_rows) + 1),
            "disagreeing": (known - np.maximum(similar, converted)) / (known + 2),
        }

    def _support(self, name: str, count: int) -> np.ndarray:
        """For each class, how well the columns fit relations that it has, by one measure."""
        usage = self._knowledge.usage
        support = np.zeros(count)
        for features in self._columns.values():
            fit = features[name]
            best = _largest(fit, _CANDIDATES)
            has = np.sqrt(usage.own[:, best]) * self._recorded[best]
            support += (np.maximum(has, usage.domain[:, best] / 2) * fit[best] ** 2).max(axis=1)
        return support


def _shortlist(features: Features) -> Candidates:
    """Keep the relations that a rough sum favours, and add how far each is ahead of the rest."""
    usage = np.maximum(features["class_usage"], features["linked_usage"]) ** 0.3
    expected = usage + features["kin_usage"] ** 0.3 / 2 + features["in_domain"] / 4
    named = 2 * features["header"] + features["range_label"] / 4
    rough = (named + expected + features["values"]) * (0.4 + features["loose_kind_fit"])
    features["rough"] = rough + 2 * features["agreeing"] + features["similar"]
    kept = _largest(features["rough"], _CANDIDATES)
    short = {name: own[kept] if np.ndim(own) else own for name, own in features.items()}
    leads = ("rough", "header", "label", "values", "agreeing", "agreeing_of_linked")
    return Candidates(kept, short | {f"{name}_lead": _lead(short[name]) for name in leads})


def _lead(scores: np.ndarray) -> np.ndarray:
    """How far each score is above the best of the others."""
    second, first = np.sort(np.append(scores, 0))[-2:]
    return scores - np.where(scores == first, second, first)


def _largest(scores: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(-scores, kind="stable")[:count]


def _spread(items: list, count: int) -> list:
    return items if len(items) <= count else [items[i * len(items) // count] for i in range(count)]


def _read(cells: list[str]) -> list[Value]:
    filled = _spread([cell for cell in cells if cell], _PROFILED_CELLS)
    return [value for cell in filled if (value := read_value(cell))]
