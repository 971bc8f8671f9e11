"""The source of one table to a Table. Revisions repeat rows and cells, so each is read once."""

import re
from functools import lru_cache, partial
from typing import NamedTuple

from natkey_dagster.tables.attributes import is_bold, is_hidden, read_attributes
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.grid import Cell, Row, lay_out, read_span
from natkey_dagster.tables.kinds import kind_of
from natkey_dagster.tables.limits import MAX_PAGE_CHARACTERS, check_limit
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.row_roles import arrange
from natkey_dagster.tables.table import Markup, Table
from natkey_dagster.tables.wikitext.cells import cells_of
from natkey_dagster.tables.wikitext.expansion import CALLED, by_rule
from natkey_dagster.tables.wikitext.lines import split_attributes, split_cells, split_data_lines
from natkey_dagster.tables.wikitext.marks import LIKELY_CLOSER
from natkey_dagster.tables.wikitext.nesting import TABLE_TAG, flatten
from natkey_dagster.tables.wikitext.styles import visible

_INDENT = re.compile(r"\n[ \t]+")
_INNER_TABLE = re.compile(r"\{(?=\|)")
_SPARE_OPENER = re.compile(rf"^:*+[ \t]*+\{{\|[^\n]*+\n(?=\{{\|{CALLED})", re.M)
"""A {| whose table the template on its line opens again, as in {| {{MedalistTable}}."""
_END = re.compile(r"\}(?<=\n\|\})")
_ROW_MARK = re.compile(r"\n\|-")
_MAY_MATTER = re.compile("span|none|weight|sort")
_CELL_LINE = re.compile(r"\n(?=[|!])")


class Grid(NamedTuple):
    """A table as the browser lays it out, before data is told from furniture."""

    rows: list[Row]
    caption: str
    attributes: dict[str, str]
    has_nested: bool


class _Look(NamedTuple):
    """What the attributes of a row or cell mean for its content."""

    span: tuple[int, int] | None
    is_hidden: bool
    is_bold: bool
    is_footer: bool
    sort_value: str


def parse_table(expanded: str, dialect: Dialect) -> Table:
    """The table in a text without tags or calls. Raises LimitError for a pathological one."""
    grid = _reader(dialect).grid(expanded)
    table = arrange(grid.rows, grid.caption)
    table.kind = kind_of(table, grid.rows, grid.attributes, grid.has_nested)
    return table


def parse_grid(source: str, dialect: Dialect) -> Grid:
    """Of a table as it is written, with its calls expanded by rule."""
    return _reader(dialect).grid(by_rule(dialect).expand(source))


def without_spare_openers(text: str) -> str:
    return _SPARE_OPENER.sub("", text) if "{|" + CALLED in text else text


def _without_unknown_closer(text: str) -> str:
    """A call such as {{List footer}} that could not be run is no part of the last cell."""
    rest, _, last = text.rpartition(f"\n{CALLED}")
    return rest if rest and LIKELY_CLOSER.match("\n" + last.replace("&#124;", "|")) else text


def _is_plain(text: str) -> bool:
    """Whether this is one table in wikitext alone. `find` skips far quicker than a pattern does."""
    if not text.startswith("{|") or ("<" in text and TABLE_TAG.search(text)):
        return False
    return (brace := text.find("{", 2)) < 0 or not _INNER_TABLE.search(text, brace)


def _look(text: str) -> _Look | None:
    """None for attributes that only decorate, as most do."""
    if not _MAY_MATTER.search(text.lower()):
        return None
    value = read_attributes(visible(text)).get
    style = value("style", "")
    look = _Look(
        read_span(value("rowspan"), value("colspan")),
        "none" in style.lower() and is_hidden(style),
        is_bold(style),
        "sortbottom" in value("class", ""),
        value("data-sort-value", ""),
    )
    return look if any(look) else None


def _emboldened(cell: Cell) -> Cell:
    text, markup, is_header, span = cell
    return text, (markup or Markup())._replace(bold=len(text)), is_header, span


class _Reader:
    def __init__(self, dialect: Dialect) -> None:
        self._render = cells_of(dialect).render
        self._rows = Memo(self._row)
        self._data_cell = Memo(self._cell, 12_000_000).__getitem__
        self._header_cell = Memo(partial(self._cell, is_header=True)).__getitem__
        self._looks = Memo(_look, 500_000)
        self._attributes = Memo(read_attributes, 500_000)

    def grid(self, expanded: str) -> Grid:
        check_limit(len(expanded), MAX_PAGE_CHARACTERS, "characters in a table")
        text = _INDENT.sub("\n", expanded.lstrip())
        has_nested = False
        if not text.startswith(("{|", "<")):  # An unknown template opened it.
            text = "{|" + text
        if not _is_plain(text):
            text, has_nested = flatten(without_spare_openers(text))
        if end := _END.search(text, text.find("}")):
            text = text[: end.end() - len("\n|}")]
        elif text.endswith("}}"):
            text = _without_unknown_closer(text)
        opener, *chunks = _ROW_MARK.split(text)
        opener, newline, first = opener[2:].partition("\n")
        rows, captions = [], []
        for row, caption in map(self._rows.__getitem__, [newline + first, *chunks]):
            if row:
                rows.append(row)
            if caption:
                captions += caption.split()
        return Grid(lay_out(rows), " ".join(captions), self._attributes[opener], has_nested)

    def _row(self, text: str) -> tuple[Row | None, str]:
        """The row between two |- marks, and any caption that stands there."""
        first, mark, rest = text.partition("\n|")
        plain = split_data_lines(rest) if mark and rest[:1] != "+" else None
        if plain and "\n!" not in first:
            cells, caption = [*map(self._data_cell, plain)], ""
        else:
            first, *lines = _CELL_LINE.split(first if plain else text)
            cells, caption = self._lines(lines)
            cells += map(self._data_cell, plain or ())
        look = self._looks[first.partition("\n")[0].lstrip("-")] if "=" in first else None
        if not cells or (look and look.is_hidden):
            return None, caption
        shown = [*filter(None, cells)]
        if look is None:
            return Row(shown), caption
        if look.is_bold:
            shown = [*map(_emboldened, shown)]
        return Row(shown, look.is_footer), caption

    def _lines(self, lines: list[str]) -> tuple[list[Cell | None], str]:
        cells: list[Cell | None] = []
        caption = ""
        for line in lines:
            if line[0] == "!":
                cells += map(self._header_cell, split_cells(line[1:], True))
            elif line[1:2] == "+":
                parts = filter(None, map(self._data_cell, split_cells(line[2:], False)))
                caption += "".join([" " + cell[0] for cell in parts])
            else:
                cells += map(self._data_cell, split_cells(line[1:], False))
        return cells, caption

    def _cell(self, source: str, is_header: bool = False) -> Cell | None:
        """None for a hidden cell, which takes no place in its row."""
        look = None
        source = source.lstrip(" \t")
        if ("|" in source or "=" in source) and source[:2] != "[[":
            attributes, source = split_attributes(source)
            look, source = self._looks[attributes], source.lstrip(" \t")
        text, markup = self._render(source.rstrip(" \t\n\x02"), is_header)
        if look is None:
            return text, markup, is_header, None
        if look.is_hidden:
            return None
        if not text and markup and markup.images:
            text = look.sort_value
        cell = text, markup, is_header, look.span
        return _emboldened(cell) if look.is_bold else cell


@lru_cache(maxsize=4)
def _reader(dialect: Dialect) -> _Reader:
    return _Reader(dialect)
