"""Fitting takes thousands of small steps. On a busy machine threads wait for each other at each."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from threadpoolctl import threadpool_limits


@contextmanager
def one_thread() -> Iterator[None]:
    import_module("sklearn.ensemble")  # Only libraries that are loaded can be limited.
    with threadpool_limits(1):
        yield
