"""The best one-to-one pairing of two sets."""

from collections.abc import Mapping


def best_pairs(scores: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The pairs, out of those scored, that share no member and have the highest total.

    Scores are positive. Nearly always no two pairs compete, and then no solver is needed.
    """
    lefts = {left: index for index, left in enumerate(sorted({left for left, _ in scores}))}
    rights = {right: index for index, right in enumerate(sorted({right for _, right in scores}))}
    if len(lefts) == len(rights) == len(scores):
        return list(scores)
    if len(lefts) == 1 or len(rights) == 1:
        return [max(sorted(scores), key=scores.__getitem__)]

    import numpy as np
    from scipy.optimize import linear_sum_assignment

    matrix = np.zeros((len(lefts), len(rights)))
    for (left, right), score in scores.items():
        matrix[lefts[left], rights[right]] = score
    left_at, right_at = list(lefts), list(rights)
    return [
        (left_at[row], right_at[column])
        for row, column in zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
        if matrix[row, column]
    ]
