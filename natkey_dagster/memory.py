"""How natkey's processes treat their memory and threads."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

ONE_ALLOCATOR = {"ARROW_DEFAULT_MEMORY_POOL": "system"}
"""With this in the environment, NumPy can reuse the memory that Arrow has freed."""
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "ARROW_IO_THREADS"), "1"
)
"""Work is divided among processes. The libraries' threads would mostly wait for each other."""
COMMAND_ENVIRONMENT = {
    **ONE_ALLOCATOR,
    **{name: count for name, count in ONE_THREAD.items() if not name.startswith("OMP")},
}
"""PyTorch keeps its threads."""


@contextmanager
def few_collections() -> Iterator[None]:
    """Tables are millions of lists with hardly a cycle, which the collector need not revisit."""
    _reuse_large_blocks()
    thresholds = gc.get_threshold()
    gc.set_threshold(2_000_000, 50)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@cache
def _reuse_large_blocks() -> None:
    """Once a block of this size was freed, glibc reuses smaller ones and maps no new pages."""
    bytes(31 << 20)
