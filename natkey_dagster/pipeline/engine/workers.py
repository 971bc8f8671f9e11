"""Where pieces of work run: in this process, in local processes or on a Dask cluster."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, as_completed, wait
from contextlib import ExitStack
from functools import cached_property
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from loky import ProcessPoolExecutor, cpu_count

from natkey_dagster.errors import NatkeyError
from natkey_dagster.interrupts import children_ignoring_ctrl_c
from natkey_dagster.memory import ONE_ALLOCATOR, few_collections

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

SINGLE_THREADED = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "ARROW_IO_THREADS"), "1"
)
WORKER_ENVIRONMENT = {
    **SINGLE_THREADED,
    **ONE_ALLOCATOR,
    # By default loky takes a worker that has grown by 300 MB for leaking, and starts another.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",
}
BYTES_PER_WORKER = 400_000


class Workers:
    """Runs tasks. Local processes start only once there are two tasks to run at the same time."""

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        self._count, self._scheduler = count, scheduler
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    @cached_property
    def count(self) -> int:
        if self._count:
            return self._count
        return max(1, sum(self._client.nthreads().values())) if self._scheduler else cpu_count()

    @property
    def are_elsewhere(self) -> bool:
        return bool(self._scheduler) or self.count > 1

    def expect(self, dumps: Iterable[Path]) -> None:
        """Let as many local workers as these files can occupy do their imports in the meantime."""
        needed = sum(path.stat().st_size for path in dumps if path.is_file()) // BYTES_PER_WORKER
        if not self._scheduler and min(needed, self.count) > 1:
            for _ in range(min(needed, self.count)):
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
    return task()


def _get_ready() -> None:
    for module in ("natkey_dagster.pipeline.running", "datasketch"):
        import_module(module)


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
