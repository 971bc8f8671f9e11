"""Find template calls in wikitext, and split them into arguments."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from natkey_dagster.tables.limits import MAX_NESTING, check_limit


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


class NotRenderedError(Exception):
    """A function cannot tell what this call shows, so the call keeps its canonical text."""


@dataclass
class Call:
    """A call's expanded arguments by name or number, and what its wiki knows."""

    arguments: dict[str, str]
    language: str
    countries: Mapping[str, str]

    def get(self, name: str) -> str:
        return self.arguments.get(name, "")

    @property
    def positional(self) -> list[str]:
        """The unnamed arguments that are not empty."""
        return [v for name, v in self.arguments.items() if v and name.isdigit() and name != "0"]

    @cached_property
    def stems(self) -> set[str]:
        """Holds "writer" if writer1 or writer2 is filled, and "gold_" if gold_NOR is."""
        return {
            name[: name.find("_") + 1] or name.rstrip("0123456789")
            for name, value in self.arguments.items()
            if value
        }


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
            check_limit(
                sum(count for _, count in opened) // 2, MAX_NESTING, "templates open at once"
            )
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
