"""Progress bars and messages, on standard error so that results can be piped."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


TERMINAL_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""What a terminal obeys instead of showing: C0 and C1 controls, and overrides of direction."""


def without_controls(text: str) -> str:
    return TERMINAL_CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def say(message: str) -> None:
    print(without_controls(message), file=sys.stderr)


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a bar on a terminal, and yield the function that advances it by an amount."""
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
