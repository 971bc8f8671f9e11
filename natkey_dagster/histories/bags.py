"""Tables as bags of words, in which rare words weigh more."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from natkey_dagster.tables.table import Table

TOKENS_PER_CELL = 10
COMMONEST = 5
"""A word in more tables than this weighs no less than one in this many."""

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


class Weights:
    """A word weighs 1/n if n of the old tables, or n of the new ones, hold it."""

    def __init__(self, old: Iterable[Bag], new: Iterable[Bag]) -> None:
        tiers = zip(_tiers(old), _tiers(new), strict=True)
        self._tiers = [words for in_old, in_new in tiers if (words := in_old | in_new)]

    def of(self, bag: Bag) -> float:
        weight = float(len(bag))
        for tables, words in enumerate(self._tiers, start=2):
            bag &= words
            weight -= len(bag) * (1 / (tables - 1) - 1 / tables)
        return weight


def _tiers(bags: Iterable[Bag]) -> list[set[str]]:
    """The words in at least two bags, in at least three, and so on."""
    tiers: list[set[str]] = [set() for _ in range(COMMONEST)]
    for bag in bags:
        for tier in tiers:
            bag, new = bag & tier, bag
            tier |= new
            if not bag:
                break
    return tiers[1:]
