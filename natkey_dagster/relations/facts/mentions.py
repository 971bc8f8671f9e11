"""The things that a cell names: one for each item of a list, each with its page if it is linked."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, repeat

from natkey_dagster.tables.table import Item, Markup, Table
from natkey_dagster.values.words import word_set

MAX_LENGTH = 1000
"""A longer cell is prose."""
_MAX_WORDS = 12
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_BETWEEN_ITEMS = re.compile(r"; | [/·•] ")
_BETWEEN_NAMES = re.compile(r"; | [/·•] |, (?![JS]r\b|Inc\b|Ltd\b)(?:and |& )?")
_JOINING = re.compile(r"\b(?:and|with|feat|ft|featuring|und|et|y|e|x)\b|[\W\d]+")
_HYPHENATED = re.compile("\0[-–]\0")
_MARKS = ' "“”„«»*†‡§#•·,;:-–—'
_NO_VALUE = re.compile(
    r"(?i:none|various(?: artists)?|vacant|unattached|free agent|self-released|uncredited|totals?|"
    r"unreleased|released|retired|non[- ]album.*|(?:singles?|albums?) only)"
    r"|[Nn]ot? [a-z ]+|\{\{.*|File:.*"
)
_OTHER_WIKI = re.compile(r"[A-Za-z][a-z-]{0,11}:\S")
_ABOUT_MORE = re.compile(r"(?: [a-z][\w'’-]*){2} \w")
"""What `Italy at the 2008 Summer Olympics` and `Italy national football team` add to `Italy`."""


def column_mentions(table: Table, column: int, at_commas: bool) -> list[tuple[Item, ...]]:
    """For each row. Wikipedia links a name only where it first stands, so its repeats follow it."""
    texts = [row[column] for row in table.rows]
    markup = [row[column] for row in table.markup] if table.markup else [None] * len(texts)
    found = list(map(mentions, texts, markup, repeat(at_commas)))
    distinct = set().union(*found)
    links: dict[str, Item | None] = {}
    for item in distinct:
        if item.link:
            links[item.text] = None if item.text in links else item
    followers = {own: first for own in distinct if not own.link and (first := links.get(own.text))}
    return [tuple(map(followers.get, items, items)) for items in found] if followers else found


@lru_cache(maxsize=1 << 14)
def mentions(text: str, markup: Markup | None, at_commas: bool) -> tuple[Item, ...]:
    """`at_commas` says whether a comma divides a list, or may be part of one name."""
    if len(text) > MAX_LENGTH:
        return ()
    anchors = markup.linked(text) if markup else ()
    anchors = tuple([own for own in anchors if not _OTHER_WIKI.match(own.link or "")])
    if not text:
        return anchors if len(anchors) == 1 else ()
    if markup and markup.items:
        found = [own for line in markup.items for own in _of_line(line.text, anchors, at_commas)]
    elif len(anchors) == 1 and anchors[0].text == text:
        return _linked_name(anchors[0])
    else:
        found = _of_line(text, anchors, at_commas)
    return tuple(dict.fromkeys(found))


def _of_line(line: str, anchors: Sequence[Item], at_commas: bool) -> list[Item]:
    """Nothing is cut inside a link or brackets, and what is in brackets is an aside."""
    masked, placed = line, []
    for anchor in anchors:
        if anchor.text and (start := masked.find(anchor.text)) >= 0:
            placed.append((start, anchor))
            masked = masked.replace(anchor.text, "\0" * len(anchor.text), 1)
    masked = _ASIDE.sub(lambda aside: "\1" * len(aside[0]), masked)
    found: list[Item] = []
    cuts = (_BETWEEN_NAMES if at_commas else _BETWEEN_ITEMS).finditer(masked)
    for (_, start), (end, _) in pairwise([(0, 0), *map(re.Match.span, cuts), (len(line), 0)]):
        part = masked[start:end]
        if linked := [own for at, own in placed if start <= at < end and masked[at] == "\0"]:
            found += _of_links(linked, part)
        elif name := _plain_name(part):
            found.append(Item(name))
    return found


def _of_links(linked: list[Item], masked: str) -> list[Item]:
    """A link in the middle of other words is not what the cell is about."""
    others = len(_JOINING.sub("", masked))
    is_qualified = "\0," in masked and masked.lstrip(_MARKS + "\1").startswith("\0")
    if 2 * others > masked.count("\0") and not is_qualified:
        return []
    # In `McLaren-Honda` the second link only qualifies the first.
    named = linked[:1] if _HYPHENATED.search(masked) else linked
    return [item for anchor in named for item in _linked_name(anchor)]


def _linked_name(anchor: Item) -> tuple[Item, ...]:
    """The name that a link covers, if it is one."""
    text, link = anchor
    if not (name := text.strip(_MARKS)) or _is_no_value(name):
        return ()
    if link and link.startswith(name) and _ABOUT_MORE.match(link, len(name)):
        return (Item(name),)
    return (anchor if name == text else Item(name, link),)


def _plain_name(masked: str) -> str | None:
    name = " ".join(masked.replace("\1", " ").split()).strip(_MARKS)
    is_name = any(map(str.isalnum, name)) and name.count(" ") < _MAX_WORDS
    return name if is_name and not _is_no_value(name) else None


def _is_no_value(name: str) -> bool:
    return name.lower() in word_set("missing") or bool(_NO_VALUE.fullmatch(name))
