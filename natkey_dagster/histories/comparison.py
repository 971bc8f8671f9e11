"""Changed tables paired with the histories that they resemble."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from natkey_dagster.histories.assignment import best_pairs, within_reach
from natkey_dagster.histories.bags import Bag, Weights
from natkey_dagster.histories.track import Track

DECAY = 0.95
"""What a similarity loses for each version that it looks back."""


class Round(NamedTuple):
    """Which pairs an assignment round accepts."""

    threshold: float
    relaxed: bool = False
    """Divide the shared weight by that of the smaller bag, not by that of both bags."""
    with_removed: bool = False
    within_positions: float = math.inf


def pair_similar(
    old: Sequence[Track], new: Mapping[int, int], bag: Callable[[int], Bag], round_: Round
) -> dict[int, Track]:
    """The track that each position continues. Ties go to the nearer table.

    `old` lists tracks on the page before removed ones, and `new` maps positions to content ids.
    """
    weights = Weights((bag(track.recent[0]) for track in old), map(bag, new.values()))
    on_page = sum(track.history.exists for track in old)
    scores = {}
    for rank, (at, content_id) in enumerate(new.items()):
        words = bag(content_id)
        weight = weights.of(words)
        for index in (*within_reach(rank, len(new), on_page), *range(on_page, len(old))):
            distance = abs(old[index].position - at)
            if distance > round_.within_positions:
                continue
            if score := _score(map(bag, old[index].recent), words, weight, weights, round_):
                scores[at, index] = score + 0.001 / (1 + distance)
    return {at: old[index] for at, index in best_pairs(scores)}


def _score(
    versions: Iterable[Bag], words: Bag, weight: float, weights: Weights, round_: Round
) -> float:
    """The best decayed similarity to a table's versions, newest first; 0 below the threshold."""
    best, decay = 0.0, 1.0
    for earlier in versions:
        shared = weights.of(earlier & words)
        if shared and (round_.relaxed or decay * shared >= round_.threshold * weight):
            other = weights.of(earlier)
            whole = min(weight, other) if round_.relaxed else weight + other - shared
            best = max(best, decay * shared / whole)
        decay *= DECAY
        if decay < max(best, round_.threshold):
            break
    return best if best >= round_.threshold else 0.0
