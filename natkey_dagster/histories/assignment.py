"""A one-to-one pairing of two sets."""

from collections.abc import Iterable, Mapping

MAX_PAIRS = 50_000
MIN_REACH = 25

Pair = tuple[int, int]


def within_reach(rank: int, count: int, others: int) -> range:
    """Which of the others to score against one of `count` items.

    All of them, up to about MAX_PAIRS pairs. Past that only those in a like place, to stay linear.
    """
    middle, reach = rank * others // count, max(MIN_REACH, MAX_PAIRS // count)
    return range(max(0, middle - reach), min(others, middle + reach + 1))


def best_pairs(scores: Mapping[Pair, float]) -> list[Pair]:
    """The pairs that share no member, out of those scored, taken best first.

    Unlike an assignment with the highest total, it never splits a perfect pair for two poor ones.
    """
    return list(one_to_one(sorted(sorted(scores), key=scores.__getitem__, reverse=True)).items())


def one_to_one(ranked: Iterable[Pair]) -> dict[int, int]:
    """Each pair that has no member of a pair taken before it."""
    pairs: dict[int, int] = {}
    taken = set()
    for left, right in ranked:
        if left not in pairs and right not in taken:
            pairs[left] = right
            taken.add(right)
    return pairs
