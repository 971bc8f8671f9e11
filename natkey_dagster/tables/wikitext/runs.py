"""Runs of calls that stand on lines of their own outside tables, and so may make some.

Which of them do depends on the wiki's templates, which a scan must not know. A run goes on over
blank lines, and takes in the rows that are written out between or after its calls.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from natkey_dagster.templates.calls import CallEnds
from natkey_dagster.templates.non_tables import makes_no_table

_HEAD = r"\{\{(?P<head>[^{}|<]{0,200}+)"
_LEAD = r"[ \t:]*+(?:</?(?:div|center|section|br|small)\b[^<>\n]{0,200}+>[ \t]*+)*+" + _HEAD
_LEAD += r"(?P<alone>[^{}\n]*+\}\}(?=\n))?"
_FIRST_CALL, _LINE_CALL = re.compile(_LEAD), re.compile(rf"\n{_LEAD}")
_NEXT_CALL = re.compile(r"[ \t]*+" + _HEAD)
_NO_PROSE = re.compile(r"[ \t}]*+(?:<[^<>\n]*+>[ \t]*+)*+(?:[\n|!]|\Z)|[ \t]*+<ref")
_NOTICE = re.compile(r"[^{}=\n]*\|\s*+date\s*+=\s*+\w++ [0-9]{4}\s*+\}\}")
"""A maintenance tag, by the month that is its only named argument."""
_ROWS = re.compile(r"(?:\s*\n[ \t]*+[|!][^\n]*+(?:\n(?![ \t]*+(?:[\n=]|\Z))[^\n]*+)*+)++")
_BLANK = re.compile(r"\s*+")


class Runs:
    """Those in a masked text, between the extents of its tables."""

    def __init__(self, text: str, tables: list[list[int]], guessed: set[int]) -> None:
        """A table whose start is `guessed` is extended over the run just above it."""
        self._text, self._ends = text, CallEnds(text)
        self.extents: list[list[int]] = []
        self.ties: list[list[int]] = []
        """The other calls that begin a line. The lines within them begin no run."""
        self.is_tidy = True
        at = 0
        for start, end in _gaps(tables, len(text)):
            at = max(at, start)
            while at < end and (call := self._line_call(at, end)):
                is_passed = call["alone"] and makes_no_table(call["head"])  # As most are.
                at = call.end() if is_passed else self._take_line(call, end)
        for table in tables if guessed else ():
            above = bisect_left(self.extents, table) - 1
            if table[0] in guessed and self._adjoins(above, table[0]):
                table[0] = self.extents.pop(above)[0]

    def _adjoins(self, run: int, start: int) -> bool:
        return run >= 0 and _BLANK.fullmatch(self._text, self.extents[run][1], start) is not None

    def _line_call(self, at: int, limit: int) -> re.Match[str] | None:
        if (brace := self._text.find("{", at, limit)) < 0:
            return None
        first = None if at else _FIRST_CALL.match(self._text, 0, limit)
        line = max(self._text.rfind("\n", at, brace), at)
        return first or _LINE_CALL.search(self._text, line, limit)

    def _take_line(self, first: re.Match[str], limit: int) -> int:
        """Note the calls that follow one another on a line, and return where to go on."""
        text, start = self._text, first.start("head") - len("{{")
        call: re.Match[str] | None = first
        end, is_wanted = start, False
        while call:
            if (end := self._ends.of(call.start("head") - len("{{"))) < 0:
                self.is_tidy = False
                return call.start("head")
            is_notice = _NOTICE.match(text, call.start("head"), end)
            is_wanted = is_wanted or not (is_notice or makes_no_table(call["head"]))
            call = _NEXT_CALL.match(text, end)
        is_long = text.find("\n", start, end) >= 0
        if not is_wanted or end > limit or not (is_long or _NO_PROSE.match(text, end)):
            self.ties += [[start, end]] * is_long
            return end
        if (line_end := text.find("\n", end, limit)) < 0:
            line_end = limit
        end = rows.end() if (rows := _ROWS.match(text, line_end, limit)) else line_end
        if self._adjoins(len(self.extents) - 1, first.start()):
            self.extents[-1][1] = end
        else:
            self.extents.append([start, end])
        return end


def _gaps(tables: list[list[int]], length: int) -> Iterator[tuple[int, int]]:
    at = 0
    for start, end in tables:
        if start > at:
            yield at, start
        at = max(at, end)
    yield at, length
