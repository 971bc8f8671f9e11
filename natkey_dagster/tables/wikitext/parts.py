"""A part of a page: whole lines, whose tables are the same whatever other parts stand around."""

import re
from codecs import utf_16_le_encode
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from natkey_dagster.tables.wikitext.surroundings import after, before, last_heading
from natkey_dagster.templates.non_tables import is_appendix

_SPACE = re.compile(r"\s*+")
_SPACE_OR_INDENT = re.compile(r"[\s:]*+")


class Span(NamedTuple):
    """Where a table is in its page, or a run of calls that may make some."""

    source: str
    fingerprint: int
    line: int
    heading: str
    before: str
    """The wikitext of the paragraph just before it, or ''."""
    after: str


Extent = tuple[int, int, bool]
"""Where a table or a run starts and ends, and whether it is a run."""
_Found = tuple[str, int, int, str, bool]
"""Its source and fingerprint, the part's lines and last heading above it, and the same flag."""


class Part:
    """It serves every revision that has it, and remembers what it was last asked."""

    def __init__(self, text: str, masked: str, extents: list[Extent]) -> None:
        self.text, self.length, self.encoded = text, len(text), _encode(text)
        self.tables: list[_Found] = []
        lines, heading, previous = 0, "", 0
        for start, end, is_run in extents:
            if start:
                lines += text.count("\n", previous, start)
                heading = last_heading(text, masked, previous, start) or heading
            source, previous = text[start:end], start
            self.tables.append((source, fingerprint(source), lines, heading, is_run))
        self.lines = lines + text.count("\n", previous)
        self.last_heading = last_heading(text, masked, previous, self.length) or heading
        self.may_end_in_run = may_end_in_run(masked, extents)
        self._extents = extents
        self._paragraphs: list[tuple[str, str]] = []
        self._spans: list[Span] = []
        self._line, self._heading = 0, ""

    @property
    def is_blank(self) -> bool:
        return _SPACE_OR_INDENT.fullmatch(self.text) is not None

    def forget_paragraphs(self) -> None:
        self._paragraphs, self._line = [], 0

    def spans(self, page: str, offset: int, line: int, heading: str) -> list[Span]:
        """Where it stands at this offset and line of the page, under this heading."""
        if line == self._line and heading == self._heading:
            return self._spans
        self._paragraphs = self._paragraphs or [
            (before(page, offset + start), after(page, offset + end))
            for start, end, _ in self._extents
        ]
        self._spans, self._line, self._heading = [], line, heading
        for at, (source, source_id, lines, own, is_run) in enumerate(self.tables):
            if not (is_run and is_appendix(own or heading)):
                span = (source, source_id, line + lines, own or heading) + self._paragraphs[at]
                self._spans.append(tuple.__new__(Span, span))
        return self._spans


def may_end_in_run(masked: str, extents: list[Extent]) -> bool:
    """Blank lines may follow a run that is above them."""
    end = extents[-1][1] if extents and extents[-1][2] else 0
    return _SPACE.fullmatch(masked, end) is not None


def fingerprint(text: str) -> int:
    return xxh3_64_intdigest(_encode(text))


def joint_fingerprint(parts: list[Part]) -> int:
    """That of their texts together."""
    return xxh3_64_intdigest(b"".join([part.encoded for part in parts]))


def _encode(text: str) -> bytes:
    """UTF-16 is the quickest encoding to reach from how Python holds most wikis' text."""
    return utf_16_le_encode(text, "surrogatepass")[0]
