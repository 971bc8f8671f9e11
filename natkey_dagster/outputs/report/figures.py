"""What the report says about the corpus as a whole, counted while its tables stream by."""

import time
from collections import Counter
from dataclasses import dataclass, field

from natkey_dagster.histories.changes import has_log
from natkey_dagster.outputs.report.cards import Card, Family

KEY_SHAPES = ("global", "global, composite", "local", "local, composite", "no key")
PROBABILITY_BINS = 20


@dataclass
class Figures:
    """Histories count whether or not their table still exists; keys only if it does."""

    pages: int = 0
    histories: int = 0
    versions: int = 0
    row_changes: int = 0
    reverted_changes: int = 0
    relations: int = 0
    key_shapes: Counter[str] = field(default_factory=Counter)
    key_names: Counter[str] = field(default_factory=Counter)
    families: set[Family] = field(default_factory=set)
    probabilities: Counter[int] = field(default_factory=Counter)
    """By bin."""
    history_lengths: Counter[int] = field(default_factory=Counter)
    growth: Counter[int] = field(default_factory=Counter)
    """Data tables added less those removed, by months since the year 0."""

    @property
    def data_tables(self) -> int:
        return self.key_shapes.total()

    @property
    def keyed_tables(self) -> int:
        return self.data_tables - self.key_shapes["no key"]

    def largest_families(self, count: int) -> list[Family]:
        return sorted(self.families, key=lambda family: (-family.tables, family.id))[:count]

    def add(self, card: Card) -> None:
        versions = card.keyed.history.versions
        self.histories += 1
        self.versions += len(versions)
        self.history_lengths[len(versions)] += 1
        for edit in card.edits if has_log(card.keyed.history) else ():
            self.row_changes += len(edit.changes)
            self.reverted_changes += 0 if edit.reverted_by is None else len(edit.changes)
        for version in versions:
            if version.table.kind == "data":
                self.growth[_month(version.valid_from)] += 1
                if version.valid_to is not None or not card.keyed.is_current:
                    self.growth[_month(version.valid_to or card.now)] -= 1
        if card.family:
            self.families.add(card.family)
        if card.keyed.is_current and card.table.kind == "data":
            self.relations += len(card.relations)
            self._add_key(card)

    def _add_key(self, card: Card) -> None:
        if not card.key:
            self.key_shapes["no key"] += 1
            return
        prediction = card.prediction
        self.key_shapes[prediction["key_kind"] + (", composite" if card.key[1:] else "")] += 1
        position = int(prediction["probability"] * PROBABILITY_BINS)
        self.probabilities[min(position, PROBABILITY_BINS - 1)] += 1
        if all(prediction["key_names"]):
            self.key_names[card.key_name] += 1


def _month(seconds: int) -> int:
    date = time.gmtime(seconds)
    return 12 * date.tm_year + date.tm_mon - 1
