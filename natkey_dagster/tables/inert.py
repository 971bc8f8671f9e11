"""Cells that a spreadsheet would run."""

import re

_LIKE_A_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-+=@－＋＝＠])")
_HARMLESS = re.compile(r"[-+](?:[0-9]+(?:[.,][0-9]+)*%?)?")


def inert(text: str) -> str:
    """The text with an apostrophe before it if a spreadsheet might run it. Numbers stay numbers.

    Text that already looks guarded gets one more, so that different cells stay different.
    """
    return f"'{text}" if _LIKE_A_FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text
