"""The heading above a table and the paragraphs beside it, as wikitext."""

import re

_REACH = 3000
"""How many characters to look for a paragraph. A longer one is cut."""
_HEADING = re.compile(r"^(={1,6})([^\n]+)\1[ \t]*+$", re.M)
_NEXT_LINE = re.compile(r"\s*+(.++)")
_NOT_PROSE = ("=", "|", "!", "{|", "}}", "{{", "<", "[[File:", "[[Image:", "[[Category:", "__")


def last_heading(text: str, masked: str, floor: int, at: int) -> str:
    """The last heading that starts between `floor` and `at`, or ''."""
    at = masked.rfind("=", floor, at) + 1
    while at > floor:
        at = masked.rfind("\n=", floor, at) + 1 or floor
        if heading := _HEADING.match(masked, at):
            return text[heading.start(2) : heading.end(2)]
    return ""


def before(text: str, start: int) -> str:
    floor = max(0, start - _REACH)
    while start > floor and text[start - 1] in " \t\n:":
        start -= 1
    return _prose(text[text.rfind("\n", floor, start) + 1 or floor : start])


def after(text: str, end: int) -> str:
    line = _NEXT_LINE.match(text, end, end + _REACH)
    return _prose(line[1]) if line else ""


def _prose(line: str) -> str:
    is_prose = not line.lstrip().startswith(_NOT_PROSE) or line.startswith("<small")
    return "\n" + line if is_prose and line else ""
