"""The attributes of a tag, row or cell, read as leniently as MediaWiki reads them."""

import re

_ATTRIBUTE = re.compile(r"""([^\s/>=]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?""")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
UNSEEN_CLASSES = (
    "sortkey", "sr-only", "reference", "mw-ref", "mw-cite-backlink", "mw-editsection", "navbar",
    "Inline-Template", "Template-Fact", "geo-nondefault", "geo-multi-punct",
)  # fmt: skip
"""What Wikipedia's styles hide, and marks that are no part of a value: notes, tags, edit links."""
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.I)


def read_attributes(text: str) -> dict[str, str]:
    """Names in lower case, with their values. Of a repeated name, the last one counts."""
    return {name.lower(): a or b or c for name, a, b, c in _ATTRIBUTE.findall(text)}


def is_hidden(style: str, classes: str = "") -> bool:
    return _HIDDEN.search(style) is not None or "sortkey" in classes


def is_bold(style: str) -> bool:
    return _BOLD.search(style) is not None
