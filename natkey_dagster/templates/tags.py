"""MediaWiki's first pass: comments, what a transclusion leaves out, and tags such as <ref>.

While templates run, a *strip marker* stands for each such tag, in the form that modules look for.
MediaWiki numbers its markers. Ours spell out their content, so a cached text needs no side table.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from natkey_dagster.templates.alternation import any_of

LITERAL_TAGS = ("nowiki", "pre", "source", "syntaxhighlight", "math", "chem", "ce", "hiero")
UNSEEN_TAGS = (
    "ref", "references", "gallery", "timeline", "imagemap", "score", "graph", "templatestyles",
    "templatedata", "mapframe", "maplink", "inputbox", "categorytree", "indicator",
)  # fmt: skip
SECTION = "section"
GAP = "\0"
"""Stands where something was left out, so that the brackets on its two sides do not join."""
DELIMITER = "\x7f"
MARKER = re.compile("\x7f'\"`UNIQ--([a-z]+)-([0-9A-F]+)-QINU`\"'\x7f")

_COMMENT = "\x03"
_COMMENT_LINE = re.compile(rf"(?<=\n)(?:[ \t]*+{_COMMENT})++[ \t]*+\n")
_RUN_TO_THE_END = ("", "includeonly", "noinclude")
_ANY_MARKER = re.compile("\x7f'\"`[^\x7f]*+\x7f|\x7f")


def openers(names: Iterable[str]) -> re.Pattern[str]:
    """Matches the start of a comment, or a whole tag with one of the names."""
    return re.compile(rf"<(!--|{any_of(names)})(?:(?<=-)|(?=[\s/>])[^<>]*+>)")


def replace_tags(
    text: str, opener: re.Pattern[str], replace: Callable[[str, str, str], str]
) -> str:
    """Put `replace(name, content, whole element)` for each element; a comment's name is ''.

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
            if closer := _closer(name).search(text, position):
                content_end, position = closer.span()
            elif name in _RUN_TO_THE_END:
                position = len(text)
            else:
                unclosed.add(name)
                continue
        start, content = match.start(), text[content_start:content_end]
        pieces += text[done:start], replace(name, content, text[start:position])
        done = position
    return "".join([*pieces, text[done:]]) if pieces else text


@cache
def _closer(name: str) -> re.Pattern[str]:
    return re.compile(rf"</(?i:{name})\s*>" if name else "-->")


def mark_tags(text: str, is_transcluded: bool = False) -> str:
    """The part of a page that is shown or transcluded, with markers for its tags."""
    if "<" not in text:
        return text
    if is_transcluded and "<onlyinclude>" in text and "</onlyinclude>" in text:
        parts = text.split("</onlyinclude>")
        text = "".join([GAP + part.partition("<onlyinclude>")[2] for part in parts])
    opener, transparent = _patterns(is_transcluded)
    text = transparent.sub(GAP, replace_tags(text, opener, _marked))
    return _COMMENT_LINE.sub("", text).replace(_COMMENT, GAP) if _COMMENT in text else text


@cache
def _patterns(is_transcluded: bool) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For the elements that are replaced, and for the tags whose content stays."""
    dropped = "noinclude" if is_transcluded else "includeonly"
    kept = "includeonly" if is_transcluded else "noinclude|onlyinclude"
    transparent = re.compile(rf"</?(?i:{kept})(?=[\s/>])[^<>]*+>")
    return openers([*LITERAL_TAGS, *UNSEEN_TAGS, SECTION, dropped]), transparent


def _marked(name: str, _content: str, element: str) -> str:
    if name in _RUN_TO_THE_END:
        return GAP if name else _COMMENT
    return tag_marker(name, element)


def tag_marker(name: str, element: str) -> str:
    """Footnotes are never shown, so calls that differ only in theirs are the same call."""
    return marker(name, f"<{name}/>" if name in UNSEEN_TAGS else element)


def marker(name: str, content: str) -> str:
    digits = content.encode(errors="replace").hex().upper()
    return f"\x7f'\"`UNIQ--{name}-{digits}-QINU`\"'\x7f"


def content_of(found: re.Match[str]) -> str:
    """What a match of MARKER stands for. A module may have cut it."""
    with suppress(ValueError):
        return bytes.fromhex(found[2]).decode(errors="replace")
    return ""


def restore_tags(text: str) -> str:
    return remove_markers(MARKER.sub(content_of, text)) if DELIMITER in text else text


def remove_markers(text: str) -> str:
    return _ANY_MARKER.sub("", text)


def between_markers(change: Callable[[str], str], text: str) -> str:
    """Change a text, but not the markers in it."""
    if DELIMITER not in text:
        return change(text)
    pieces = text.split(DELIMITER)
    pieces[::2] = map(change, pieces[::2])
    return DELIMITER.join(pieces)


def with_tags_hidden(text: str) -> str:
    """Without the markers of footnotes and their like, which would only puzzle a rule."""
    return MARKER.sub(lambda found: "" if found[1] in UNSEEN_TAGS else found[0], text)
