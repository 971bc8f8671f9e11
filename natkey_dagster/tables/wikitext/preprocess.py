"""MediaWiki's first pass: comments, and the tags whose content is not wikitext."""

import re
from collections.abc import Callable

from natkey_dagster.templates.alternation import any_of

_LITERAL = ("nowiki", "pre", "source", "syntaxhighlight", "math", "chem", "ce", "hiero")
_UNSEEN = (
    "ref", "references", "includeonly", "gallery", "timeline", "imagemap", "score", "graph",
    "templatestyles", "templatedata", "mapframe", "maplink", "inputbox", "categorytree",
    "indicator", "section",
)  # fmt: skip
_OPAQUE = ("nowiki", "pre", "source", "syntaxhighlight", "math", "includeonly")
MASKED_TAGS = (*_OPAQUE, "noinclude", "onlyinclude", "/noinclude", "/onlyinclude")
_OPENER, _OPAQUE_OPENER = (
    re.compile(rf"<(!--|{any_of(names)})(?:(?<=-)|(?=[\s/>])[^<>]*+>)")
    for names in (_LITERAL + _UNSEEN, _OPAQUE)
)
_CLOSERS = {name: re.compile(rf"</(?i:{name})\s*>") for name in _LITERAL + _UNSEEN}
_COMMENT_END = re.compile("-->")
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
    return _replace_tags(_TRANSPARENT.sub("", text), _OPENER, _visible_part)


def mask(text: str) -> str:
    """A text of the same length, in which comments, <nowiki> and its like hold no markup."""
    text = _TRANSPARENT.sub(lambda match: " " * len(match[0]), text)
    return _replace_tags(text, _OPAQUE_OPENER, _blank)


def _blank(name: str, _content: str, length: int) -> str:
    return (NOTHING if name in _LITERAL else " ") * length


def _visible_part(name: str, content: str, _length: int) -> str:
    if name in _LITERAL:
        if name not in ("nowiki", "pre"):
            content = content.replace("&", "&amp;")
        return f" {escape(content)} " if name == "pre" else NOTHING + escape(content)
    return NOTHING if name not in ("", "includeonly") else ""


def _replace_tags(
    text: str, opener: re.Pattern[str], replace: Callable[[str, str, int], str]
) -> str:
    """Put `replace(name, content, whole length)` for each element; a comment's name is ''.

    An unclosed comment runs to the end. An unclosed tag is plain text, and its closer is not
    looked for a second time, which keeps this linear.
    """
    pieces: list[str] = []
    unclosed = set()
    done, position = 0, text.find("<")
    while match := opener.search(text, position):
        name, position = match[1].lower().removeprefix("!--"), match.end()
        content_start = content_end = position
        if name in unclosed:
            continue
        if not name or text[position - 2] != "/":
            if closer := _CLOSERS.get(name, _COMMENT_END).search(text, position):
                content_end, position = closer.span()
            elif name in ("", "includeonly"):
                position = len(text)
            else:
                unclosed.add(name)
                continue
        start = match.start()
        pieces += text[done:start], replace(name, text[content_start:content_end], position - start)
        done = position
    return "".join([*pieces, text[done:]]) if pieces else text
