"""Ctrl-C and other requests to stop: clean up, and end without a traceback."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_STOPS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def stopping_quietly() -> Iterator[None]:
    """Unwind on a signal, and exit with the code that a shell gives it.

    DuckDB, Polars and a broken-off import each turn the interrupt into an error of their own.
    """
    received: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    with ExitStack() as restoring:
        for number in _STOPS:
            if signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
                restoring.callback(signal.signal, number, signal.signal(number, interrupt))
        try:
            yield
        except BaseException as error:
            is_handled = isinstance(error, SystemExit) and not error.code
            if is_handled or not (received or isinstance(error, KeyboardInterrupt)):
                raise
            sys.exit(128 + (received[0] if received else signal.SIGINT))


@contextmanager
def children_ignoring_ctrl_c() -> Iterator[None]:
    """A terminal interrupts every process of a command. Those started here leave it to this one."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Its start would lift the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
