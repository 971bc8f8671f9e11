"""Where pieces of work run: in this process, in local processes or on a Dask cluster."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, as_completed, wait
from contextlib import ExitStack
from functools import cache, cached_property
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from loky import ProcessPoolExecutor, cpu_count
from threadpoolctl import ThreadpoolController

from natkey_dagster.errors import NatkeyError
from natkey_dagster.interrupts import children_ignoring_ctrl_c
from natkey_dagster.memory import ONE_ALLOCATOR, ONE_THREAD, few_collections

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

WORKER_ENVIRONMENT = {
    **ONE_THREAD,
    **ONE_ALLOCATOR,
    # By default loky takes a worker that has grown by 300 MB for leaking, and starts another.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",
}
SECONDS_PER_WORKER = 12
"""With less work than this, a worker's imports and empty caches cost more than it is worth."""
SECONDS_PER_MEGABYTE = {".bz2": 0.6, ".7z": 2.5, ".xz": 2.5, ".gz": 0.2}
"""Of a whole run, by the dump's compression. Plain XML costs a tenth of gz."""


class Workers:
    """Runs tasks. Without a `count`, it starts as many processes as the work seems to need."""

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        self._count, self._scheduler = count, scheduler
        self._resources = ExitStack()
        self._expected_seconds = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    @property
    def count(self) -> int:
        if self._scheduler and not self._count:
            self._count = max(1, sum(self._client.nthreads().values()))
        worthwhile = int(self._expected_seconds // SECONDS_PER_WORKER)
        return self._count or (min(worthwhile, cpu_count()) if worthwhile > 1 else 1)

    @property
    def are_remote(self) -> bool:
        return bool(self._scheduler)

    @property
    def are_elsewhere(self) -> bool:
        return bool(self._scheduler) or self.count > 1

    def expect(self, seconds: float) -> None:
        """Say how much CPU time the run is likely to take."""
        self._expected_seconds = max(self._expected_seconds, seconds)

    def expect_dumps(self, dumps: Iterable[Path]) -> None:
        """The same by their size. Local workers do their imports in the meantime."""
        self.expect(
            sum(
                path.stat().st_size / 1e6 * SECONDS_PER_MEGABYTE.get(path.suffix.lower(), 0.02)
                for path in dumps
                if path.is_file()
            )
        )
        if not self._scheduler and self.count > 1 and self._expected_seconds > 1:
            for _ in range(self.count):
                self._submit(_get_ready)

    def run(self, tasks: Iterable[Callable[[], T]], on_this_machine: bool = False) -> Iterator[T]:
        """Yield the results as they come. Few tasks wait at a time, since they may be large."""
        tasks = iter(tasks)
        first = list(islice(tasks, 2))
        is_alone = self.count == 1 or len(first) < 2
        runs_here = on_this_machine if self._scheduler else is_alone
        if runs_here:
            yield from map(perform, chain(first, tasks))
            return
        try:
            yield from self._spread(chain(first, tasks))
        except BrokenExecutor as error:
            raise NatkeyError(
                "A worker died, perhaps for want of memory. Run this again, with fewer --workers."
            ) from error

    def _spread(self, tasks: Iterable[Callable[[], T]]) -> Iterator[T]:
        running: set[Future[T]] = set()
        for task in tasks:
            if len(running) >= 2 * self.count:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
            running.add(self._submit(task))
        yield from (future.result() for future in as_completed(running))

    def _submit(self, task: Callable[[], T]) -> Future[T]:
        executor = self._executor
        with children_ignoring_ctrl_c():  # Workers start as they get tasks.
            return executor.submit(perform, task)

    @cached_property
    def _executor(self) -> Executor:
        if self._scheduler:
            return self._client.get_executor(pure=False)
        self._count = self.count
        pool = ProcessPoolExecutor(
            self.count, initializer=_end_with, initargs=(os.getpid(),), env=WORKER_ENVIRONMENT
        )
        self._resources.callback(_shut_down, pool)
        return pool

    @cached_property
    def _client(self) -> "Client":
        try:
            from distributed import Client

            return self._resources.enter_context(Client(self._scheduler, set_as_default=False))
        except ImportError as error:
            raise NatkeyError("A scheduler needs natkey's extra `cluster`.") from error
        except (OSError, ValueError) as error:
            raise NatkeyError(f"No Dask scheduler at {self._scheduler}: {error}") from error


@few_collections()
def perform(task: Callable[[], T]) -> T:
    """In a caller's process, too, BLAS gets one thread: more would only spin between products."""
    with _libraries().limit(limits=1, user_api="blas"):
        return task()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def _get_ready() -> None:
    import_module("natkey_dagster.pipeline.running")


def _shut_down(pool: ProcessPoolExecutor) -> None:
    """loky frees its semaphores in a thread that it leaves behind, and warns if that is cut off."""
    pool.shutdown(kill_workers=True)
    for thread in threading.enumerate():
        if thread.name == "QueueFeederThread":
            thread.join(timeout=1)


def _end_with(parent: int) -> None:
    """Make this worker stop when the run that started it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
