"""Tables in HTML: saved web pages, and pages as MediaWiki renders them."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

import lxml.html
from lxml import etree

from natkey_dagster.errors import LimitError
from natkey_dagster.tables.attributes import UNSEEN_CLASSES, is_bold, is_hidden
from natkey_dagster.tables.formulas import spell_formulas
from natkey_dagster.tables.grid import Cell, Row, lay_out, read_span
from natkey_dagster.tables.items import BREAK, item_of, pages_and_anchors, several
from natkey_dagster.tables.kinds import kind_of
from natkey_dagster.tables.limits import MAX_FILE_CELLS, MAX_HTML_TAGS, MAX_NESTING, check_limit
from natkey_dagster.tables.row_roles import arrange
from natkey_dagster.tables.style_sheets import hidden_by_styles
from natkey_dagster.tables.table import Item, Markup, Table
from natkey_dagster.tables.tags import BLOCK_TAGS, BOLD, STYLE_OF_TAG, collapse

Element = Any
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LINKED = -1
"""Among the styles, for text within a link, where a break only wraps the label."""
_UNSEEN_TAGS = frozenset(["script", "style", "template", "noscript", "annotation", "title"])
_UNSEEN_CLASSES = frozenset(UNSEEN_CLASSES)
_MAX_DEPTH = 2048
"""The parser stops at an element that lies deeper."""


def read_html(text: str) -> Iterator[Table]:
    """The page's tables in order, nested ones included, with their sections and paragraphs."""
    if (root := _parse(text)) is None:
        return
    titles = root.xpath("//*[@id='firstHeading']")
    title = _text(titles[0]) if titles else collapse(root.findtext(".//title") or "")
    section, cells = "", 0
    for element in root.iter("table", *_HEADINGS):
        if element.tag != "table":
            section = "" if element in titles else _text(element)
            continue
        table = _table(element)
        cells += table.width * (len(table.header) + len(table.rows))
        check_limit(cells, MAX_FILE_CELLS, "cells in a page's tables")
        table.page_title, table.section = title, section
        table.text_before = _paragraph(element.getprevious())
        table.text_after = _paragraph(element.getnext())
        yield table


def _parse(text: str) -> Element | None:
    """The document, with its formulas spelled out and what its styles hide in tables marked."""
    check_limit(text.count("<"), MAX_HTML_TAGS, "tags")
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(text.encode(errors="replace"), parser) if text.strip() else None
    if parser.error_log.filter_from_fatals():
        raise LimitError(f"more than {_MAX_DEPTH:,} elements within elements; close their tags")
    if root is None:
        return None
    outermost, size = [], 0
    for table in root.iter("table"):
        depth = sum(1 for _ in table.iterancestors("table"))
        check_limit(depth, MAX_NESTING, "nested tables")
        size += int(table.xpath("count(.//*)"))
        check_limit(size, MAX_HTML_TAGS, "tags, counted for each table around them")
        if not depth:
            outermost.append(table)
    if "math" in text or '"tex"' in text:
        spell_formulas(root)
    within = (each for table in outermost for each in table.iterdescendants(etree.Element))
    for element in hidden_by_styles(root, within):
        element.set("hidden", "")
    return root


def html_grid(table: Element) -> list[Row]:
    """The rows of a table element as a browser lays them out."""
    rows = []
    for group in _row_groups(table):
        rows += [_row(row, len(group) - at) for at, row in enumerate(group)]
    return lay_out(rows)


def _table(element: Element) -> Table:
    grid = html_grid(element)
    table = arrange(grid, " ".join(map(_text, element.findall("caption"))))
    table.kind = kind_of(table, grid, element.attrib, element.find(".//table") is not None)
    return table


def _row_groups(table: Element) -> list[list[Element]]:
    """Row spans end with their group. The head is shown first and the foot last."""
    groups: dict[Element, list[Element]] = {}
    waiting = list(reversed(table))
    loose = None
    while waiting:
        element = waiting.pop()
        if _is_unseen(element):
            continue
        if element.tag == "tr":
            groups.setdefault(element.getparent(), []).append(element)
            loose = None
        elif element.tag in ("td", "th"):  # The browser opens a row for cells outside one.
            if loose is None:
                loose = etree.Element("tr")
                groups.setdefault(element.getparent(), []).append(loose)
            loose.append(deepcopy(element))
        elif element.tag not in ("table", "caption"):
            waiting += reversed(element)
    order = {"thead": -1, "tfoot": 1}
    return [groups[parent] for parent in sorted(groups, key=lambda p: order.get(p.tag, 0))]


