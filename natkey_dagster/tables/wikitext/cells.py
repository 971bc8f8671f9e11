"""The visible text and the markup of one cell's wikitext."""

import re

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.table import Markup
from natkey_dagster.tables.templates.expansion import CALLED, templates_of
from natkey_dagster.tables.wikitext.hidden import remove_hidden
from natkey_dagster.tables.wikitext.links import Links, page_name
from natkey_dagster.tables.wikitext.preprocess import strip_tags
from natkey_dagster.tables.wikitext.styles import strip_styles

_SPECIAL = r"\[\]<&_\n\x01\x02\xad\u200b\u200e\u200f\ufeff"
_TEXT = rf"(?:[^{_SPECIAL}']++|'(?!'))*+"
_MARKED = re.compile(rf"[{_SPECIAL}]|''")
_ONE_LINK = re.compile(
    rf"(''|'''|)({_TEXT})(?:\[\[([^{_SPECIAL}{{}}>|:%#']++)(?:\|(?!\])({_TEXT}))?\]\]({_TEXT}))?\1"
)
_LINE_START = re.compile(r"\n(?:[*#:;]++|-{4,}+|(={1,6})([^\n]+)\1[ \t]*+(?=\n|\Z))")
_DEFINITION = re.compile(r"(\n[*#:]*+;[^:\n\[<]*+):")
_SWITCH = re.compile(r"__(?:NO|FORCE)?(?:TOC|EDITSECTION|GALLERY|INDEX)__")
_MAY_HIDE = re.compile(r"none|hidden|sortkey", re.I)


def render_cell(wikitext: str, dialect: Dialect) -> tuple[str, Markup | None]:
    """What a reader sees of the wikitext, and its markup unless it is plain text."""
    return render_expanded(templates_of(dialect).expand(strip_tags(wikitext)), dialect)


def render_expanded(text: str, dialect: Dialect) -> tuple[str, Markup | None]:
    """`render_cell` for wikitext whose comments, footnotes and templates are dealt with."""
    if not _MARKED.search(text):
        return " ".join(text.split()), None
    if not (simple := _ONE_LINK.fullmatch(text)):
        return _render_any(text, dialect)
    quotes, before, target, label, after = simple.groups("")
    shown = " ".join(f"{before}{label or target}{after}".split())
    links = (page_name(target),) if target else ()
    bold, italic = len(shown) * (quotes == "'''"), len(shown) * (quotes == "''")
    return shown, tuple.__new__(Markup, (links, 0, 0, bold, italic, 0, False))


def _render_any(text: str, dialect: Dialect) -> tuple[str, Markup | None]:
    templates = text.count(CALLED)
    if templates:
        text = text.replace(CALLED, "")
    if "<" in text and _MAY_HIDE.search(text):
        text = remove_hidden(text)
    if "\n" in text:
        text = _LINE_START.sub(r"\n\2", _DEFINITION.sub(r"\1 ", text))
    if "__" in text:
        text = _SWITCH.sub("", text)
    links = Links(dialect)
    shown, bold, italic, other = strip_styles(links.replace(text))
    if not shown and links.images:
        shown = strip_styles(" ".join(links.images))[0]
    counts = tuple(links.targets), len(links.images), templates, bold, italic, other, False
    return shown, tuple.__new__(Markup, counts) if any(counts) else None
