"""The functions that a rule can apply to a value: `${1:country}`."""

import re
from collections.abc import Callable

from natkey_dagster.templates.rules import arithmetic, dates, numbers, units
from natkey_dagster.templates.rules.call import Call

_EARLY_GAMES = re.compile(r"19[0-9]{2}\b")


def _olympic(code: str, call: Call) -> str:
    """The team of a code at the Games. ROC was the Republic of China in the last century."""
    if code == "ROC" and any(map(_EARLY_GAMES.match, call.arguments.values())):
        return call.countries.get(code, code)
    return call.countries.get(f"IOC:{code}") or call.countries.get(code, code)


def _pairs(_: str, call: Call) -> str:
    """A row for each two unnamed arguments, a label and a number."""
    words = [call.get(str(at)) for at in range(1, len(call.arguments) + 1)]
    pairs = zip(words[::2], words[1::2], strict=False)
    return "".join(f"\n|-\n| {a}\n| {numbers.group_digits(b, call)}" for a, b in pairs if a or b)


def _coordinates(_: str, call: Call) -> str:
    """Either degrees, minutes and seconds before each compass point, or two signed decimals."""
    words = [word for word in call.positional if ":" not in word]
    if len(words) == 2:
        sides = zip(words, ("NS", "EW"), strict=True)
        return " ".join(f"{word.lstrip('-')}°{ends[word[0] == '-']}" for word, ends in sides)
    shown, marks = "", iter("°′″")
    for word in words:
        if word in ("N", "S", "E", "W"):
            shown, marks = f"{shown}{word} ", iter("°′″")
        else:
            shown += word + next(marks, "")
    return shown.strip()


def _switch(value: str, call: Call) -> str:
    """The branch for the value. Cases without a branch fall through; the last is the default."""
    found, default = False, ""
    for position, argument in call.arguments.items():
        case, equals, branch = map(str.strip, argument.partition("="))
        if position in ("0", "1"):
            continue
        found = found or case == value
        if equals and found:
            return branch
        if not equals or case == "#default":
            default = branch if equals else case
    return default


FUNCTIONS: dict[str, Callable[[str, Call], str]] = {
    "age": dates.years_between,
    "change": numbers.change,
    "convert": units.convert,
    "coordinates": _coordinates,
    "country": lambda value, call: call.countries.get(value, value),
    "date": dates.show_date,
    "days": dates.days_between,
    "equal": lambda value, call: call.get("3" if value == call.get("2") else "4"),
    "expression": lambda value, call: arithmetic.evaluate(value),
    "hide": lambda value, call: "",
    "join": lambda value, call: value.join(call.positional),
    "lower": lambda value, call: value.lower(),
    "month": dates.month_name,
    "number": numbers.group_digits,
    "olympic": _olympic,
    "ordinal": numbers.ordinal,
    "pairs": _pairs,
    "percentage": numbers.percentage,
    "round": numbers.rounded,
    "second_date": dates.show_second_date,
    "share_won": numbers.share_won,
    "switch": _switch,
    "unqualified": lambda value, call: value.partition(" (")[0] if "[" not in value else value,
    "upper": lambda value, call: value.upper(),
    "winning_share": numbers.winning_share,
    "years_and_days": dates.years_and_days,
}
