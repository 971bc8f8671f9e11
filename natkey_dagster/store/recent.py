"""What was just written or decoded, kept so that the next stage need not decode it again.

Its keys are hashes of the content, so nothing in it can be out of date.
"""

from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

_ALL: list["Recent[Any, Any]"] = []


class Recent(dict[K, V]):
    """It starts afresh whenever it would outgrow its capacity."""

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self._capacity, self._size = capacity, 0
        _ALL.append(self)

    def make_room(self, size: int) -> None:
        if self._size + size > self._capacity:
            self.clear()
        self._size += size

    def clear(self) -> None:
        super().clear()
        self._size = 0


def release() -> None:
    """At the end of a run."""
    for each in _ALL:
        each.clear()
