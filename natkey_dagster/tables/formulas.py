"""Formulas in HTML, which a page gives several times over: as a picture, MathML and TeX."""

import json
import re
from contextlib import suppress
from typing import Any

Element = Any

_FORMULAS = (
    "//math | //script[starts-with(@type, 'math/tex')] | //*[@class][contains(@class, 'mwe-math-')"
    " or @class='katex' or @class='tex']"
)
_STYLE = re.compile(r"\{\\(?:display|text)style (.*)\}", re.S)


def spell_formulas(root: Element) -> None:
    """Put its TeX source in place of each formula that has one, as in wikitext."""
    for formula in root.xpath(_FORMULAS):
        if formula.getroottree().getroot() is root and (source := _source(formula)):
            formula.clear(keep_tail=True)
            formula.tag = "span"
            with suppress(ValueError):  # It holds a control character.
                formula.text = source


def _source(formula: Element) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return str(json.loads(formula.get("data-mw", ""))["body"]["extsrc"])
    sources = formula.xpath(
        "self::script/text() | .//annotation[contains(@encoding, 'tex')]/text()"
        " | descendant-or-self::math/@alttext | descendant-or-self::img/@alt"
    )
    source = str(sources[0]).strip() if sources else ""
    return styled[1] if (styled := _STYLE.fullmatch(source)) else source
