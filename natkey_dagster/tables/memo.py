"""A cache for the innermost loops, where a hit must cost no more than a dictionary look-up."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Key = TypeVar("Key", bound=Sequence[str])
Value = TypeVar("Value")

_ENTRY_COST = 100


class Memo(dict[Key, Value]):
    """`memo[key]` is `compute(key)`. It starts afresh once its keys' lengths reach `capacity`."""

    __slots__ = ("_capacity", "_compute", "_room")

    def __init__(self, compute: Callable[[Key], Value], capacity: int = 4_000_000) -> None:
        self._compute = compute
        self._capacity = self._room = capacity

    def __missing__(self, key: Key) -> Value:
        self._room -= len(key) + _ENTRY_COST
        if self._room < 0:
            self.clear()
            self._room = self._capacity
        value = self[key] = self._compute(key)
        return value
