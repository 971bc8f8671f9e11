"""Tell data tables from those that lay out a page, sum up its subject or lead to other pages."""

import re
from collections.abc import Mapping

from natkey_dagster.tables.grid import Row
from natkey_dagster.tables.table import Table

_INFOBOX = re.compile(r"infobox|infocaseta|infotaula|taxobox|sinottico|vcard|\bbiota\b")
_NAVIGATION = re.compile(r"navbox|navigation|navframe|succession|sidebar|\btoc\b|nowraplinks")
_LAYOUT = re.compile(r"presentation|multicol|col-begin|mbox|messagebox|metadata|cquote|gallery")
_FLOATS = re.compile(r"float\s*:\s*right")
_FIGURE = re.compile(r"[\d\W]*+")
_PROSE_LENGTH = 150
"""Cells this long on average hold paragraphs or lists."""
_MENU_LINKS = 5
"""Cells with this many links on average are menus."""


def kind_of(table: Table, grid: list[Row], attributes: Mapping[str, str], has_nested: bool) -> str:
    """data, layout, infobox or navigation: by what the table calls itself, then by its shape.

    A table that names its columns is data whatever its class, as editors borrow classes for
    their looks.
    """
    names = " ".join([attributes.get(name, "") for name in ("class", "role", "id")]).lower()
    if "presentation" in names or (has_nested and len(table.rows) < 2):
        return "layout"
    if any(len(set(row)) > 1 for row in table.header) and "succession" not in names:
        return "data"
    if _NAVIGATION.search(names):
        return "navigation"
    if _INFOBOX.search(names) or _is_infobox(table, grid, attributes):
        return "infobox"
    if _LAYOUT.search(names):
        return "layout"
    return _kind_by_content(table, has_nested)


def _is_infobox(table: Table, grid: list[Row], attributes: Mapping[str, str]) -> bool:
    """Labels beside values of mixed types, with two of the marks of a box about one subject."""
    pairs = [row.texts for row in grid if len(row.written) == 2]
    if len(pairs) < 2 or len(pairs) < 3 * sum(len(row.written) > 2 for row in grid):
        return False
    if all(_FIGURE.fullmatch(texts[1]) for texts in pairs[1:]):
        return False
    banners = [row.written[0] for row in grid[1:] if len(row.written) == 1]
    floats = attributes.get("align") == "right" or _FLOATS.search(attributes.get("style", ""))
    marks = (
        table.header,
        floats,
        sum(texts[0].endswith((":", "：")) for texts in pairs) * 2 > len(pairs),
        len(banners) > 1 or any(markup and markup.images for _, markup, _, _ in banners),
    )
    return sum(map(bool, marks)) >= 2


def _kind_by_content(table: Table, has_nested: bool) -> str:
    texts = [text for row in table.rows for text in dict.fromkeys(row) if text]
    if not texts:
        return "data" if table.header and not table.rows else "layout"
    first = table.markup[0][0] if table.markup and not table.header else None
    if table.width == 1 and len(table.rows) == 2 and first and first.images:
        return "layout"  # A picture above its caption.
    if len(table.rows) <= 3 or table.width == 1:
        links = sum(len(cell.links) for row in table.markup or () for cell in set(row) if cell)
        if table.header and links >= _MENU_LINKS * len(texts):
            return "navigation"
        if has_nested or sum(map(len, texts)) > _PROSE_LENGTH * len(texts):
            return "layout"
    is_lone_row = len(table.rows) == 1 and not (table.header and table.width == 1)
    return "layout" if is_lone_row else "data"
