"""How natkey's processes treat their memory."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

ONE_ALLOCATOR = {"ARROW_DEFAULT_MEMORY_POOL": "system"}
"""With this in the environment, NumPy can reuse the memory that Arrow has freed."""


@contextmanager
def few_collections() -> Iterator[None]:
    """Tables are millions of lists with hardly a cycle, which the collector need not revisit."""
    thresholds = gc.get_threshold()
    gc.set_threshold(2_000_000, 50)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
