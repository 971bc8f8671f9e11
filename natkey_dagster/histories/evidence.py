"""What speaks for an old and a new row being one entity.

A name is what a row has in its naming columns. The less alike two names are, the more the other
cells must vouch for the pair.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from natkey_dagster.histories.spelling import (
    Likeness,
    common_words,
    has_letters,
    is_transcribed,
    likeness,
)
from natkey_dagster.histories.states import SAMPLE, State
from natkey_dagster.tables.table import Markup

MAX_COLUMNS = 20
"""Of a wider table, only the first columns are compared."""
SAME = Likeness(1.0)

_SLOT = re.compile(r"\W*(\d{1,3}\D{0,2}|1[5-9]\d\d|20\d\d)\W*")
"""Ranks, shirt numbers and years pass from one entity to the next."""
_MEASURE = re.compile(r"(?!\d{4}-\d\d-)\W*\d[\d\W]{2,}\d\D{0,8}")
_PLACEHOLDER = re.compile(r"[\W_]*+(tb[acd]|n/?a|unknown|untitled|to be \w+)?\W*", re.IGNORECASE)


class Column(NamedTuple):
    """A column that both versions have, and its position in each."""

    id: int
    old: int
    new: int


class Evidence(NamedTuple):
    name: Likeness | None
    """None if a name is missing, or differs only in figures."""
    is_nameless: bool
    """The old row has no name yet, or the table names no rows."""
    is_relinked: bool
    """The names link to different pages."""
    is_transcribed: bool
    """The names are in different scripts, so that their spelling says nothing."""
    is_in_place: bool
    alike: int
    unlike: float
    """How many of the other cells are alike and how many not, of those that both rows have."""
    distinctive: float
    """How many alike cells no other row has. One that n rows have counts 1/n."""
    traits: int
    """How many of those are more than a rank or a year."""
    measures: int
    """How many of those are figures such as a population."""

    @property
    def agreement(self) -> float:
        return (self.alike + 0.05) / (self.alike + self.unlike + 0.1)

    @property
    def is_edit(self) -> bool:
        name, agreement = self.name, self.agreement
        if name is None:
            if self.is_nameless and self.is_in_place and self.unlike <= self.alike + 1:
                return True
            return agreement >= 0.5 and self.distinctive >= 1
        if name.share == 1 or (self.is_transcribed and self.is_in_place and not self.unlike):
            return True
        is_retyped = self.is_in_place and not self.is_relinked
        if not name.is_substitution:
            if is_retyped and self.unlike <= 1 and name.share >= 0.8:
                return True
            return name.share >= max(0.4, 1.1 - agreement)
        if agreement < 0.7:
            return is_retyped and not self.unlike and name.share >= 0.7
        if self.is_relinked:
            if name.share >= 0.6 and agreement >= 0.9 and self.distinctive >= 2:
                return True
            return self.measures >= (1 if name.share >= 0.5 else 2)
        if name.share >= 0.25 and self.distinctive + name.share >= 0.75:
            return True
        return agreement >= 0.9 and self.traits + self.measures >= 4

    @property
    def score(self) -> float:
        name = self.name.share if self.name else 0.3
        return 3 * name + self.agreement + self.distinctive / 2 + self.is_in_place / 10


class RowComparison:
    """Compares rows of two versions. What is usual in a column is worked out when first needed."""

    def __init__(
        self,
        before: State,
        after: State,
        shared: Sequence[int],
        naming: Sequence[int],
        paired: Mapping[int, int],
    ) -> None:
        self.before, self.after, self._paired = before, after, paired
        ids = dict.fromkeys([*naming, *shared[:MAX_COLUMNS]])
        self._columns = [
            Column(each, before.columns.index(each), after.columns.index(each)) for each in ids
        ]
        self.naming = self._columns[: len(naming)]
        self._counts: dict[Column, Counter[str]] = {}
        self._link_counts: dict[Column, Counter[str | None]] = {}
        self._common_words: dict[Column, set[str]] = {}

    def compare(self, row: int, old_row: int, is_in_place: bool) -> Evidence:
        old, new = self.before.rows[old_row], self.after.rows[row]
        edited = [each for each in self.naming if old[each.old] != new[each.new]]
        judged = [self._compare_names(column, row, old_row) for column in edited]
        names = [name for name, _ in judged]
        name: Likeness | None = min(filter(None, names), default=SAME)
        is_nameless = all(_PLACEHOLDER.fullmatch(old[each.old]) for each in self.naming)
        if is_nameless or (None in names and name and name.share > 0.5):
            name = None
        alike = traits = measures = 0
        unlike = distinctive = 0.0
        for column in self._columns:
            first, second = old[column.old], new[column.new]
            if not first or not second or column in edited:
                continue
            if first != second and likeness(first, second).share < 0.65:
                unlike += 0 if is_transcribed(first, second) else self._steadiness[column]
                continue
            holders = self._count(column)[first] or 1
            alike, distinctive = alike + 1, distinctive + 1 / holders
            if holders == 1 and not _SLOT.fullmatch(first):
                traits, measures = traits + 1, measures + bool(_MEASURE.fullmatch(first))
        is_relinked = any(is_relinked for _, is_relinked in judged)
        return Evidence(
            name,
            is_nameless,
            is_relinked,
            all(is_transcribed(old[each.old], new[each.new]) for each in edited),
            is_in_place,
            alike,
            unlike,
            distinctive,
            traits,
            measures,
        )

    def _compare_names(
        self, column: Column, row: int, old_row: int
    ) -> tuple[Likeness | None, bool]:
        """How alike two cells are, and whether they link to different pages."""
        old_link = link_of(self.before.markup[old_row][column.old])
        new_link = link_of(self.after.markup[row][column.new])
        if old_link and old_link == new_link and self._count_links(column)[old_link] <= 1:
            return SAME, False
        first, second = self.before.rows[old_row][column.old], self.after.rows[row][column.new]
        if _PLACEHOLDER.fullmatch(first) or _PLACEHOLDER.fullmatch(second):
            return None, False
        if column not in self._common_words:
            self._common_words[column] = common_words(self._count(column))
        name = likeness(first, second, self._common_words[column])
        is_wordless = not (has_letters(first) and has_letters(second))
        if is_wordless and (name.is_substitution or not name.share):
            return None, False
        return name, bool(old_link and new_link and old_link != new_link)

    def _count(self, column: Column) -> Counter[str]:
        if column not in self._counts:
            self._counts[column] = Counter(self.before.sample(column.id))
        return self._counts[column]

    def _count_links(self, column: Column) -> Counter[str | None]:
        if column not in self._link_counts:
            rows = self.before.markup[:: len(self.before.rows) // SAMPLE + 1]
            self._link_counts[column] = Counter([link_of(row[column.old]) for row in rows])
        return self._link_counts[column]

    @cached_property
    def _steadiness(self) -> dict[Column, float]:
        """A difference says little in a column that this edit changed in most rows."""
        old, new = self.before.rows, self.after.rows
        rows = [(old[was], new[row]) for row, was in islice(self._paired.items(), SAMPLE)]
        return {
            column: 1 - sum([a[column.old] != b[column.new] for a, b in rows]) / (len(rows) + 3)
            for column in self._columns
        }


def link_of(markup: Markup | None) -> str | None:
    """The page that a name links to: the last one, since a flag's link comes first."""
    return markup.links[-1] if markup and markup.links else None
