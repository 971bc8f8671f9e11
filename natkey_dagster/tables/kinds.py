"""Tell data tables from those that lay out a page, sum up its subject or lead to other pages."""

import re
from collections.abc import Mapping

from natkey_dagster.tables.table import Table

_INFOBOX = re.compile(r"infobox|infocaseta|infotaula|taxobox|sinottico|vcard|\bbiota\b")
_NAVIGATION = re.compile(r"navbox|navigation|navframe|succession|sidebar|\btoc\b|nowraplinks")
_LAYOUT = re.compile(r"presentation|multicol|col-begin|mbox|messagebox|metadata|cquote|gallery")
_FLOATS = re.compile(r"right")
_PROSE_LENGTH = 200


def kind_of(table: Table, attributes: Mapping[str, str], has_nested: bool = False) -> str:
    """data, layout, infobox or navigation: by what the table calls itself, then by its shape."""
    names = " ".join([attributes.get(name, "") for name in ("class", "role", "id")]).lower()
    has_names = table.width == 1 or any(len(set(row)) > 1 for row in table.header)
    has_names = has_names and bool(table.header)
    if _NAVIGATION.search(names) and not (has_names and "succession" not in names):
        return "navigation"
    if _INFOBOX.search(names) and not (has_names and table.width > 1):
        return "infobox"
    if has_names and not has_nested and "presentation" not in names:
        return "data"
    if _LAYOUT.search(names) or _is_layout(table, has_names, has_nested):
        return "layout"
    return "data"


def _is_layout(table: Table, has_names: bool, has_nested: bool) -> bool:
    if has_nested and len(table.rows) <= 2:
        return True
    return not has_names and len(table.rows) < 2
