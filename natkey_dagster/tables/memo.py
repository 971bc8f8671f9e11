"""A cache for the innermost loops, where a hit must cost no more than a dictionary look-up."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

_ENTRY_COST = 100


class Memo(dict[str, Value]):
    """`memo[text]` is `compute(text)`. It starts afresh once it holds `capacity` characters."""

    __slots__ = ("_capacity", "_compute", "_room")

    def __init__(self, compute: Callable[[str], Value], capacity: int = 4_000_000) -> None:
        self._compute = compute
        self._capacity = self._room = capacity

    def __missing__(self, text: str) -> Value:
        self._room -= len(text) + _ENTRY_COST
        if self._room < 0:
            self.clear()
            self._room = self._capacity
        value = self[text] = self._compute(text)
        return value
