"""Remove what a style hides, such as sort keys, and footnote marks and maintenance tags."""

import re

from natkey_dagster.tables.attributes import UNSEEN_CLASSES
from natkey_dagster.tables.tags import KNOWN_TAGS

_HIDING = (
    r"(?:display\s*+:\s*+none|visibility\s*+:\s*+hidden"
    rf"""|class\s*+=[\s"']*+(?:[\w-]++ ++){{0,9}}?(?:{"|".join(UNSEEN_CLASSES)})(?![\w-]))"""
)
_NAMES = "|".join(sorted(KNOWN_TAGS - {"br", "hr", "wbr"}))
_OPENER = re.compile(rf"<(?=\w++\s[^<>]*+>)({_NAMES})\s[^<>]*?{_HIDING}[^<>]*+>", re.I)
# A hidden element with no element of the same name inside, so that its end is plain.
_ELEMENT = re.compile(_OPENER.pattern + r"(?:[^<]++|<(?!/?\1\b))*+</\1\s*+>", re.I)
# A tag such as [citation needed] that was written out without its class.
_MAINTENANCE_TAG = re.compile(
    r"<sup\b[^<>]*+>(?:\[|&#91;|'|</?(?:i|span)\b[^<>]*+>){0,9}?"
    r"\[\[(?:Wikipedia|WP):(?:[^\[<]|</?(?:i|span)\b[^<>]*+>)*+</sup>"
)
_TREE_MARK = re.compile(r"<|\[|\{\{")
_MAX_TREE_MARKS = 60
"""mwparserfromhell backtracks on unclosed markup, so it gets no cell with more openers."""


def remove_hidden(text: str) -> str:
    if "[[W" in text:
        text = _MAINTENANCE_TAG.sub("", text)
    if "=" not in text or not _OPENER.search(text):
        return text
    text = _ELEMENT.sub("", text)
    if (nested := _OPENER.search(text)) and len(_TREE_MARK.findall(text)) <= _MAX_TREE_MARKS:
        text = text[: nested.start()] + _prune(text[nested.start() :])
    unclosed = _OPENER.search(text)
    return text[: unclosed.start()] if unclosed else text


def _prune(text: str) -> str:
    """Where elements nest, it takes a real parse to find their ends."""
    import mwparserfromhell

    code = mwparserfromhell.parse(text, skip_style_tags=True)
    kept = []
    for node in code.nodes:
        source = str(node)
        if _OPENER.match(source):
            continue
        if isinstance(node, mwparserfromhell.nodes.Tag) and _OPENER.search(source):
            node.contents = _prune(str(node.contents))
            source = str(node)
        kept.append(source)
    return "".join(kept)
