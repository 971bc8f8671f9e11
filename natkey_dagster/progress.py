"""Progress bars and messages, on standard error so that results can be piped."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

SECONDS_BETWEEN_REPORTS = 10
_logs: list[Callable[[str], None]] = []

TERMINAL_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""What a terminal obeys instead of showing: C0 and C1 controls, and overrides of direction."""


def without_controls(text: str) -> str:
    return TERMINAL_CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


@contextmanager
def also_logging(log: Callable[[str], None]) -> Iterator[None]:
    """Give `log` every message too, and progress as a line every few seconds."""
    _logs.append(log)
    try:
        yield
    finally:
        _logs.remove(log)


def say(message: str) -> None:
    print(without_controls(message), file=sys.stderr)
    _log(message)


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a bar on a terminal, and yield the function that advances it by an amount."""
    done, reported = 0.0, time.monotonic()

    def advance(amount: float) -> None:
        nonlocal done, reported
        done += amount
        advance_bar(amount)
        if time.monotonic() - reported >= SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            _log(f"{description}: {done / total:.0%}" if total else f"{description}: {done:,.0f}")

    if total != 0:
        _log(description)
    with _bar(description, total) as advance_bar:
        yield advance


def _log(message: str) -> None:
    for log in _logs:
        log(without_controls(message))


@contextmanager
def _bar(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(without_controls(description)), total=total)
        yield lambda amount: bar.advance(task, amount)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the items while a bar counts them."""
    with progress(description, len(items) if isinstance(items, Sized) else total) as advance:
        for item in items:
            yield item
            advance(1)
