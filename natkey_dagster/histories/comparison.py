"""A revision's tables paired with the histories that they equal or resemble."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from natkey_dagster.histories.assignment import best_pairs, within_reach
from natkey_dagster.histories.bags import Bag, Weights
from natkey_dagster.histories.columns import Sighting, overlap
from natkey_dagster.histories.states import MAX_STAND_INS, MIN_DISTINCT
from natkey_dagster.histories.track import Track
from natkey_dagster.tables.table import Table

DECAY = 0.95
"""What a similarity loses for each version that it looks back."""
MIN_KEPT_VALUES = 0.7
"""The share of its key values that a translated table keeps."""


class Round(NamedTuple):
    """Which pairs an assignment round accepts."""

    threshold: float
    relaxed: bool = False
    """Divide the shared weight by that of the smaller bag, not by that of both bags."""
    with_removed: bool = False
    within_positions: float = math.inf


def pair_identical(
    live: Sequence[Track], new: Mapping[int, int], holders: Mapping[int, Iterable[Track]]
) -> dict[int, Track]:
    """Identical texts: first in place from both ends of the page, then moved, then restored.

    `holders` has the tracks that ever had each content id.
    """
    matched: dict[int, Track] = {}
    taken: set[Track] = set()
    for direction in (1, -1):
        for at, track in zip(list(new)[::direction], live[::direction], strict=False):
            if at in matched or track in taken or track.recent[0] != new[at]:
                break
            matched[at] = track
            taken.add(track)
    waiting = {at: new[at] for at in new if at not in matched and new[at] in holders}
    tests: tuple[Callable[[Track, int], bool], ...] = (
        lambda track, content_id: track.history.exists and track.recent[0] == content_id,
        lambda track, content_id: track.history.exists,
        lambda track, content_id: True,
    )
    for fits in tests:
        queues = {content: iter(holders[content]) for content in waiting.values()}
        for at, content_id in waiting.items():
            for track in () if at in matched else queues[content_id]:
                if track not in taken and fits(track, content_id):
                    matched[at] = track
                    taken.add(track)
                    break
    return matched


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


def pair_translated(old: Sequence[Track], new: Mapping[int, Table]) -> dict[int, Track]:
    """Tables that have little in common but the values of a column that could be their key.

    Many tables have the same ranks or years, so figures count only between tables of one shape.
    """
    old_keys = [_possible_keys(track.last.table) for track in old]
    scores: dict[tuple[int, int], float] = {}
    for rank, (at, table) in enumerate(new.items()):
        new_keys = _possible_keys(table)
        for index in within_reach(rank, len(new), len(old)) if new_keys else ():
            was, distance = old[index].last.table, abs(old[index].position - at)
            is_alike = (was.width, len(was.rows), distance) == (table.width, len(table.rows), 0)
            kept = [
                overlap(before.values, after.values)
                for before in old_keys[index]
                for after in new_keys
                if is_alike or after.holds_names
            ]
            if max(kept, default=0) >= MIN_KEPT_VALUES:
                scores[at, index] = max(kept) + 0.001 / (1 + distance)
    return {at: old[index] for at, index in best_pairs(scores)}


def _possible_keys(table: Table) -> list[Sighting]:
    columns = [Sighting(table, at, "") for at in range(min(table.width, MAX_STAND_INS))]
    return [each for each in columns if len(each.values) >= max(3, MIN_DISTINCT * len(table.rows))]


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
