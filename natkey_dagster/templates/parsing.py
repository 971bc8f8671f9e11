"""Parse a Template page, with mwparserfromhell wherever it agrees with MediaWiki.

It does if every bracket is paired and it sees only calls, parameters and links: MediaWiki knows
no tags or tables at this stage, so a pipe within one still divides a call.
"""

import re
from collections.abc import Iterator
from typing import Any

from natkey_dagster.templates import brackets
from natkey_dagster.templates.syntax import CallNode, Node, Parameter, Part, Tree, tree_of
from natkey_dagster.templates.tags import GAP

_OTHER_MARKUP = "<>&:;*#/-\n" + GAP
_STAND_INS = "".join(map(chr, range(0xFDD0, 0xFDD0 + len(_OTHER_MARKUP))))
"""Unicode sets these aside for a program's own use."""
_HIDE, _SHOW = str.maketrans(_OTHER_MARKUP, _STAND_INS), str.maketrans(_STAND_INS, _OTHER_MARKUP)
_DISPUTED = re.compile(rf"^=|\n=|-\{{(?!\{{)|[{_STAND_INS}]")
"""Headings and variant markup hide pipes from MediaWiki alone."""
_NO_BRACKETS = re.compile(r"[^{}\[\]]+")
_INNERMOST = re.compile(r"\{\{\{\.++\}\}\}|\{\{\.++\}\}|(?<!\[)\[\[\.++\]\]")
_MAX_LEVELS = 20
"""mwparserfromhell stops looking for calls at a depth of about 30."""


class _DisagreementError(Exception):
    """mwparserfromhell took a bracket for text, such as that of a call with a link in its name."""


def parse_template(text: str) -> Tree:
    """The tree of a text whose tags are already marked."""
    if "{{" in text and not _DISPUTED.search(text) and _is_paired(text):
        import mwparserfromhell

        try:
            return _tree(mwparserfromhell.parse(text.translate(_HIDE), skip_style_tags=True))
        except _DisagreementError:
            pass
    return brackets.parse(text)


def _is_paired(text: str) -> bool:
    skeleton = _NO_BRACKETS.sub(".", text)
    for _ in range(_MAX_LEVELS):
        skeleton, count = _INNERMOST.subn(".", skeleton)
        if not count:
            break
    return not skeleton.strip(".")


def _tree(code: Any) -> Tree:
    return tree_of(_nodes(code))


def _nodes(code: Any) -> Iterator[Node]:
    text = ""
    for node in code.nodes:
        before, text, kind = text, "", type(node).__name__
        if kind == "Template":
            yield CallNode(_tree(node.name), tuple(map(_part, node.params)), before[-1:] == "\n")
        elif kind == "Argument":
            yield Parameter(_tree(node.name), _default(node.default))
        elif kind == "Wikilink":
            label = () if node.text is None else ("|", *_nodes(node.text))
            yield from ("[[", *_nodes(node.title), *label, "]]")
        elif kind == "Text" and _NO_BRACKETS.fullmatch(node.value):
            yield (text := node.value.translate(_SHOW))
        else:
            raise _DisagreementError


def _part(parameter: Any) -> Part:
    return Part(_tree(parameter.name) if parameter.showkey else None, _tree(parameter.value))


def _default(code: Any) -> Tree | None:
    """MediaWiki ends a default at the next pipe."""
    if code is not None and any("|" in text.value for text in code.filter_text(recursive=False)):
        raise _DisagreementError
    return None if code is None else _tree(code)
