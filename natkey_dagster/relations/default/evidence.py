"""The evidence for each class of a table's subjects, and each relation of its other columns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from natkey_dagster.relations.default.knowledge import Features, Knowledge, read_column
from natkey_dagster.relations.default.labels import header_key
from natkey_dagster.relations.default.lookup import Links, RowFacts, count_rows
from natkey_dagster.relations.relation import JUDGED_COLUMNS, judged_rows
from natkey_dagster.tables.table import Table

JUDGED_ROWS = 300
"""A longer table is judged by this many rows, evenly spread."""
_CANDIDATES = 14
_LEADS = ("rough", "fitting_header", "fitting_label", "values", "agreeing", "agreeing_of_linked")


class Hidden(NamedTuple):
    """What to treat as missing from the graph, as much is for a real table."""

    entities: bool | Sequence[int] = False
    """True for all of them, which turns the look-up off."""
    relations: Mapping[int, float] = {}
    """Relations that the table's entities lack, each with the share left to their class."""


class Candidates(NamedTuple):
    relations: np.ndarray
    features: Features


class Evidence:
    def __init__(self, knowledge: Knowledge, table: Table, subject: int, hidden: Hidden) -> None:
        self._knowledge = knowledge
        self._recorded = np.ones(len(knowledge.fact_counts))
        self._recorded[list(hidden.relations)] = list(hidden.relations.values())
        self._title = f"{table.caption} {table.section} {table.page_title}"
        rows = judged_rows(table, JUDGED_ROWS)
        columns = {*range(min(table.width, JUDGED_COLUMNS)), subject}
        self._cells = {at: [table.rows[row][at] for row in rows] for at in sorted(columns)}
        headers = table.column_names
        self._subject_header, self._subjects = headers[subject], self._cells[subject]
        self._links = self._link(table, rows, subject, hidden)
        self._columns = {
            at: knowledge.of_header(headers[at], headers[subject]) | knowledge.of_values(cells)
            for at, cells in self._cells.items()
            if at != subject
        }

    def of_classes(self) -> Features:
        knowledge, links = self._knowledge, self._links
        sizes = knowledge.usage.sizes
        rows = count_rows(links.rows, knowledge.lookup.classes[links.entities], len(sizes))
        headed = knowledge.headers.classes.sums([header_key(self._subject_header)], len(sizes))
        names = knowledge.names.fit(read_column(self._subjects))
        features: Features = {
            "linked_of_rows": rows / (len(self._subjects) + 1),
            "linked_of_linked": rows / (len(links.linked_rows) + 1),
            "subject_label": knowledge.class_labels.match(self._subject_header)[2],
            "title_label": knowledge.class_labels.match(self._title)[1],
            "subject_header_share": headed / (headed.sum() + 2),
            "name_words": names["word_fit"],
            "name_forms": names["form_fit"],
            "headers_support": self._support("header"),
            "values_support": self._support("values"),
        }
        leads = {f"{name}_lead": _lead(own) for name, own in features.items()}
        return features | leads | {"class_size": sizes / sizes.max()}

    def of_relations(self, classes: np.ndarray) -> dict[int, Candidates]:
        """Each column's likeliest relations, given the probability of each class."""
        knowledge, usage = self._knowledge, self._knowledge.usage
        likely = np.flatnonzero(classes > 0.002)
        expected = classes[likely] @ usage.own[likely]
        links = self._without_namesakes(expected)
        facts = RowFacts(knowledge.lookup, links, self._recorded == 1)
        of_table: Features = {
            "class_usage": expected * self._recorded,
            "kin_usage": classes[likely] @ usage.kin[likely],
            "in_domain": classes[likely] @ usage.domain[likely],
            "linked_usage": facts.rows_with_relation() / (len(links.linked_rows) + 1),
            "popularity": knowledge.headers.popularity,
            "facts": knowledge.fact_counts / knowledge.fact_counts.mean(),
            "class_certainty": classes.max(),
        }
        return {
            column: _shortlist(own | _of_facts(facts, self._cells[column]) | of_table)
            for column, own in self._columns.items()
        }

    def _link(self, table: Table, rows: list[int], subject: int, hidden: Hidden) -> Links:
        """A cell is known by the page it links to, if it has one link, or else by its text."""
        if hidden.entities is True:
            return self._knowledge.lookup.link([])
        markup = [table.markup[row][subject] if table.markup else None for row in rows]
        texts = [
            (*own.links, text) if own and len(own.links) == 1 else (text,)
            for own, text in zip(markup, self._subjects, strict=True)
        ]
        links = self._knowledge.lookup.link(texts)
        return links.where(~np.isin(links.entities, hidden.entities or []))

    def _without_namesakes(self, expected: np.ndarray) -> Links:
        """Keep the entities whose class uses relations much as the table's class does."""
        usage = self._knowledge.usage.own[self._knowledge.lookup.classes[self._links.entities]]
        lengths = np.linalg.norm(usage, axis=1) * np.linalg.norm(expected)
        likeness = (usage @ expected + 1e-6) / (lengths + 1e-6)
        best = np.zeros(len(self._subjects))
        np.maximum.at(best, self._links.rows, likeness)
        return self._links.where(likeness >= np.maximum(0.9 * best[self._links.rows], 0.2))

    def _support(self, name: str) -> np.ndarray:
        """For each class, how well the columns fit relations that it has, by one measure."""
        usage = self._knowledge.usage
        support = np.zeros(len(usage.sizes))
        for features in self._columns.values():
            best = _largest(features[name])
            has = np.sqrt(usage.own[:, best] * self._recorded[best])
            may_have = np.maximum(has, usage.domain[:, best] / 2)
            support += (may_have * features[name][best] ** 2).max(axis=1)
        return support


