"""Find where the calls in wikitext start and end, without parsing them."""

import re
from collections.abc import Iterator
from functools import cached_property

from natkey_dagster.errors import LimitError
from natkey_dagster.templates.limits import MAX_DEPTH


def _after_two_braces(depth: int) -> str:
    """A pattern for the rest of a call or parameter with up to `depth` levels of others inside."""
    inner = rf"|\{{\{{{_after_two_braces(depth - 1)}" if depth else ""
    body = r"[^{}]*+(?:(?:\{(?!\{)|\}(?!\})" + inner + r")[^{}]*+)*+"
    return rf"(?:(?!\{{){body}|\{{(?!\{{){body}\}})\}}\}}"


def _paired(depth: int) -> str:
    """A pattern for a call without single braces, with up to `depth` levels of others inside."""
    inner = rf"(?:{_paired(depth - 1)}[^{{}}]*+)*+" if depth else ""
    return rf"\{{\{{[^{{}}]*+{inner}\}}\}}"


# Nearly all calls are matched whole. The braces of the others are paired one run at a time.
_REST = _after_two_braces(2)
_WHOLE_CALL = re.compile(rf"(\{{(?<!\{{\{{)\{{{_REST})")
_BRACES = re.compile(rf"\{{\{{(?:{_REST}|\{{*+)|\}}\}}++")
_SHALLOW_CALL = re.compile(_paired(4))
_BRACE_PAIR = re.compile(r"\{\{|\}\}")


def split_at_calls(text: str) -> list[str]:
    """The text around the outermost calls and parameters, and those, by turns."""
    pieces = _WHOLE_CALL.split(text)
    between = "".join(pieces[::2])
    if between.find("{", 1) < 0 or "{{" not in between:
        return pieces
    pieces, done = [], 0
    for start, end in find_calls(text):
        pieces += text[done:start], text[start:end]
        done = end
    return [*pieces, text[done:]]


def find_calls(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each outermost {{call}} or {{{parameter}}}. Stray braces are text."""
    opened: list[list[int]] = []
    inner: list[tuple[int, int]] = []
    for match in _BRACES.finditer(text):
        left, right = match.span()
        if text[left] == "}":
            _close(opened, left, right, inner)
        elif text[right - 1] == "}":
            inner.append((left, right))
        else:
            opened.append([left, right - left])
            if sum(count for _, count in opened) // 2 > MAX_DEPTH:
                raise LimitError(f"more than {MAX_DEPTH} templates open at once")
        if inner and not opened:
            yield from inner
            inner.clear()
    yield from inner


def _close(opened: list[list[int]], left: int, right: int, calls: list[tuple[int, int]]) -> None:
    """Pair a run of closing braces with the open runs, three or two at a time as MediaWiki does."""
    while opened and right - left >= 2:
        run = opened[-1]
        taken = min(run[1], right - left, 3)
        run[1] -= taken
        left += taken
        start = run[0] + run[1]
        while calls and calls[-1][0] >= start:
            calls.pop()
        calls.append((start, left))
        if run[1] < 2:
            opened.pop()


class CallEnds:
    """Where the calls in a text end, by pairs of braces alone."""

    def __init__(self, text: str) -> None:
        self._text = text

    def of(self, start: int) -> int:
        """The end of the call that starts here, or -1 if it is not closed."""
        if call := _SHALLOW_CALL.match(self._text, start):
            return call.end()
        return self._all.get(start, -1)

    @cached_property
    def _all(self) -> dict[int, int]:
        ends, opened = {}, []
        for match in _BRACE_PAIR.finditer(self._text):
            if match[0] == "{{":
                opened.append(match.start())
            elif opened:
                ends[opened.pop()] = match.end()
        return ends
