"""The structure of a cell, as both the wikitext and the HTML reader record it."""

from collections.abc import Iterable, Sequence

from natkey_dagster.tables.table import Item

BREAK = "\N{LINE SEPARATOR}"
"""Marks the start of a line. It is white space, so the cell's text has a space there."""
_BULLETS, _SEPARATORS = " •·", " •·,;"


def items_of(lines: Iterable[tuple[str, Sequence[Item]]]) -> tuple[Item, ...]:
    """`Markup.items` from the text and the links of each line."""
    items = []
    for line, links in lines:
        if text := line.lstrip(_BULLETS).rstrip(_SEPARATORS):
            targets = {link.link for link in links}
            items.append(Item(text, targets.pop() if len(targets) == 1 else None))
    return tuple(items) if len(items) > 1 else ()


def pages_and_anchors(text: str, links: Sequence[Item]) -> tuple[tuple[str, ...], tuple[Item, ...]]:
    """`Markup.links` and `Markup.anchors` of a cell with this text and these links."""
    pages = tuple([link.page or "" for link in links])
    is_plain = len(links) == 1 and links[0] == (text, pages[0])
    return pages, () if is_plain else tuple(links)
