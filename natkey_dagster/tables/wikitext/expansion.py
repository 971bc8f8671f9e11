"""Expand template calls by rule. A call without a rule keeps a canonical text."""

import re
from contextlib import suppress
from functools import lru_cache

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.limits import MAX_GROWTH, check_limit
from natkey_dagster.tables.memo import Memo
from natkey_dagster.templates.calls import WHOLE_CALL, find_calls, split_call
from natkey_dagster.templates.rules.call import Call, NotRenderedError
from natkey_dagster.templates.rules.rules import Rule, rules_of, spaced

CALLED = "\x01"
"""Precedes what a call expanded to, so that a cell can count its templates."""

INVOKE = "#invoke:"

_CANONICAL = str.maketrans({"|": "&#124;", "!": "&#33;", "\n": " "})
_LINK_OR_MARK = re.compile(r"(\[\[[^\[\]\n]*+\]\])|[|!\n]")
_FIXED_TEXT = 10_000
"""What a rule may show beside its arguments."""
_PREFIXES = ("template", "subst", "safesubst", "msg")


class Templates:
    """Expands the calls of one wiki, each distinct call once."""

    def __init__(self, dialect: Dialect) -> None:
        self._language = dialect.language
        self._prefixes = {*_PREFIXES, dialect.template_namespace} - {""}
        self._rules = rules_of(dialect.templates, dialect.language)
        self._calls = Memo(self._expand_call)
        self._names = Memo(self._look_up, 500_000)

    def expand(self, text: str) -> str:
        if text.find("{", 1) < 0:  # One character is found twenty times quicker than two.
            return text
        pieces = WHOLE_CALL.split(text)
        between = "".join(pieces[::2])
        if between.find("{", 1) < 0 or "{{" not in between:
            pieces[1::2] = map(self._calls.__getitem__, pieces[1::2])
            return "".join(pieces)
        pieces, done = [], 0
        for start, end in find_calls(text):
            pieces += text[done:start], self._calls[text[start:end]]
            done = end
        return "".join([*pieces, text[done:]])

    def rule(self, name: str) -> Rule | None:
        """The rule for a name as it is written in a call."""
        return self._names[name][1]

    def _look_up(self, written: str) -> tuple[str, Rule | None, str, str | None]:
        """A call's plain name, its rule, its argument 0, and what follows a function's colon."""
        name = written.strip()
        prefix, colon, rest = name.partition(":")
        if colon and prefix.strip().lower() in self._prefixes:
            name = rest.strip()
            prefix, colon, rest = name.partition(":")
        if colon and (function := self._rules.by_name.get(prefix.lower() + ":")):
            return name, function, prefix, rest.strip()
        name = spaced(name)
        if name.lower().startswith(INVOKE):
            return name, None, name, None
        return name[:1].upper() + name[1:], *self._rules.find(name), None

    def _expand_call(self, source: str) -> str:
        if source.startswith("{{{") and source.endswith("}}}"):
            _, *default = split_call(source[3:-3])
            return self.expand("".join(default[0])) if default else _one_cell(source)
        head, *parts = split_call(source[2:-2])
        name, rule, zero, first = self._names[self._argument("".join(head))]
        if rule is None and parts and name.lower().startswith(INVOKE):
            rule, zero = self._module(name[len(INVOKE) :], "".join(parts[0]).strip())
            parts = parts[1:] if rule else parts
        if first is None:
            arguments = self._arguments(parts)
        else:  # A parser function takes its arguments by position, equals signs and all.
            values = [first, *(self._argument("".join(part)) for part in parts)]
            arguments = {str(position): value for position, value in enumerate(values, 1)}
        if rule is not None:
            call = Call({"0": zero, **arguments}, self._language, self._rules.countries)
            with suppress(NotRenderedError):
                text = rule.show(call)
                room = MAX_GROWTH * len(source) + _FIXED_TEXT
                check_limit(len(text), room, "characters from a template")
                return _placed(text, rule, first is not None)
        if first is not None:
            arguments = {str(at): value for at, value in enumerate(values[1:], 1)}
        return CALLED + _canonical(name, arguments)

    def _module(self, module: str, function: str) -> tuple[Rule | None, str]:
        """A module's function reads as the template of both names, or of the module's name."""
        rule, zero = self._rules.find(spaced(module))
        if function in ("", "main") or (rule and rule.starts_line):
            return rule, zero
        return self._rules.find(spaced(f"{module} {function}"))

    def _arguments(self, parts: list[tuple[str, str, str]]) -> dict[str, str]:
        arguments = {}
        position = 0
        for name, equals, value in parts:
            if not equals:
                position += 1
                name, value = str(position), name
            arguments[name.strip()] = self._argument(value) if "{{" in value else value.strip()
        return arguments

    def _argument(self, text: str) -> str:
        return self.expand(text.strip()).replace(CALLED, "")


def _placed(text: str, rule: Rule, is_function: bool) -> str:
    """A table, and a row after other text, begin on a new line; {{!}} is a pipe where it stands."""
    if text.startswith("{|"):
        return "\n{|" + CALLED + text[2:]
    if rule.starts_line and len(text) > 2:
        return "\n" + text
    return text if rule.starts_line or is_function else CALLED + text


def _canonical(name: str, arguments: dict[str, str]) -> str:
    """The same text for calls that differ only in spacing, empty options or their order."""
    positional: list[str] = []
    while str(len(positional) + 1) in arguments:
        positional.append(arguments.pop(str(len(positional) + 1)))
    named = [f"{key}={value}" for key, value in sorted(arguments.items()) if value]
    return "{{" + _one_cell("|".join([name, *positional, *named])) + "}}"


def _one_cell(text: str) -> str:
    """Escape what would divide a cell, but leave links whole."""
    if "[[" not in text:
        return text.translate(_CANONICAL)
    return _LINK_OR_MARK.sub(lambda match: match[1] or match[0].translate(_CANONICAL), text)


@lru_cache(maxsize=4)
def templates_of(dialect: Dialect) -> Templates:
    return Templates(dialect)
