"""The functions that a rule can apply to a value: `${1:country}`."""

import re
from collections.abc import Callable

from natkey_dagster.tables.templates import dates, units
from natkey_dagster.tables.templates.calls import Call, NotRenderedError

_DECIMAL = re.compile(r"([0-9]+)(\.[0-9]+)?")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?")
_EARLY_GAMES = re.compile(r"19[0-9]{2}\b")
_GROUP_BY_POINT = "ca da de el gl hr id nl ro sl sr tr vi"
_GROUP_BY_SPACE = "bg cs dsb eo es et fi fr hsb hu it lt lv nb no pl pt ru sk sv uk"
_SEPARATORS = {
    **dict.fromkeys(_GROUP_BY_POINT.split(), (".", ",")),
    **dict.fromkeys(_GROUP_BY_SPACE.split(), (" ", ",")),
}


def _group_digits(value: str, call: Call) -> str:
    """Numbers with the separators of the wiki's language, as {{formatnum:}} writes them."""
    thousands, point = _SEPARATORS.get(call.language, (",", "."))
    if call.get("2") == "R":
        return value.replace(thousands, "").replace(point, ".")

    def group(match: re.Match[str]) -> str:
        whole, fraction = match.groups("")
        ends = range(len(whole) % 3 or 3, len(whole) + 1, 3)
        groups = [whole[max(end - 3, 0) : end] for end in ends]
        return thousands.join(groups) + fraction.replace(".", point)

    signed = "−" + value[1:] if value.startswith("-") else value
    return value if "&#" in value else _DECIMAL.sub(group, signed)


def _olympic(code: str, call: Call) -> str:
    """The team of a code at the Games. ROC was the Republic of China in the last century."""
    if code == "ROC" and any(map(_EARLY_GAMES.match, call.arguments.values())):
        return call.countries.get(code, code)
    return call.countries.get(f"IOC:{code}") or call.countries.get(code, code)


def _numbers(call: Call) -> list[float]:
    words = [word.replace(",", "") for word in call.positional]
    if len(words) < 2 or not all(map(_PLAIN_NUMBER.fullmatch, words)):
        raise NotRenderedError
    return list(map(float, words))


def _percentage(_: str, call: Call) -> str:
    part, whole, *decimals = _numbers(call)
    places = min(max(int(sum(decimals)), 0), 9)
    return f"{100 * part / whole:.{places}f}%" if whole else "–"


def _change(_: str, call: Call) -> str:
    """From the first number to the second in per cent, or the other way with `invert`."""
    try:
        old, new = _numbers(call)[:2][:: -1 if call.get("invert") == "on" else 1]
    except NotRenderedError:
        return "NA"
    places = call.get("dec") if call.get("dec") in tuple("0123456789") else "2"
    return f"{100 * (new - old) / old:+.{places}f}%".replace("-", "−") if old else "NA"


def _winning_share(_: str, call: Call) -> str:
    won, lost, *tied = _numbers(call)
    played = won + lost + sum(tied)
    return f"{(won + sum(tied) / 2) / played:.3f}".removeprefix("0") if played else "–"


def _pairs(_: str, call: Call) -> str:
    """A row for each two unnamed arguments, a label and a number."""
    words = [call.get(str(at)) for at in range(1, len(call.arguments) + 1)]
    pairs = zip(words[::2], words[1::2], strict=False)
    return "".join(f"\n|-\n| {a}\n| {_group_digits(b, call)}" for a, b in pairs if a or b)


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
    "change": _change,
    "convert": units.convert,
    "coordinates": _coordinates,
    "country": lambda value, call: call.countries.get(value, value),
    "date": dates.show_date,
    "days": dates.days_between,
    "equal": lambda value, call: call.get("3" if value == call.get("2") else "4"),
    "hide": lambda value, call: "",
    "join": lambda value, call: value.join(call.positional),
    "lower": lambda value, call: value.lower(),
    "number": _group_digits,
    "olympic": _olympic,
    "pairs": _pairs,
    "percentage": _percentage,
    "second_date": dates.show_second_date,
    "switch": _switch,
    "unqualified": lambda value, call: value.partition(" (")[0] if "[" not in value else value,
    "upper": lambda value, call: value.upper(),
    "winning_share": _winning_share,
}
