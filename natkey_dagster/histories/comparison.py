"""Changed tables paired with the histories that they resemble."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from natkey_dagster.histories.assignment import best_pairs
from natkey_dagster.histories.bags import Bag, Weights
from natkey_dagster.histories.track import Track

DECAY = 0.95
"""What a similarity loses for each version that it looks back."""
REACH = 25
"""How many other changed tables a changed table may pass in one edit. It keeps matching linear."""


class Round(NamedTuple):
    """Which pairs an assignment round accepts."""

    threshold: float
    relaxed: bool = False
    """Divide the shared weight by that of the smaller bag, not by that of both bags."""
    with_removed: bool = False
    within_positions: int | None = None


class Comparison:
    """`old` lists tracks on the page before removed ones. `new` maps positions to content ids."""

    def __init__(
        self, old: Sequence[Track], new: Mapping[int, int], bag: Callable[[int], Bag]
    ) -> None:
        self._old, self._new, self._bag = old, new, bag
        self._weights = Weights((bag(track.recent[0]) for track in old), map(bag, new.values()))
        self._shared_weights: dict[tuple[int, int], float] = {}

    def pairs(self, round_: Round) -> dict[int, Track]:
        """The track that each position continues. Ties go to the nearer table."""
        on_page = sum(track.history.exists for track in self._old)
        scores = {}
        for rank, (at, content_id) in enumerate(self._new.items()):
            middle = rank * on_page // len(self._new)
            nearby = range(max(0, middle - REACH), min(on_page, middle + REACH + 1))
            for index in (*nearby, *range(on_page, len(self._old))):
                distance = abs(self._old[index].position - at)
                if round_.within_positions is None or distance <= round_.within_positions:
                    score = self._score(self._old[index], content_id, round_)
                    if score >= round_.threshold:
                        scores[at, index] = score + 0.001 / (1 + distance)
        return {at: self._old[index] for at, index in best_pairs(scores)}

    def _score(self, track: Track, content_id: int, round_: Round) -> float:
        best = 0.0
        for age, earlier in enumerate(track.recent):
            if DECAY**age < max(best, round_.threshold):
                break
            if shared := self._shared(earlier, content_id):
                weights = self._shared(earlier, earlier), self._shared(content_id, content_id)
                whole = min(weights) if round_.relaxed else sum(weights) - shared
                best = max(best, DECAY**age * shared / whole)
        return best

    def _shared(self, first: int, second: int) -> float:
        """The weight of the words that two table texts have in common."""
        if (first, second) not in self._shared_weights:
            both = self._bag(first) if first == second else self._bag(first) & self._bag(second)
            self._shared_weights[first, second] = self._weights.of(both)
        return self._shared_weights[first, second]
