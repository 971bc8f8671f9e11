"""The text of a call that is not run: what its rule shows, or else its canonical text."""

import re
from contextlib import suppress

from natkey_dagster.errors import LimitError
from natkey_dagster.templates.frames import Arguments
from natkey_dagster.templates.limits import MAX_RULE_GROWTH, RULE_TEXT
from natkey_dagster.templates.rules.call import Call, NotRenderedError
from natkey_dagster.templates.rules.rules import Rules
from natkey_dagster.templates.tags import DELIMITER, with_tags_hidden
from natkey_dagster.templates.targets import Target

_ESCAPES = str.maketrans({"|": "&#124;", "!": "&#33;", "\n": " "})
_UNTRIMMED = "\x02"
"""Shows nothing. After it, a list mark begins a line only if the rule says so."""
_LINK_OR_MARK = re.compile(r"(\[\[[^\[\]\n]*+\]\])|[|!\n]")


def values_of(target: Target, given: Arguments) -> dict[str, str]:
    """A parser function takes its arguments by position, equals signs and all."""
    if target.title is None:
        return {str(at): value for at, value in enumerate([given.first, *given.rest()], 1)}
    parts = given.parts[1:] if target.is_invocation and target.rule else given.parts
    values, position = {}, 0
    for name, value in parts:
        position += name is None
        key = str(position) if name is None else given.text(name)
        text = value if isinstance(value, str) else given.text(value)
        values[key] = (with_tags_hidden(text) if DELIMITER in text else text).strip()
    return values


def by_rule(target: Target, values: dict[str, str], rules: Rules, language: str) -> str | None:
    """A row begins on a new line, wherever its call stands."""
    if target.rule is not None:
        with suppress(NotRenderedError):
            call = Call({"0": target.rule_argument, **values}, language, rules.countries)
            text = target.rule.show(call)
            if len(text) > RULE_TEXT:
                _check_growth(text, values)
            if text.lstrip().startswith(("*", "#", ":", ";")):
                return _UNTRIMMED + text
            return "\n" + text if target.rule.starts_line and len(text) > 2 else text
    return None


def _check_growth(text: str, values: dict[str, str]) -> None:
    room = MAX_RULE_GROWTH * sum(map(len, [*values, *values.values()])) + RULE_TEXT
    if len(text) > room:
        raise LimitError(f"more than {room:,} characters from a template")


def canonical_text(target: Target, given: Arguments) -> str:
    """The same text for calls that differ only in spacing, empty options or their order."""
    values = values_of(target._replace(rule=None), given)
    positional: list[str] = []
    while str(len(positional) + 1) in values:
        positional.append(values.pop(str(len(positional) + 1)))
    named = [f"{key}={value}" for key, value in sorted(values.items()) if value]
    words = positional[1:] if target.title is None else positional + named
    return "{{" + in_one_cell("|".join([target.name, *words])) + "}}"


def in_one_cell(text: str) -> str:
    """Escape what would divide a cell, but leave links whole."""
    if "[[" not in text:
        return text.translate(_ESCAPES)
    return _LINK_OR_MARK.sub(lambda match: match[1] or match[0].translate(_ESCAPES), text)
