"""Tables are millions of lists with hardly a cycle, which Python's collector need not revisit."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def few_collections() -> Iterator[None]:
    thresholds = gc.get_threshold()
    gc.set_threshold(2_000_000, 50)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
