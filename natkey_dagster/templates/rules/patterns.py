"""The small language in which a rule says what a template shows. See docs/reading-tables.md."""

import re
from collections.abc import Callable, Iterable, Iterator

from natkey_dagster.errors import InputError
from natkey_dagster.templates.rules.call import Call
from natkey_dagster.templates.rules.functions import FUNCTIONS

Part = Callable[[Call, str], str | None]
"""Gives a part's text for a call and the current repeat number, or None if it is not filled."""

_TOKEN = re.compile(r"(\$\{[^{}]*\}|<\?|\?>|<#|#>)")
_PLACEHOLDER = re.compile(r'\$\{((?:"[^"]*"|[^:"])*)(?::(\w+))?\}')
_CHOICE = re.compile(r'"[^"]*"|[^|]+')
_NUMBER = re.compile(r"[0-9]{1,9}")


def compile_rule(patterns: list[str]) -> Callable[[Call], str]:
    """A rule shows the first pattern whose first placeholder is filled, or else its last one."""
    *guarded, last = [_sequence(_TOKEN.split(pattern)[::-1], "") for pattern in patterns]

    def show(call: Call) -> str:
        for parts in guarded:
            if (text := _join_if_filled(parts, call, "")) is not None:
                return text
        return _join(last, call, "")

    return show


def names_in(patterns: list[str]) -> Iterator[str]:
    """The arguments that the patterns mention. In each, # stands for a number or a code."""
    for token in _TOKEN.findall("".join(patterns)):
        if placeholder := _PLACEHOLDER.fullmatch(token):
            for choice in map(str.strip, _CHOICE.findall(placeholder[1])):
                if choice != "#" and not choice.startswith('"') and not choice.endswith("*"):
                    yield choice.replace("##", "#").partition("=")[0].strip("!?")


def any_name(names: Iterable[str]) -> re.Pattern[str]:
    """Matches these names of arguments, in which * stands for any text as well."""
    wild = {r"_\#": "_.+", r"\#": "[0-9]+", r"\*": ".*"}
    escaped = "|".join(map(re.escape, names))
    return re.compile(re.sub(r"_\\#|\\[#*]", lambda mark: wild[mark[0]], escaped), re.S)


def _sequence(tokens: list[str], end: str) -> list[str | Part]:
    """Take text and parts off the reversed tokens, up to the end of a section."""
    parts: list[str | Part] = []
    while tokens:
        token = tokens.pop()
        if token == "<?":
            parts.append(_optional(_sequence(tokens, "?>")))
        elif token == "<#":
            first = next((later for later in reversed(tokens) if later.startswith("${")), "")
            parts.append(_repeated(_sequence(tokens, "#>"), _codes if "_#" in first else _numbers))
        elif token in ("?>", "#>"):
            if token != end:
                raise InputError(f"{token} closes nothing")
            return parts
        elif token:
            parts.append(_placeholder(token) if token.startswith("${") else token)
    if end:
        raise InputError(f"{end} is missing")
    return parts


def _join(parts: list[str | Part], call: Call, number: str) -> str:
    return "".join([p if isinstance(p, str) else p(call, number) or "" for p in parts])


def _join_if_filled(parts: list[str | Part], call: Call, number: str) -> str | None:
    for at, part in enumerate(parts):
        if not isinstance(part, str):
            if (text := part(call, number)) is None:
                return None
            return _join([*parts[:at], text, *parts[at + 1 :]], call, number)
    return _join(parts, call, number)


def _optional(parts: list[str | Part]) -> Part:
    return lambda call, number: _join_if_filled(parts, call, number)


def _repeated(parts: list[str | Part], numbers_of: Callable[[Call], list[str]]) -> Part:
    def repeat(call: Call, _: str) -> str | None:
        return "".join([_join_if_filled(parts, call, n) or "" for n in numbers_of(call)]) or None

    return repeat


def _numbers(call: Call) -> list[str]:
    """Argument 0 is the template's name, not one that was written."""
    numbers = {n for name in call.arguments if name != "0" for n in _NUMBER.findall(name)}
    return sorted(numbers, key=int)


def _codes(call: Call) -> list[str]:
    """What follows the underscore in names such as gold_NOR, in the order of writing."""
    return [*dict.fromkeys([name.partition("_")[2] for name in call.arguments if "_" in name])]


def _placeholder(token: str) -> Part:
    match = _PLACEHOLDER.fullmatch(token)
    if match is None or (match[2] and match[2] not in FUNCTIONS):
        raise InputError(f"cannot read {token}; the functions are {', '.join(sorted(FUNCTIONS))}")
    choices = [_choice(choice.strip()) for choice in _CHOICE.findall(match[1])]
    function = FUNCTIONS.get(match[2])

    def fill(call: Call, number: str) -> str | None:
        for choice in choices:
            if (value := choice(call, number)) is not None:
                return function(value, call) if function else value
        return function("", call) if function and not choices else None

    return fill


def _choice(name: str) -> Part:
    if name.startswith('"'):
        return lambda call, number: name[1:-1]
    if name == "#":
        return lambda call, number: number
    if name == "##":
        return lambda call, number: call.arguments.get(number) or None
    if name.startswith("!"):
        opposite = _choice(name[1:])
        return lambda call, number: "" if opposite(call, number) is None else None
    if name.endswith("?"):
        return lambda call, number: call.arguments.get(name[:-1].replace("#", number))
    if name.endswith("*"):
        return lambda call, number: "" if name[:-1] in call.stems else None
    if "=" in name:
        key, _, wanted = name.partition("=")
        return lambda call, number: "" if call.get(key).lower().startswith(wanted) else None
    if "#" in name:
        return lambda call, number: call.arguments.get(name.replace("#", number)) or None
    return lambda call, number: call.arguments.get(name) or None
