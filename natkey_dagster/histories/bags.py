"""Tables compared as bags of words."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from natkey_dagster.tables.table import Table

TOKENS_PER_CELL = 10
# Whole-number weights add up alike in any order, so matching never depends on a set's order.
FULL_WEIGHT = 1 << 20

Bag = frozenset[str]
"""A word's second and later occurrences are numbered, so `&` takes the minimum of two counts."""


def bag_of_words(table: Table) -> Bag:
    cells = chain([table.caption], *table.header, *table.rows)
    counts = Counter(chain.from_iterable(map(_words, cells)))
    repeats = (_repeats(word, count) for word, count in counts.items() if count > 1)
    return frozenset(chain(counts, *repeats))


@lru_cache(maxsize=1 << 16)
def _words(cell: str) -> list[str]:
    return cell.lower().split(maxsplit=TOKENS_PER_CELL)[:TOKENS_PER_CELL]


@lru_cache(maxsize=1 << 12)
def _repeats(word: str, count: int) -> list[str]:
    return [f"{word} {occurrence}" for occurrence in range(1, count)]


class Similarity:
    """Compares old tables with new ones. A word that many of them share counts for less."""

    def __init__(self, old: Iterable[Bag], new: Iterable[Bag]) -> None:
        self._discounts: dict[str, int] = {}
        for bags in (list(old), list(new)):
            if len(bags) > 1:
                for word, tables in Counter(chain(*bags)).items():
                    discount = FULL_WEIGHT - FULL_WEIGHT // tables
                    if discount > self._discounts.get(word, 0):
                        self._discounts[word] = discount
        self._common = frozenset(self._discounts)
        self._totals: dict[Bag, int] = {}

    def between(self, old: Bag, new: Bag) -> tuple[float, float]:
        """The shared weight over that of both bags (strict) and of the smaller one (relaxed)."""
        if not (both := old & new):
            return 0.0, 0.0
        shared, first, second = self._weigh(both), self._total(old), self._total(new)
        return shared / (first + second - shared), shared / min(first, second)

    def _weigh(self, bag: Bag) -> int:
        return FULL_WEIGHT * len(bag) - sum(map(self._discounts.__getitem__, bag & self._common))

    def _total(self, bag: Bag) -> int:
        if bag not in self._totals:
            self._totals[bag] = self._weigh(bag)
        return self._totals[bag]
