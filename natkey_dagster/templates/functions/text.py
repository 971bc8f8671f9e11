"""The functions that change a text or a number, and #tag."""

import re
from collections.abc import Callable
from html import escape

from natkey_dagster.templates.escaping import anchor_of, url_encoded
from natkey_dagster.templates.frames import Arguments, Function
from natkey_dagster.templates.language import language_name
from natkey_dagster.templates.tags import (
    LITERAL_TAGS,
    SECTION,
    UNSEEN_TAGS,
    between_markers,
    remove_markers,
    restore_tags,
    tag_marker,
)
from natkey_dagster.templates.titles import upper_first

_MAX_PADDING = 500
_LEADING_NUMBER = re.compile(r"[+-]?[0-9]{1,18}(?:\.[0-9]*)?")
_QUOTED = re.compile(r"""\A["'](.*)["']\Z""", re.S)
_WITHOUT_TEXT = "DEFAULTSORT DEFAULTSORTKEY DEFAULTCATEGORYSORT DISPLAYTITLE SHORTDESC #coordinates"


def leading_number(text: str) -> float:
    """As PHP casts a text: 0 unless it begins with a number."""
    return float(number[0]) if (number := _LEADING_NUMBER.match(text)) else 0


def _of_first(change: Callable[[str], str]) -> Function:
    return lambda given: between_markers(change, given.first)


def _padding(given: Arguments) -> str:
    wanted = min(int(leading_number(given.at(1))), _MAX_PADDING) - len(given.first)
    return (remove_markers(given.at(2, "0"))[:_MAX_PADDING] * wanted)[: max(wanted, 0)]


def _formatnum(given: Arguments) -> str:
    language, option = given.context.language, given.at(1)
    if option == "R":
        return between_markers(language.parse_number, given.first)
    is_grouped = option.upper() != "NOSEP"
    return between_markers(lambda text: language.show_number(text, is_grouped), given.first)


def _plural(given: Arguments) -> str:
    language = given.context.language
    return language.plural(leading_number(language.parse_number(given.first)), [*given.rest()])


def _tag(given: Arguments) -> str:
    """A footnote's content is not even expanded, and so neither are the citations in it."""
    name = given.first.lower()
    if name in UNSEEN_TAGS:
        return tag_marker(name, "")
    named = [(key, value) for key, value in given.parts[1:] if key is not None]
    pairs = {given.text(key): _QUOTED.sub(r"\1", given.text(value)) for key, value in named}
    opener = name + "".join([f' {escape(key)}="{escape(value)}"' for key, value in pairs.items()])
    element = f"<{opener}/>"
    if given.parts:
        element = f"<{opener}>{given.expand(given.parts[0].whole, given.frame)}</{name}>"
    is_marked = name in (*LITERAL_TAGS, SECTION)
    return tag_marker(name, restore_tags(element)) if is_marked else element


FUNCTIONS: dict[str, Function] = {
    "lc": _of_first(str.lower),
    "uc": _of_first(str.upper),
    "lcfirst": lambda given: given.first[:1].lower() + given.first[1:],
    "ucfirst": lambda given: upper_first(given.first),
    "padleft": lambda given: _padding(given) + given.first,
    "padright": lambda given: given.first + _padding(given),
    "formatnum": _formatnum,
    "plural": _plural,
    "grammar": lambda given: given.at(1),
    "gender": lambda given: given.at(3, given.at(1)),
    "urlencode": lambda given: url_encoded(remove_markers(given.first), given.at(1)),
    "anchorencode": lambda given: anchor_of(remove_markers(given.first)),
    "#language": lambda given: language_name(given.first, given.at(1)) or given.first,
    "#dateformat": lambda given: given.first,
    "#formatdate": lambda given: given.first,
    "#tag": _tag,
    **dict.fromkeys(_WITHOUT_TEXT.split(), lambda _: ""),
}