def _of_facts(facts: RowFacts, cells: list[str]) -> Features:
    known, same, converted, similar = facts.agreement(cells)
    similar = np.maximum(similar, converted)
    return {
        "agreeing": converted / (known + 1),
        "agreeing_rows": converted,
        "same_unit": same / (known + 1),
        "similar": similar / (known + 1),
        "agreeing_of_linked": converted / (len(facts.linked_rows) + 1),
        "disagreeing": (known - similar) / (known + 2),
    }


def _shortlist(features: Features) -> Candidates:
    """Keep the relations that a rough sum favours, and add how each stands against the rest."""
    kind_fit = features["loose_kind_fit"]
    usage = np.maximum(features["class_usage"], features["linked_usage"])
    expected = usage**0.3 + features["kin_usage"] ** 0.3 / 2 + features["in_domain"] / 4
    named = 2 * features["header"] + features["range_label"] / 4
    looked_up = 2 * features["agreeing"] + features["similar"]
    observed = named + looked_up + features["values"]
    prior = (usage + features["kin_usage"] / 10 + 1e-4) * (kind_fit + 0.01)
    features |= {
        "rough": (named + expected + features["values"]) * (0.4 + kind_fit) + looked_up,
        # Values that the facts confirm are of a known form, even in another unit.
        "form_seen": np.maximum(features["form_seen"], features["agreeing"]),
        "form_fit": np.maximum(features["form_fit"], features["agreeing"] / 2),
        "fitting_header": features["header"] * np.sqrt(kind_fit),
        "fitting_label": features["label"] * np.sqrt(kind_fit),
        "share_of_kind": _shares(prior),
        "share_of_header": _shares(prior * np.exp(3 * named)),
        "share_of_all": _shares(prior * (features["kind_fit"] + 0.1) * np.exp(2 * observed)),
    }
    kept = _largest(features["rough"])
    short = {name: own[kept] if np.ndim(own) else own for name, own in features.items()}
    return Candidates(kept, short | _against_rivals(short))


def _against_rivals(features: Features) -> Features:
    """Of relations that the evidence supports alike, the class's usual one should lead."""
    usual = np.sqrt(features["class_usage"])
    named = np.maximum(features["header"], features["range_label"]) * features["loose_kind_fit"]
    scores = {name: features[name] for name in _LEADS} | {
        "usual_agreeing": usual * features["agreeing"],
        "usual_header": usual * named,
        "usual_values": usual * features["values"],
    }
    return {f"{name}_lead": _lead(own) for name, own in scores.items()}


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


def _lead(scores: np.ndarray) -> np.ndarray:
    """How far each score is above the best of the others."""
    second, first = np.sort(np.append(scores, 0))[-2:]
    return scores - np.where(scores == first, second, first)


def _largest(scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores, kind="stable")[:_CANDIDATES]
