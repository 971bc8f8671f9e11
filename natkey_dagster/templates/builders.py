"""Tell the calls that can make a table from the rest, by reading their templates unparsed."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from natkey_dagster.templates.context import Trace
from natkey_dagster.templates.expander import Expander
from natkey_dagster.templates.non_tables import is_box, makes_no_table
from natkey_dagster.templates.tags import GAP, mark_tags
from natkey_dagster.templates.titles import MODULES

_OPENER = re.compile(r"(?:(?<!\{)\{\||\{\{\{!\}\}|<table\b|#tag:\s*+table)(.*)")
_TAG_NAME = re.compile(r"""^(?!.*[Tt]ype).*?['"]table['"](.*)""", re.M)
"""As a module gives it to mw.html. On a line that checks a type, it means a Lua table."""
_BOX_CLASS = re.compile(r"class\s*+=[^=|]*?(?:infobox|navbox|infocaseta|sidebar|mbox)")
_SUBSTITUTION = re.compile(r"\{\{\{[^{}|]*+\|(?:safe)?subst:\}\}\}", re.I)
_HEAD = re.compile(r"(?<!\{)\{\{(?!\{(?!\{))([^{}|]*+)(\{?)")
_IN_MODULE = re.compile(r"""['"]\w++:([^'"\n]++)['"]|\btitle\s*+=\s*+['"]([^'"\n]++)['"]""")
_ANY_PAGE = "#lst:"
"""Stands for a head that is only known once it is expanded."""


class Role(Enum):
    TABLE = auto()
    BOX = auto()
    OTHER = auto()
    """Text, a row, or the end of a table."""


class Verdict(NamedTuple):
    role: Role
    looked_up: frozenset[str]


class Builders:
    def __init__(self, expander: Expander) -> None:
        self._context, self._target = expander.context, expander.targets.of
        self._of_head = lru_cache(maxsize=10_000)(self._verdict)
        self._outline = lru_cache(maxsize=2000)(_outline)

    def verdict(self, call: str) -> Verdict:
        """A call in its arguments may make the table too."""
        first, *inner = [*map(self._of_head, dict.fromkeys(_heads(call)))] or [self._of_head("")]
        if first.role is not Role.OTHER:
            return first
        has_table = any(each.role is Role.TABLE for each in inner)
        looked_up = first.looked_up.union(*[each.looked_up for each in inner])
        return Verdict(Role.TABLE if has_table else Role.OTHER, looked_up)

    def _verdict(self, head: str) -> Verdict:
        """It makes a table if a page that it leads to does, unless a box is on the way."""
        trace = self._context.trace = Trace()
        role, waiting = self._read(head)
        seen = {head}
        while role is Role.OTHER and waiting:
            if (inner := waiting.pop()) not in seen:
                seen.add(inner)
                own, heads = self._read(inner)
                role = Role.TABLE if own is Role.TABLE else role
                waiting += heads
        return Verdict(role, frozenset(trace.looked_up))

    def _read(self, head: str) -> tuple[Role, list[str]]:
        """What the page itself shows of its role, and the heads of the calls that it makes."""
        if makes_no_table(head):
            return Role.BOX if is_box(head) else Role.OTHER, []
        target = self._target(head)
        if target is None or target.title is None:
            is_section = target is not None and target.subject.startswith(("#lst", "#section"))
            return Role.TABLE if is_section else Role.OTHER, []
        title, text = self._context.follow(target.title)
        if text is None or (target.rule and target.rule.is_own):
            return Role.TABLE if target.rule and target.rule.opens else Role.OTHER, []
        if is_box(title.text):
            return Role.BOX, []
        role, heads = self._outline(text, title.namespace == MODULES)
        return Role.OTHER if role is Role.BOX and not title.namespace else role, [*heads]


def _outline(text: str, is_module: bool) -> tuple[Role, tuple[str, ...]]:
    if is_module:
        named = _IN_MODULE.findall(text)
        heads = [template or f"#invoke:{module}" for module, template in named]
    else:
        text = mark_tags(text, is_transcluded=True)
        heads = [*_heads(text)]
    if opener := _OPENER.search(text) or (is_module and _TAG_NAME.search(text)):
        is_a_box = _BOX_CLASS.search(opener[1][:500]) and "wikitable" not in opener[1]
        return Role.BOX if is_a_box else Role.TABLE, tuple(heads)
    return Role.BOX if any(map(is_box, heads)) else Role.OTHER, tuple(heads)


def _heads(wikitext: str) -> Iterator[str]:
    for head, brace in _HEAD.findall(_SUBSTITUTION.sub("", wikitext.replace(GAP, ""))):
        is_function = ":" in head[1:] and not head.lstrip().lower().startswith(("#inv", "template"))
        yield _ANY_PAGE if brace and not is_function and not is_box(head) else head.strip()
