"""Apostrophes and HTML tags: the text that is left, and how much of it is bold or italic."""

import re
from html import unescape
from html.entities import html5
from itertools import compress

from natkey_dagster.tables.attributes import is_bold
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.tags import (
    BLOCK_TAGS,
    BOLD,
    KNOWN_TAGS,
    OTHER,
    STYLE_OF_TAG,
    collapse,
)

_BREAK = re.compile(r"<br ?/?>")
_ONE_RUN = re.compile(r"([^']*+)('{5}|'{2,3})([^'\n]++)\2([^']*+)")
_QUOTES = re.compile(r"('{2,})")
_TAG = re.compile(r"(</?[A-Za-z][A-Za-z0-9]*+(?=[\s/>])[^<>]*+>)")
_TAG_PARTS = re.compile(r"<(/?)([A-Za-z0-9]++)([^>]*+)")
_REFERENCE = re.compile(r"(&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});)")


def visible(text: str) -> str:
    """Text without markup as it is shown: references decoded, white space collapsed."""
    if "&" in text:
        parts = _REFERENCE.split(text)
        parts[1::2] = map(_CHARACTERS.__getitem__, parts[1::2])
        text = "".join(parts)
    return collapse(text)


def _character(written: str) -> str:
    """Unlike a browser, MediaWiki leaves alone &notes; and a number that is no character."""
    if written[1] != "#":
        return html5.get(written[1:], written)
    number = int(written[3:-1], 16) if written[2] in "xX" else int(written[2:-1])
    return written if 0xD800 <= number < 0xE000 or number > 0x10FFFF else unescape(written)


def quotes_to_tags(line: str) -> str:
    """Turn runs of apostrophes into tags. What is left open ends with the line."""
    parts = _QUOTES.split(line)
    for at in range(1, len(parts), 2):
        surplus = 1 if len(parts[at]) == 4 else max(0, len(parts[at]) - 5)
        parts[at - 1] += "'" * surplus
        parts[at] = parts[at][surplus:]
    runs = [len(run) for run in parts[1::2]]
    if (len(runs) - runs.count(3)) % 2 and (len(runs) - runs.count(2)) % 2:
        _demote_one_bold(parts)
    bold = italic = False
    for at in range(1, len(parts), 2):
        run, parts[at] = len(parts[at]), ""
        if run != 3:
            parts[at], italic = "</i>" if italic else "<i>", not italic
        if run != 2:
            parts[at], bold = parts[at] + ("</b>" if bold else "<b>"), not bold
    return "".join(parts) + "</i>" * italic + "</b>" * bold


def _demote_one_bold(parts: list[str]) -> None:
    """With bold and italics both unbalanced, one ''' is an apostrophe and italics: l'''amour''."""

    def rank(at: int) -> int:
        before = parts[at - 1]
        return 2 if before[-1:] == " " else 0 if before[-2:-1] == " " else 1

    if bolds := [at for at in range(1, len(parts), 2) if len(parts[at]) == 3]:
        at = min(bolds, key=rank)
        parts[at - 1] += "'"
        parts[at] = "''"


def strip_styles(text: str) -> tuple[str, int, int, int]:
    """The visible text, and how many of its characters are bold, italic and otherwise styled."""
    if "<" in text:
        text = _BREAK.sub(" ", text)
    if "''" in text:
        if "<" not in text and (one := _ONE_RUN.fullmatch(text)):
            count = len(visible(one[3]))
            bold, italic = len(one[2]) > 2, len(one[2]) != 3
            return visible(one[1] + one[3] + one[4]), count * bold, count * italic, 0
        text = "\n".join([quotes_to_tags(n) if "''" in n else n for n in text.split("\n")])
    return _strip_tags(text) if "<" in text else (visible(text), 0, 0, 0)


def _strip_tags(text: str) -> tuple[str, int, int, int]:
    pieces = _TAG.split(text)
    styled: tuple[list[str], ...] = ([], [], [])
    opened: dict[str, list[int]] = {}
    depth = [0, 0, 0]
    for at in range(1, len(pieces), 2):
        name, closes, style, shown = _TAGS[pieces[at]]
        pieces[at] = shown
        if style is not None:
            opened.setdefault(name, []).append(style)
            depth[style] += 1
        elif closes and opened.get(name):
            depth[opened[name].pop()] -= 1
        if opened and (piece := shown + pieces[at + 1]):
            for pieces_in_style in compress(styled, depth):
                pieces_in_style.append(piece)
    bold, italic, other = [len(visible("".join(part))) if part else 0 for part in styled]
    return visible("".join(pieces)), bold, italic, other


def _read_tag(tag: str) -> tuple[str, bool, int | None, str]:
    """Its name, whether it closes, the style that it opens, and what it shows."""
    closes, written, attributes = _TAG_PARTS.findall(tag)[0]
    name = written.lower()
    shown = " " if name in BLOCK_TAGS else "" if name in KNOWN_TAGS else tag
    return name, bool(closes), None if closes else _style(name, attributes), shown


def _style(name: str, attributes: str) -> int | None:
    if name == "span" and attributes:
        return BOLD if is_bold(attributes) else OTHER if "style" in attributes else None
    return STYLE_OF_TAG.get(name)


_CHARACTERS = Memo(_character, 500_000)
_TAGS = Memo(_read_tag, 500_000)
