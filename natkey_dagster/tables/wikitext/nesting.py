"""Rewrite a table that holds HTML table tags or other tables as one plain wikitext table."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from natkey_dagster.tables.limits import MAX_NESTING, check_limit
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.wikitext.lines import split_attributes, split_cells
from natkey_dagster.tables.wikitext.preprocess import NOTHING
from natkey_dagster.templates.alternation import any_of

_TAGS = ("table", "caption", "tr", "td", "th")
_TAG_START = rf"<({any_of([*_TAGS, *('/' + tag for tag in _TAGS)])})(?=[\s/>])"
TABLE_TAG = re.compile(_TAG_START + r"([^<>]*+)>")
_BROKEN_TAG = re.compile(_TAG_START + r"[^<>\n]*+\n[^<>]*+>")
_ROW_START = re.compile(r"\n(?=\|-|<[Tt][Rr])")
_LINE_MARK = re.compile(r":*+[ \t]*+\{\||\|[-+}]?|!")
_APART = [(mark, NOTHING.join(mark)) for mark in ("\n|", "\n!", "||", "||", "!!", "!!")]
_TAG_OF_MARK = {"|": "td", "!": "th", "|+": "caption"}
_MARK_OF_TAG = {tag: mark for mark, tag in _TAG_OF_MARK.items()}

Event = tuple[str, str]
"""A tag's name and attributes, or '' and text."""


class _State(NamedTuple):
    """Where the browser and MediaWiki are, between two stretches of rows."""

    in_cell: tuple[bool, ...] = ()
    """For each table that the browser has open."""
    row_attributes: tuple[str | None, ...] = ()
    """For each open wikitext table, the attributes of a row that its next cell will open."""
    in_row: bool = False
    has_nested: bool = False
    has_ended: bool = False


def flatten(text: str) -> tuple[str, bool]:
    """The outer table with inner ones as their text, and whether there were any."""
    pieces = []
    state = _State()
    for rows in _ROW_START.split(_BROKEN_TAG.sub(_on_one_line, text)):
        piece, state = _rewriter(state)[rows]
        pieces.append(piece)
        if state.has_ended:
            break
    return "".join(pieces), state.has_nested


@lru_cache(maxsize=32)
def _rewriter(state: _State) -> Memo[str, tuple[str, _State]]:
    """Revisions repeat rows, and a row that is met in the same state reads the same."""
    check_limit(max(len(state.in_cell), len(state.row_attributes)), MAX_NESTING, "nested tables")
    return Memo(partial(_rewrite, state), 500_000)


def _rewrite(state: _State, rows: str) -> tuple[str, _State]:
    """Follow the browser.

    Text outside cells is moved out of the table, a cell opens a row if none is open, and a table
    that opens outside any cell ends the one before it.
    """
    out: list[str] = []
    in_cell, row_attributes = [*state.in_cell], [*state.row_attributes]
    in_row, has_nested = state.in_row, state.has_nested
    for tag, value in _events(rows, row_attributes):
        if not tag:
            if in_cell and in_cell[0]:
                out.append(_inert(value) if "|" in value or "!" in value else value)
            continue
        if in_cell and (tag == "/table" or (tag == "table" and not in_cell[-1])):
            in_cell.pop()
            if not in_cell:
                return "".join(out), _State(has_nested=has_nested, has_ended=True)
        if tag == "table":
            has_nested |= bool(in_cell)
            out.append(f"\n{NOTHING}" if in_cell else "{|" + _one_line(value))
            in_cell.append(False)
        elif tag == "/table" or len(in_cell) > 1:
            out.append(f"\n{NOTHING}")
            in_cell[-1:] = [tag == "/table" or tag in _MARK_OF_TAG] * bool(in_cell)
        elif in_cell:
            if tag == "tr" or (tag in ("td", "th") and not in_row):
                out.append("\n|- " + (_one_line(value) if tag == "tr" else ""))
            if tag in _MARK_OF_TAG:
                out.append(f"\n{_MARK_OF_TAG[tag]} {_one_line(value)} | ")
            in_cell[0] = tag in _MARK_OF_TAG
            in_row = tag in ("tr", "td", "th") or (in_row and tag in ("/td", "/th"))
    return "".join(out), _State(tuple(in_cell), tuple(row_attributes), in_row, has_nested)


def _inert(text: str) -> str:
    """The text with nothing in it that would begin a new cell."""
    for mark, apart in _APART:
        text = text.replace(mark, apart)
    return text


def _one_line(attributes: str) -> str:
    return attributes.replace("\n", " ").replace("|", " ").replace("[[", "").replace("!!", "")


def _events(text: str, row_attributes: list[str | None]) -> Iterator[Event]:
    """The table tags and text that MediaWiki would send to the browser."""
    for line in text.split("\n"):
        match = _LINE_MARK.match(line)
        mark, rest = (match[0], line[match.end() :]) if match else ("", line)
        if mark.endswith("{|"):
            row_attributes.append("")
            yield "table", rest
        elif not mark or not row_attributes:
            yield from _html_events("\n" + line)
        elif mark == "|}":
            row_attributes.pop()
            yield "/table", ""
            yield from _html_events(rest)
        elif mark == "|-":
            row_attributes[-1] = rest
            yield "/tr", ""
        else:
            if mark != "|+" and row_attributes[-1] is not None:
                yield "tr", row_attributes[-1]
                row_attributes[-1] = None
            for attributes, content in map(split_attributes, split_cells(rest, mark == "!")):
                yield _TAG_OF_MARK[mark], attributes
                yield from _html_events(content)


def _on_one_line(tag: re.Match[str]) -> str:
    return tag[0].replace("\n", " ")


def _html_events(text: str) -> Iterator[Event]:
    first, *parts = TABLE_TAG.split(text)
    yield "", first
    for at in range(0, len(parts), 3):
        yield parts[at].lower(), parts[at + 1]
        yield "", parts[at + 2]
