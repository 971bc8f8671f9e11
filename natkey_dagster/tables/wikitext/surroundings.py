"""The heading above a table and the paragraphs beside it, as wikitext."""

import re

_REACH = 3000
"""How many characters to look for a paragraph. A longer one is cut."""
_HEADING = re.compile(r"^(={1,6})([^\n]+)\1[ \t]*+$", re.M)
_NOT_PROSE = ("=", "|", "!", "{|", "}}", "{{", "<", "[[File:", "[[Image:", "[[Category:", "__")


def last_heading(text: str, floor: int, at: int) -> slice:
    """Where the text is of the last heading that starts between `floor` and `at`; maybe empty."""
    while at > floor:
        at = max(text.rfind("\n=", floor, at) + 1, floor)
        if heading := _HEADING.match(text, at):
            return slice(*heading.span(2))
    return slice(0)


def before(text: str, start: int) -> str:
    return _prose(text[max(0, start - _REACH) : start].rstrip(" \t\n:").rpartition("\n")[2])


def after(text: str, end: int) -> str:
    return _prose(text[end : end + _REACH].lstrip().partition("\n")[0])


def _prose(line: str) -> str:
    is_prose = not line.lstrip().startswith(_NOT_PROSE) or line.startswith("<small")
    return "\n" + line if is_prose and line else ""
