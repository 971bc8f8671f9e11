"""A stream cut into lists of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], size_of: Callable[[T], float], limit: float) -> Iterator[list[T]]:
    """Each list ends with the item that brings its total size to the limit."""
    batch, size = [], 0.0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= limit:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
