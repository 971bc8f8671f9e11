"""The heading above a table and the paragraphs beside it, as wikitext."""

import re

_REACH = 3000
"""How many characters to look for a paragraph. A longer one is cut."""
_HEADING = re.compile(r"(={1,6})([^\n]+)\1[ \t]*+$", re.M)
_NOT_PROSE = ("=", "|", "!", "{|", "}}", "{{", "<", "[[File:", "[[Image:", "[[Category:", "__")


def last_heading(text: str, floor: int, at: int) -> slice | None:
    """Where the text of the last heading between `floor` and `at` is."""
    while True:
        at = text.rfind("\n=", floor, at)
        if at < 0 < floor:
            return None
        if heading := _HEADING.match(text, at + 1):
            return slice(*heading.span(2))
        if at < 0:
            return None


def before(text: str, start: int) -> str:
    return _prose(text[max(0, start - _REACH) : start].rstrip(" \t\n:").rpartition("\n")[2])


def after(text: str, end: int) -> str:
    return _prose(text[end : end + _REACH].lstrip().partition("\n")[0])


def _prose(line: str) -> str:
    is_prose = not line.lstrip().startswith(_NOT_PROSE) or line.startswith("<small")
    return "\n" + line if is_prose and line else ""
