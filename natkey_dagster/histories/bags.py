"""Tables as bags of words, in which rare words weigh more."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count

import numpy as np

from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.table import Table

TOKENS_PER_CELL = 10
MAX_CELLS = 2000
"""Of a larger table, the bag holds the first and last rows."""
COMMONEST = 5
"""A word in more tables than this weighs no less than one in this many."""

Bag = int
"""One bit for each word, and one for each repeat of it, so `&` takes the lesser of two counts."""


class Vocabulary:
    """The bit that each word, and each repeat of it, has in the bags of one page."""

    def __init__(self) -> None:
        self._bits: dict[int, int] = defaultdict(count().__next__)

    def bag(self, table: Table) -> Bag:
        rows, each_end = table.rows, MAX_CELLS // 2 // (table.width or 1) + 1
        if len(rows) > 2 * each_end:
            rows = rows[:each_end] + rows[-each_end:]
        cells = chain([table.caption], *table.header, *rows)
        words = np.frombuffer(bytearray().join(map(_WORDS.__getitem__, cells)), np.int64)
        words.sort()
        words += np.arange(len(words)) - words.searchsorted(words)  # Repeats count on.
        bits = np.fromiter(map(self._bits.__getitem__, words.tolist()), np.intp, len(words))
        is_set = np.zeros(len(self._bits), bool)
        is_set[bits] = True
        return int.from_bytes(np.packbits(is_set, bitorder="little").data, "little")


def _hashed_words(cell: str) -> bytes:
    words = cell.lower().split(maxsplit=TOKENS_PER_CELL)[:TOKENS_PER_CELL]
    return array("q", map(hash, words)).tobytes()


_WORDS = Memo(_hashed_words)


class Weights:
    """A word weighs 1/n if n of the old tables, or n of the new ones, hold it."""

    def __init__(self, old: Iterable[Bag], new: Iterable[Bag]) -> None:
        tiers = zip(_tiers(old), _tiers(new), strict=True)
        self._discounts = [
            (in_old | in_new, 1 / (tables - 1) - 1 / tables)
            for tables, (in_old, in_new) in enumerate(tiers, start=2)
            if in_old or in_new
        ]

    def of(self, bag: Bag) -> float:
        weight: float = bag.bit_count()
        for words, discount in self._discounts:
            weight -= (bag & words).bit_count() * discount
        return weight


def _tiers(bags: Iterable[Bag]) -> list[Bag]:
    """The words in at least two bags, in at least three, and so on."""
    tiers = [0] * COMMONEST
    for bag in bags:
        for level, words in enumerate(tiers):
            tiers[level] |= bag
            if not (bag := bag & words):
                break
    return tiers[1:]
