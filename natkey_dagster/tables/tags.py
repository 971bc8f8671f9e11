"""What the HTML tags that MediaWiki allows do to the text of a cell."""

import re

BOLD, ITALIC, OTHER = range(3)

_OTHER_STYLES = "u s del ins strike big small sub sup font tt code kbd samp mark"
STYLE_OF_TAG = {
    **dict.fromkeys(["b", "strong"], BOLD),
    **dict.fromkeys(["i", "em", "cite", "var", "dfn"], ITALIC),
    **dict.fromkeys(_OTHER_STYLES.split(), OTHER),
}

_BLOCKS = "br hr p div center blockquote ul ol li dl dt dd h1 h2 h3 h4 h5 h6 pre poem figcaption"
BLOCK_TAGS = frozenset([*_BLOCKS.split(), "table", "caption", "tr", "td", "th"])
"""These break the line, which reads as a space."""

_PLAIN = "span abbr bdi bdo data time q ruby rb rp rt rtc wbr"
KNOWN_TAGS = frozenset([*_PLAIN.split(), *BLOCK_TAGS, *STYLE_OF_TAG])
"""In wikitext, any other tag is shown as text."""

_UNSEEN = re.compile("[\x00-\x02\xad\u200b\u200e\u200f\ufeff]")


def collapse(text: str) -> str:
    """The text with single spaces, and without soft hyphens and other marks that take no room."""
    if not text.isprintable():
        text = _UNSEEN.sub("", text)
    elif "  " not in text:
        return text.strip()
    return " ".join(text.split())
