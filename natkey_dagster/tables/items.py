"""The structure of a cell, as both the wikitext and the HTML reader record it."""

from collections.abc import Iterable, Sequence

from natkey_dagster.tables.table import Item

BREAK = "\N{LINE SEPARATOR}"
"""Marks the start of a line. It is white space, so the cell's text has a space there."""
_BULLETS, _SEPARATORS = " •·", " •·,;"


def item_of(line: str, links: Sequence[Item]) -> Item | None:
    """A line with these links as one of `Markup.items`, unless it is blank."""
    if not (text := line.lstrip(_BULLETS).rstrip(_SEPARATORS)):
        return None
    targets = {link for _, link in links}
    return Item(text, targets.pop() if len(targets) == 1 else None)


def several(lines: Iterable[Item | None]) -> tuple[Item, ...]:
    """`Markup.items`, which is empty for a cell of one line."""
    items = tuple(filter(None, lines))
    return items if len(items) > 1 else ()


def pages_and_anchors(text: str, links: Sequence[Item]) -> tuple[tuple[str, ...], tuple[Item, ...]]:
    """`Markup.links` and `Markup.anchors` of a cell with this text and these links."""
    pages = tuple([link.partition("#")[0] if link else "" for _, link in links])
    is_plain = len(links) == 1 and links[0] == (text, pages[0])
    return pages, () if is_plain else tuple(links)
