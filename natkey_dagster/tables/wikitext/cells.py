"""The visible text and the markup of one cell's wikitext."""

import re
from functools import lru_cache

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.table import Markup
from natkey_dagster.tables.tags import collapse
from natkey_dagster.tables.templates.expansion import CALLED, templates_of
from natkey_dagster.tables.wikitext.hidden import remove_hidden
from natkey_dagster.tables.wikitext.links import Links
from natkey_dagster.tables.wikitext.preprocess import strip_tags
from natkey_dagster.tables.wikitext.styles import strip_styles

_SPECIAL = r"\[\]<&_\n\x01\x02\xad\u200b\u200e\u200f\ufeff"
_TEXT = rf"[^{_SPECIAL}']*+(?:'(?!')[^{_SPECIAL}']*+)*+"
# Most cells are plain text around at most one link, perhaps all in bold or italics.
_SIMPLE = re.compile(
    rf"('''?(?!')|)({_TEXT})"
    rf"(?:\[\[(?! )([^{_SPECIAL}{{}}>|:%#\xa0\t]++)(?<! )"
    rf"(?:\|(?!\])({_TEXT}))?\]\]({_TEXT}))?\1"
)
_LINE_START = re.compile(r"\n(?:[*#:;]++|-{4,}+|(={1,6})([^\n]+)\1[ \t]*+(?=\n|\Z))")
_DEFINITION = re.compile(r"(\n[*#:]*+;[^:\n\[<]*+):")
_SWITCH = re.compile(r"__(?:NO|FORCE)?(?:TOC|EDITSECTION|GALLERY|INDEX)__")
_new = tuple.__new__
"""Makes a Markup at a third of the cost of calling the class."""


def render_cell(wikitext: str, dialect: Dialect) -> tuple[str, Markup | None]:
    """What a reader sees of the wikitext, and its markup unless it is plain text."""
    return cells_of(dialect).render(templates_of(dialect).expand(strip_tags(wikitext)))


class Cells:
    """Renders wikitext whose comments, footnotes and templates are already dealt with."""

    def __init__(self, dialect: Dialect) -> None:
        self._links = Links(dialect)

    def render(self, text: str, is_header: bool = False) -> tuple[str, Markup | None]:
        templates = 0
        if CALLED in text:
            templates = text.count(CALLED)
            text = text.replace(CALLED, "")
        if "&" in text:
            text = text.replace("&nbsp;", "\xa0")
        simple = _SIMPLE.fullmatch(text)
        if simple is None or "  " in text:
            return self._render_any(text, templates, is_header)
        quotes, shown, target, label, after = simple.groups()
        if target:
            shown = f"{shown}{label or target}{after}"
        shown = collapse(shown)
        if not (target or quotes or templates or is_header):
            return shown, None
        links = (target[0].upper() + target[1:],) if target else ()
        bold = len(shown) if quotes == "'''" else 0
        italic = len(shown) if quotes == "''" else 0
        return shown, _new(Markup, (links, 0, templates, bold, italic, 0, is_header))

    def _render_any(self, text: str, templates: int, is_header: bool) -> tuple[str, Markup | None]:
        if "<" in text:
            text = remove_hidden(text)
        if "\n" in text:
            text = _LINE_START.sub(
                _line_text, _DEFINITION.sub(r"\1 ", text) if ";" in text else text
            )
        if "__" in text:
            text = _SWITCH.sub("", text)
        targets: list[str] = []
        images: list[str] = []
        if "[" in text:
            text = self._links.replace(text, targets, images)
        shown, bold, italic, other = strip_styles(text)
        if images and not shown:
            shown = strip_styles(" ".join(images))[0]
        counts = tuple(targets), len(images), templates, bold, italic, other, is_header
        return shown, _new(Markup, counts) if any(counts) else None


def _line_text(match: re.Match[str]) -> str:
    """List marks and rules show no text. A heading shows its own."""
    return "\n" + (match[2] or "")


@lru_cache(maxsize=4)
def cells_of(dialect: Dialect) -> Cells:
    return Cells(dialect)
