"""What a reader sees of comments, and of the tags whose content is not wikitext."""

import re

from natkey_dagster.templates.tags import LITERAL_TAGS, SECTION, UNSEEN_TAGS, openers, replace_tags

_OPAQUE = ("nowiki", "pre", "source", "syntaxhighlight", "math", "includeonly")
MASKED_TAGS = (*_OPAQUE, "noinclude", "onlyinclude", "/noinclude", "/onlyinclude")
_OPENER = openers([*LITERAL_TAGS, *UNSEEN_TAGS, SECTION, "includeonly"])
_OPAQUE_OPENER = openers(_OPAQUE)
_TRANSPARENT = re.compile(r"<(?:no|only|/no|/only)include\s*/?>")
_ESCAPES = {ord(mark): f"&#{ord(mark)};" for mark in "<>[]{}|!'=*:_-\n"}

NOTHING = "\x02"
"""Stands where something unseen was, so that the marks on its two sides do not join."""


def escape(text: str) -> str:
    """Wikitext that shows this text as it is. Character references stay, as in <nowiki>."""
    return text.translate(_ESCAPES)


def strip_tags(text: str) -> str:
    """Remove comments and footnotes, and escape the content of <nowiki> and its like."""
    if "<" not in text:
        return text
    text = _TRANSPARENT.sub("", text) if "include" in text else text
    return replace_tags(text, _OPENER, _visible_part)


def mask(text: str) -> str:
    """A text of the same length, in which comments, <nowiki> and its like hold no markup."""
    if "include" in text:
        text = _TRANSPARENT.sub(lambda match: " " * len(match[0]), text)
    return replace_tags(text, _OPAQUE_OPENER, _blank)


def _blank(name: str, _content: str, element: str) -> str:
    return (NOTHING if name in LITERAL_TAGS else " ") * len(element)


def _visible_part(name: str, content: str, _element: str) -> str:
    if name in LITERAL_TAGS:
        if name not in ("nowiki", "pre"):
            content = content.replace("&", "&amp;")
        return f" {escape(content)} " if name == "pre" else NOTHING + escape(content)
    return NOTHING if name not in ("", "includeonly") else ""
