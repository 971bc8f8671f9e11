"""Put the text of each call in a source in its place."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.wikitext.preprocess import strip_tags
from natkey_dagster.templates.calls import split_at_calls
from natkey_dagster.templates.context import NO_REVISION, Revision
from natkey_dagster.templates.expander import Expander
from natkey_dagster.templates.fallback import in_one_cell
from natkey_dagster.templates.limits import MAX_STEPS_PER_SOURCE, MAX_STEPS_PER_TEMPLATE
from natkey_dagster.templates.rules.rules import rules_of
from natkey_dagster.templates.tags import GAP, restore_tags
from natkey_dagster.templates.targets import Target
from natkey_dagster.templates.titles import Namespaces

CALLED = "\x01"
"""Precedes what a call expanded to, so that a cell can count its templates."""
_HEAD = re.compile(r"^(?:[^|]*#invoke:[^|]*+\|)?[^|]*+")
"""A call up to its arguments: the template's name, or the module's and the function's."""


def new_expander(dialect: Dialect, texts: Mapping[str, str]) -> Expander:
    rules = rules_of(dialect.templates, dialect.language)
    return Expander(texts, dialect.language, Namespaces(dialect.namespaces), rules)


class ByRule:
    """For a wiki without templates. It keeps no accounts, so a repeated call costs one look-up."""

    def __init__(self, dialect: Dialect) -> None:
        self.expander = new_expander(dialect, {})
        self._texts = Memo(self._text)
        self._local: list[str] = []

    def expand(self, source: str, revision: Revision = NO_REVISION) -> str:
        text = strip_tags(source)
        if text.find("{", 1) < 0:  # One character is found twenty times quicker than two.
            return text
        while self._local:
            self._texts.pop(self._local.pop(), None)
        self.expander.context.revision = revision
        pieces = split_at_calls(text)
        pieces[1::2] = map(self._texts.__getitem__, pieces[1::2])
        return "".join(pieces)

    def _text(self, call: str) -> str:
        if ruled := self.expander.flat_call_by_rule(call):
            return _placed(*ruled)
        text, trace, target = self.expander.outcome(call)
        if trace.is_local:
            self._local.append(call)
        return _placed(text, target)


@lru_cache(maxsize=4)
def by_rule(dialect: Dialect) -> ByRule:
    return ByRule(dialect)


class Expansion(NamedTuple):
    pieces: list[str]
    """The source's own text and that of its calls, by turns."""
    looked_up: set[str]
    fallbacks: Counter[tuple[str, str]]


def run_calls(pieces: list[str], expander: Expander) -> Expansion:
    """Run the calls of a source whose tags are marked, and that is split at its calls.

    A call is charged what it once cost even if it is cached, so the cache changes no result.
    """
    expansion = Expansion(pieces.copy(), set(), Counter())
    spent: dict[str, int] = defaultdict(int)
    texts, total = {"": ""}, 0
    for call, count in Counter(filter(None, pieces[1::2])).items():
        head = _HEADS[call]
        is_late = total >= MAX_STEPS_PER_SOURCE or spent[head] >= MAX_STEPS_PER_TEMPLATE
        outcome = expander.fallen_back(call) if is_late else expander.outcome(call)
        trace = outcome.trace
        spent[head] += trace.steps + trace.inner_steps
        total += trace.steps + trace.inner_steps
        expansion.looked_up.update(trace.looked_up)
        for fallback in trace.fallbacks:
            expansion.fallbacks[fallback] += count
        texts[call] = _placed(_PLAIN[outcome.text], outcome.target)
    expansion.pieces[::2] = map(_PLAIN.__getitem__, pieces[::2])
    expansion.pieces[1::2] = map(texts.__getitem__, pieces[1::2])
    return expansion


def _plain(text: str) -> str:
    return strip_tags(restore_tags(text.replace(GAP, "")))


_PLAIN = Memo(_plain)
_HEADS: Memo[str, str] = Memo(lambda call: _HEAD.findall(call)[0])


def _placed(text: str, target: Target | None) -> str:
    """A table begins on a new line, and no mark may come between a line's start and its markup."""
    stripped = text.lstrip()
    if stripped.startswith("{|"):
        return f"\n{{|{CALLED} {stripped[2:]}"
    if text.startswith(("*", "#", ":", ";")):
        text = "\n" + text
    if target is None:
        return in_one_cell(text) if text.startswith("{{{") else text
    if target.title is None and not text.startswith("{{"):
        return text
    return text if stripped.startswith(("|", "!")) else CALLED + text
