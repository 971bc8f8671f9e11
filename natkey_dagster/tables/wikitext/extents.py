"""Pair the marks that open and close tables."""

import re
from typing import NamedTuple

from natkey_dagster.tables.wikitext.marks import Kind, Mark, likely_closers

_ROWS_AFTER_CALL = re.compile(r"\}\}\s*\n(?:\|[-+]|!)")


class Pairing(NamedTuple):
    extents: list[list[int]]
    """The start and end of each table."""
    ties: list[list[int]]
    """What else must be read in one piece: a tag, or a stray closer and the mark before it."""
    opened_by_calls: set[int]
    """The starts of the tables that an unknown template must have opened."""
    depth: int
    is_tidy: bool
    """Whether no text before or after could change what the marks mean."""


NO_TABLES = Pairing([], [], set(), 0, True)


def pair(text: str, marks: list[Mark]) -> Pairing:
    """If a table is left open, templates named like closers count too."""
    pairing, is_left_open = _pair(text, marks)
    if is_left_open and (guesses := likely_closers(text, marks)):
        return _pair(text, sorted(marks + guesses))[0]._replace(is_tidy=False)
    return pairing


def _pair(text: str, marks: list[Mark]) -> tuple[Pairing, bool]:
    extents: list[list[int]] = []
    ties, guessed = [], set()
    opened: list[tuple[list[int], bool]] = []
    depth = previous = in_wikitext = 0
    is_tidy = True
    for start, end, kind in marks:
        if kind is Kind.UNFINISHED:
            is_tidy = False
            continue
        if kind is Kind.WHOLE:
            extents.append([start, end])
        elif kind >= Kind.OPEN:
            extents.append([start, len(text)])
            opened.append((extents[-1], kind is Kind.OPEN))
            in_wikitext += kind is Kind.OPEN
            depth = max(depth, len(opened))
            if kind is Kind.OPEN_HTML:
                ties.append([start, end])
        elif not opened:
            ties.append([previous, end])
            is_tidy &= previous > 0
            if (opener := _unknown_opener(text, previous, start)) >= 0:
                extents.append([opener, end])
                guessed.add(opener)
        elif in_wikitext or kind is Kind.CLOSE_ANY:
            extent, was_wikitext = opened.pop()
            extent[1] = end
            in_wikitext -= was_wikitext
        previous = end
    return Pairing(extents, ties, guessed, depth, is_tidy and not opened), bool(opened)


def _unknown_opener(text: str, floor: int, closer: int) -> int:
    """Where the template starts that must have opened the rows before a stray closer, or -1."""
    rows = _ROWS_AFTER_CALL.search(text, floor, closer)
    if rows is None:
        return -1
    newline = text.rfind("\n{{", floor, rows.start())
    return newline + 1 if newline >= 0 or (floor == 0 and text.startswith("{{")) else -1
