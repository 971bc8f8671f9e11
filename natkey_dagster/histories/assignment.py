"""The best one-to-one pairing of two sets."""

from collections.abc import Mapping

MAX_PAIRS = 50_000
MIN_REACH = 25


def within_reach(rank: int, count: int, others: int) -> range:
    """Which of the others to score against one of `count` items.

    All of them, up to about MAX_PAIRS pairs. Past that only those in a like place, to stay linear.
    """
    middle, reach = rank * others // count, max(MIN_REACH, MAX_PAIRS // count)
    return range(max(0, middle - reach), min(others, middle + reach + 1))


def best_pairs(scores: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The pairs, out of those scored, that share no member and have the highest total.

    Scores are positive. Nearly always each can have its favourite, and then no solver is needed.
    """
    ranked = sorted(sorted(scores, reverse=True), key=scores.__getitem__)
    for side in (0, 1):
        favourites = list({pair[side]: pair for pair in ranked}.values())
        if len({pair[1 - side] for pair in favourites}) == len(favourites):
            return favourites

    import numpy as np
    from scipy.optimize import linear_sum_assignment

    lefts = {left: index for index, left in enumerate(sorted({left for left, _ in scores}))}
    rights = {right: index for index, right in enumerate(sorted({right for _, right in scores}))}
    matrix = np.zeros((len(lefts), len(rights)))
    for (left, right), score in scores.items():
        matrix[lefts[left], rights[right]] = score
    left_at, right_at = list(lefts), list(rights)
    return [
        (left_at[row], right_at[column])
        for row, column in zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
        if matrix[row, column]
    ]