def _row(row: Element, rows_left: int) -> Row:
    group = row.getparent().tag if row.getparent() is not None else ""
    bold = is_bold(row.get("style", ""))
    cells = [
        _cell(cell, rows_left, group == "thead", bold)
        for cell in row.iterchildren("td", "th")
        if not _is_unseen(cell)
    ]
    return Row(cells, group == "tfoot" or "sortbottom" in row.get("class", ""))


def _cell(element: Element, rows_left: int, in_head: bool, bold: bool) -> Cell:
    content = _Content(element, frozenset([BOLD] * bold))
    text = collapse("".join(content.pieces))
    bold_length, italic, other = [len(collapse("".join(pieces))) for pieces in content.styled]
    if not text and content.images:
        text = collapse(" ".join(content.images)) or collapse(element.get("data-sort-value", ""))
    is_header = in_head or element.tag == "th"
    pages, anchors = pages_and_anchors(text, content.links)
    counts = len(content.images), 0, bold_length, italic, other
    markup = Markup(pages, *counts, is_header, anchors, several(content.items()))
    span = read_span(element.get("rowspan"), element.get("colspan"))
    span = span and (min(span[0], rows_left), span[1])
    return text, markup if any(markup) else None, is_header, span


def _is_unseen(element: Element) -> bool:
    if not isinstance(element.tag, str) or element.tag in _UNSEEN_TAGS:
        return True
    if not element.attrib:
        return False
    classes = element.get("class", "")
    return (
        "hidden" in element.attrib
        or is_hidden(element.get("style", ""), classes)
        or not _UNSEEN_CLASSES.isdisjoint(classes.split())
        or "autonumber" in classes
    )


def _text(element: Element) -> str:
    return collapse("".join(_Content(element).pieces))


def _paragraph(element: Element | None) -> str:
    return _text(element) if element is not None and element.tag == "p" else ""


class _Content:
    """The visible pieces of text in an element, and its links, images and styled pieces."""

    def __init__(self, element: Element, styles: frozenset[int] = frozenset()) -> None:
        self.pieces: list[str] = []
        self.styled: tuple[list[str], ...] = ([], [], [])
        self.links: list[Item] = []
        self._breaks = [(0, 0)]
        """For each line, how many pieces and links come before it."""
        self.images: list[str] = []
        waiting = [(element, styles)]
        while waiting:
            item, styles = waiting.pop()
            if isinstance(item, str):
                if item == BREAK and _LINKED not in styles:
                    self._breaks.append((len(self.pieces), len(self.links)))
                self.pieces.append(item)
                for style in styles - {_LINKED}:
                    self.styled[style].append(item)
            elif not _is_unseen(item):
                styles = self._enter(item, styles)
                waiting += [(part, styles) for part in reversed(_parts(item)) if part is not None]

    def items(self) -> Iterator[Item | None]:
        ends = (len(self.pieces), len(self.links))
        for (start, first_link), (end, last_link) in pairwise([*self._breaks, ends]):
            line = collapse("".join(self.pieces[start:end]))
            yield item_of(line, self.links[first_link:last_link])

    def _enter(self, element: Element, styles: frozenset[int]) -> frozenset[int]:
        if element.tag == "img":
            self.images.append(element.get("alt", ""))
        elif element.get("role") == "img":
            self.images.append(element.get("aria-label") or element.get("title", ""))
        elif element.tag == "a" and _LINKED not in styles and (target := _link_target(element)):
            label = "".join(_Content(element, frozenset([_LINKED])).pieces)
            self.links.append(Item(collapse(label), target))
            styles |= {_LINKED}
        style = BOLD if is_bold(element.get("style", "")) else STYLE_OF_TAG.get(element.tag)
        return styles if style is None else styles | {style}


def _parts(element: Element) -> list[Element | str | None]:
    gap = BREAK if element.tag in BLOCK_TAGS else None
    return [gap, element.text, *(part for child in element for part in (child, child.tail)), gap]


def _link_target(link: Element) -> str:
    """The title of the wiki page that a link leads to, with any #Section, or ''."""
    address, _, section = link.get("href", "").partition("#")
    if link.find("img") is not None or "external" in link.get("class", ""):
        return ""
    if "redlink=1" in address:
        name = address.partition("title=")[2].partition("&")[0]
    else:
        name = address[2:] if address.startswith("./") else address.partition("/wiki/")[2]
    return unquote(f"{name}#{section}" if name and section else name).replace("_", " ")
