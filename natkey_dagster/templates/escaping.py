"""Text made safe for a URL, an anchor or wikitext."""

import re
from html import unescape
from urllib.parse import quote, quote_plus

_LINK = re.compile(r"\[\[:?(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")
_MARKUP = re.compile(r"<[^<>]*+>|''++")
_SPECIAL = re.compile(r"""["&'<=>\[\]{|};]|^[#*:]|:(?=//)""")


def url_encoded(text: str, style: str = "") -> str:
    """The style is QUERY, PATH or WIKI."""
    data = text.encode(errors="replace")
    if style.upper() == "PATH":
        return quote(data, safe="")
    if style.upper() == "WIKI":
        return quote(data.replace(b" ", b"_"), safe=";@$!*(),/:")
    return quote_plus(data).replace("~", "%7E")


def anchor_of(wikitext: str) -> str:
    text = unescape(_MARKUP.sub("", _LINK.sub(r"\1", wikitext)))
    return as_plain_text("_".join(text.replace("_", " ").split()))


def as_plain_text(title: str) -> str:
    return _SPECIAL.sub(lambda mark: f"&#{ord(mark[0])};", title)
