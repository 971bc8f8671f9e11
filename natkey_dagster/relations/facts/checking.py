"""Whether a graph has a fact, lacks it, or says otherwise."""

from collections.abc import Collection, Sequence
from math import log

import numpy as np

from natkey_dagster.relations.default.lookup import Lookup
from natkey_dagster.relations.default.postings import hashed
from natkey_dagster.relations.default.values import entity_names, read_value
from natkey_dagster.relations.facts.fact import CONFLICT, KNOWN, NEW, Fact
from natkey_dagster.relations.ranges import Range

_ROUNDING, _EXACT = 0.005, 2e-6
"""By how much the logarithms of two measures, and of two counts, may differ."""


class Checker:
    """`sampled` are the relations of which the graph has facts that the look-up lacks."""

    def __init__(self, lookup: Lookup, iris: Sequence[str], sampled: Collection[int]) -> None:
        self._lookup, self._sampled = lookup, set(sampled)
        self._relations = {iri: relation for relation, iri in enumerate(iris)}

    def checked(self, facts: Sequence[Fact], wanted: Range) -> list[Fact]:
        return [fact._replace(status=self._status(fact, wanted)) for fact in facts]

    def _status(self, fact: Fact, wanted: Range) -> str | None:
        """Any namesake may confirm a fact. Only the one bearer of the whole name can refute it."""
        lookup, relation = self._lookup, self._relations[fact.relation.relation]
        found = lookup.names.find(entity_names(fact.subject.link or fact.subject.text))
        bearers = found.ids[(found.query == 0) & (found.weights == 1)].tolist()
        is_refuted = False
        for entity in bearers or found.ids.tolist():
            stated = np.arange(lookup.starts[entity], lookup.starts[entity + 1])
            stated = stated[lookup.relations[stated] == relation]
            if self._agrees(fact, stated):
                return KNOWN
            is_refuted = bool(len(stated)) and wanted.is_single and len(bearers) == 1
        if is_refuted:
            return CONFLICT
        return None if relation in self._sampled and not bearers else NEW

    def _agrees(self, fact: Fact, stated: np.ndarray) -> bool:
        lookup, literal = self._lookup, fact.literal
        if literal and literal.number:
            tolerance = _EXACT if literal.datatype.endswith("nteger") else _ROUNDING
            if (np.abs(lookup.log_numbers[stated] - log(abs(literal.number))) <= tolerance).any():
                return True
        texts = [literal.text] if literal else filter(None, fact.object)
        if literal and literal.number is None:
            year, *month_and_day = literal.text.split("-")
            texts = [year]
            if month_and_day and len(lookup.days):
                days = lookup.days[stated]
                own = days if len(month_and_day) == 2 else days // 100
                stated = stated[(days == 0) | (own == int("".join(month_and_day)))]
        heads = hashed(value.head for text in texts if (value := read_value(text)))
        return bool((lookup.heads[stated, None] == heads).any())
