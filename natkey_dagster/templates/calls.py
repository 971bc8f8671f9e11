"""Find template calls in wikitext, and split them into arguments."""

import re
from collections.abc import Iterator

from natkey_dagster.errors import LimitError

MAX_DEPTH = 100
"""Calls within calls, as in MediaWiki."""


def _after_two_braces(depth: int) -> str:
    """A pattern for the rest of a call or parameter with up to `depth` levels of others inside."""
    inner = rf"|\{{\{{{_after_two_braces(depth - 1)}" if depth else ""
    body = r"[^{}]*+(?:(?:\{(?!\{)|\}(?!\})" + inner + r")[^{}]*+)*+"
    return rf"(?:(?!\{{){body}|\{{(?!\{{){body}\}})\}}\}}"


# Nearly all calls are matched whole. The braces of the others are paired one run at a time.
_REST = _after_two_braces(2)
WHOLE_CALL = re.compile(rf"(\{{(?<!\{{\{{)\{{{_REST})")
_BRACES = re.compile(rf"\{{\{{(?:{_REST}|\{{*+)|\}}\}}++")
_BRACE_PAIR = re.compile(r"\{\{|\}\}")
_ARGUMENT_MARK = re.compile(r"\[\[|\]\]|\{\{|\}\}|[|=]")
_PIPE_IN_LINK = re.compile(r"\[\[[^\[\]|]*+\|")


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


def split_call(inside: str) -> list[tuple[str, str, str]]:
    """The parts between a call's own pipes, each partitioned at its own first equals sign."""
    if "{{" not in inside and not _PIPE_IN_LINK.search(inside):
        return [part.partition("=") for part in inside.split("|")]
    parts = []
    links = braces = start = 0
    equals = -1
    for match in _ARGUMENT_MARK.finditer(inside + "|"):
        mark, at = match[0], match.start()
        if len(mark) == 2:
            links = max(0, links + (mark == "[[") - (mark == "]]"))
            braces = max(0, braces + (mark == "{{") - (mark == "}}"))
        elif (links or braces) and at < len(inside):
            continue
        elif mark == "=":
            equals = at if equals < start else equals
        else:
            named = inside[start:equals], "=", inside[equals + 1 : at]
            parts.append(named if equals >= start else (inside[start:at], "", ""))
            start = at + 1
    return parts


def call_ends(text: str) -> dict[int, int]:
    """For the start of each call that is closed, nested ones too, its end."""
    ends, opened = {}, []
    for match in _BRACE_PAIR.finditer(text):
        if match[0] == "{{":
            opened.append(match.start())
        elif opened:
            ends[opened.pop()] = match.end()
    return ends
