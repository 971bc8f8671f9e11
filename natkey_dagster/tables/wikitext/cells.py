"""The visible text and the markup of one cell's wikitext."""

import re
from functools import lru_cache

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.items import BREAK, item_of, pages_and_anchors, several
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.table import Item, Markup
from natkey_dagster.tables.tags import BLOCK_TAGS, collapse
from natkey_dagster.tables.wikitext import variants
from natkey_dagster.tables.wikitext.expansion import CALLED, by_rule
from natkey_dagster.tables.wikitext.hidden import remove_hidden
from natkey_dagster.tables.wikitext.links import Links, trail_of
from natkey_dagster.tables.wikitext.styles import strip_styles
from natkey_dagster.templates.alternation import any_of

_SPECIAL = r"\[\]<&_\n\x01\x02\xad\u200b\u200e\u200f\ufeff"
_TEXT = rf"[^{_SPECIAL}']*+(?:'(?!')[^{_SPECIAL}']*+)*+"
# Most cells are plain text around at most one link, perhaps all in bold or italics.
_SIMPLE = re.compile(
    rf"('''?(?!')|)({_TEXT})"
    rf"(?:\[\[(?! )([^{_SPECIAL}{{}}>|:%#\xa0\t]++)(?<! )"
    rf"(?:\|(?!\])({_TEXT}))?\]\]({_TEXT}))?\1"
)
_BLOCK_LINE = re.compile(
    r"\n(?:[*#:;]++(?P<item>[^\n]*+)|-{4,}+|(={1,6})(?P<title>[^\n]+)\2[ \t]*+(?=\n|\Z))"
)
_BREAK = rf"(?:{BREAK}|</?(?:{any_of(sorted(BLOCK_TAGS))})(?=[\s/>])[^<>]*+>)"
# A break in a link's label only wraps the label.
_LINE = re.compile(
    rf"((?:[^<\[{BREAK}]++|\[\[[^\[\]]*+\]\]|(?!{_BREAK})(?:<[A-Za-z][^<>]*+>|.))++){_BREAK}*+"
    rf"|{_BREAK}++"
)
_DEFINITION = re.compile(r"(\n[*#:]*+;[^:\n\[<]*+):")
_SWITCH = re.compile(r"__(?:NO|FORCE)?(?:TOC|EDITSECTION|GALLERY|INDEX)__")
_new = tuple.__new__
"""Makes a Markup at a third of the cost of calling the class."""


def render_cell(wikitext: str, dialect: Dialect) -> tuple[str, Markup | None]:
    """What a reader sees of the wikitext, and its markup unless it is plain text."""
    return cells_of(dialect).render(by_rule(dialect).expand(wikitext))


class Cells:
    """Renders wikitext whose comments, footnotes and templates are already dealt with."""

    def __init__(self, dialect: Dialect) -> None:
        self._links = Links(dialect)
        self._has_variants = dialect.language.partition("-")[0] in variants.LANGUAGES
        self._item = Memo(self._read_item, 1_000_000).__getitem__

    def render(self, text: str, is_header: bool = False) -> tuple[str, Markup | None]:
        templates = 0
        if CALLED in text:
            templates = text.count(CALLED)
            text = text.replace(CALLED, "")
        if "&" in text:
            text = text.replace("&nbsp;", "\xa0")
        if self._has_variants and "-{" in text:
            text = variants.without_variants(text)
        simple = _SIMPLE.fullmatch(text)
        if simple is None or "  " in text:
            return self._render_any(text, templates, is_header)
        quotes, before, target, label, after = simple.groups()
        shown = collapse(f"{before}{label or target}{after}" if target else before)
        if not (target or quotes or templates or is_header):
            return shown, None
        links: tuple[str, ...] = (target[0].upper() + target[1:],) if target else ()
        bold = len(shown) if quotes == "'''" else 0
        italic = len(shown) if quotes == "''" else 0
        anchors: tuple[Item, ...] = ()
        if target and (before or after):
            words = collapse((label or target) + trail_of(after))
            anchors = () if words == shown else (_new(Item, (words, links[0])),)
        return shown, _new(Markup, (links, 0, templates, bold, italic, 0, is_header, anchors, ()))

    def _render_any(self, text: str, templates: int, is_header: bool) -> tuple[str, Markup | None]:
        if "<" in text:
            text = remove_hidden(text)
        if "\n" in text:
            text = _with_breaks(text)
        if "__" in text:
            text = _SWITCH.sub("", text)
        lines = _LINE.findall(text) if "<" in text or BREAK in text else ()
        items = several(map(self._item, lines)) if len(lines) > 1 else ()
        links: list[Item] = []
        images: list[str] = []
        if "[" in text:
            text = self._links.replace(text, links, images)
        shown, bold, italic, other = strip_styles(text)
        if images and not shown:
            shown = strip_styles(" ".join(images))[0]
        pages, anchors = pages_and_anchors(shown, links) if links else ((), ())
        markup = pages, len(images), templates, bold, italic, other, is_header, anchors, items
        return shown, _new(Markup, markup) if any(markup) else None

    def _read_item(self, line: str) -> Item | None:
        links: list[Item] = []
        return item_of(strip_styles(self._links.replace(line, links, []))[0], links)


def _with_breaks(text: str) -> str:
    """Mark what starts a line on the page. Within a paragraph, a newline is a space."""
    if ";" in text:
        text = _DEFINITION.sub(rf"\1{BREAK}", text)
    text = _BLOCK_LINE.sub(_block_line, text)
    return text.replace("\n\n", f"\n{BREAK}").replace("\n", f"\n{BREAK}", 1)


def _block_line(line: re.Match[str]) -> str:
    """List marks and rules show no text. A heading shows its own."""
    return f"\n{BREAK}{line['item'] or line['title'] or ''}{BREAK}"


@lru_cache(maxsize=4)
def cells_of(dialect: Dialect) -> Cells:
    return Cells(dialect)
