"""Remove the elements that a style hides, such as sort keys."""

import re

from natkey_dagster.tables.attributes import is_hidden

_OPENER = re.compile(r"<([A-Za-z]++)(\s[^<>]*+)>")
_ELEMENT = re.compile(_OPENER.pattern + r"[^<]*+</\1\s*>", re.I)
_TREE_MARK = re.compile(r"<|\[|\{\{")
_MAX_TREE_MARKS = 60
"""mwparserfromhell backtracks on unclosed markup, so it gets no cell with more openers."""


def remove_hidden(text: str) -> str:
    text = _ELEMENT.sub(lambda match: "" if _hides(match[2]) else match[0], text)
    if _first_hidden(text) is None:
        return text
    if len(_TREE_MARK.findall(text)) <= _MAX_TREE_MARKS:
        text = _prune(text)
    # What is still open hides the rest of the cell.
    return text[: _first_hidden(text)]


def _hides(attributes: str) -> bool:
    return is_hidden(attributes, attributes)


def _first_hidden(text: str) -> int | None:
    return next((m.start() for m in _OPENER.finditer(text) if _hides(m[2])), None)


def _prune(text: str) -> str:
    """Hidden elements that hold other elements need a real parse to find their ends."""
    import mwparserfromhell

    code = mwparserfromhell.parse(text, skip_style_tags=True)
    for tag in reversed(code.filter_tags()):
        if _hides(" ".join(map(str, tag.attributes))):
            code.remove(tag)
    return str(code)
