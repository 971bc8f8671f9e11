"""The numbers that templates write or compute."""

import math
import re
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal

from natkey_dagster.templates.arithmetic import evaluate
from natkey_dagster.templates.rules.call import Call, NotRenderedError

_DECIMAL = re.compile(r"([0-9]+)(\.[0-9]+)?")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?")
_PLACES = tuple("0123456789")
_ORDINALS = {"1": "st", "2": "nd", "3": "rd"}
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
_GROUP_BY_POINT = "ca da de el gl hr id nl ro sl sr tr vi"
_GROUP_BY_SPACE = "bg cs dsb eo es et fi fr hsb hu it lt lv nb no pl pt ru sk sv uk"
_SEPARATORS = {
    **dict.fromkeys(_GROUP_BY_POINT.split(), (".", ",")),
    **dict.fromkeys(_GROUP_BY_SPACE.split(), (" ", ",")),
}


def number_in(text: str) -> float | None:
    text = text.strip(" \x02").replace(",", "").replace("−", "-")
    return float(text) if _PLAIN_NUMBER.fullmatch(text) else None


def fixed(value: float, places: int, sign: str = "") -> str:
    """With thousands separators and a minus sign. Halves go away from zero, as in MediaWiki."""
    exact = _ROUNDING.quantize(Decimal(f"{value:.14g}"), Decimal(1).scaleb(-places))
    return f"{exact:{sign}z,f}".replace("-", "−")


def group_digits(value: str, call: Call) -> str:
    """Numbers with the separators of the wiki's language, as {{formatnum:}} writes them."""
    thousands, point = _SEPARATORS.get(call.language, (",", "."))
    if call.arguments.get("2") == "R" == call.get("2"):
        return value.replace(thousands, "").replace(point, ".")

    def group(match: re.Match[str]) -> str:
        whole, fraction = match.groups("")
        ends = range(len(whole) % 3 or 3, len(whole) + 1, 3)
        groups = [whole[max(end - 3, 0) : end] for end in ends]
        return thousands.join(groups) + fraction.replace(".", point)

    signed = "−" + value[1:] if value.startswith("-") else value
    return value if "&#" in value else _DECIMAL.sub(group, signed)


def _numbers(call: Call, at_most: int) -> list[float]:
    numbers = [number_in(word) for word in call.unnamed(at_most)]
    if len(numbers) < 2 or None in numbers:
        raise NotRenderedError
    return [number or 0 for number in numbers]


def _places(written: str, usual: int) -> int:
    if written and written not in _PLACES:
        raise NotRenderedError
    return int(written or usual)


def percentage(_: str, call: Call) -> str:
    part, whole = _numbers(call, 2)
    if not whole:
        return "–"
    text = fixed(100 * part / whole, _places(call.get("3"), 0))
    is_padded = call.get("pad") or "." not in text
    return (text if is_padded else text.rstrip("0").rstrip(".")) + "%"


def change(_: str, call: Call) -> str:
    """From the first number to the second in per cent, or the other way with `invert`."""
    places, is_inverted = _places(call.get("dec"), 2), call.get("invert") == "on"
    old, new = (number_in(call.get(at)) for at in ("21" if is_inverted else "12"))
    if not old or new is None:
        return "NA"
    return fixed(100 * (new - old) / old, places, "+" * (new != old)) + "%"


def winning_share(_: str, call: Call) -> str:
    won, lost, *tied = _numbers(call, 3)
    played = won + lost + sum(tied)
    return fixed((won + sum(tied) / 2) / played, 3).removeprefix("0") if played else "–"


def share_won(_: str, call: Call) -> str:
    played, won = number_in(games_played("", call)), number_in(call.get("2")) or 0
    return fixed(100 * won / played, _places(call.get("decimals"), 2)) if played else "—"


def games_played(_: str, call: Call) -> str:
    return call.get("1") or fixed(sum(number_in(call.get(at)) or 0 for at in "234"), 0)


def goal_difference(_: str, call: Call) -> str:
    scored, conceded = (number_in(call.get(name)) for name in ("for", "against"))
    return "—" if scored is None or conceded is None else fixed(scored - conceded, 0, "+")


def rounded(value: str, call: Call) -> str:
    """An expression to as many places as the second argument says."""
    return fixed(computed(value), _places(call.get("2"), 0))


def ordinal(value: str, _: Call) -> str:
    if not value.isdecimal():
        raise NotRenderedError
    return value + ("th" if value[-2:-1] == "1" else _ORDINALS.get(value[-1:], "th"))


def measured(value: str, call: Call) -> str:
    """A value with its uncertainty and power of ten."""
    text, plus, minus = value.replace("-", "−"), call.get("2"), call.get("3")
    if minus:
        text += f"<sup>+{plus.lstrip('+')}</sup><sub>−{minus.lstrip('-−')}</sub>"
    elif plus:
        text += plus if plus.startswith("(") else f"±{plus}"
    if power := call.get("e").replace("-", "−"):
        text = f"({text})" if "±" in text else text
        text += f"×10<sup>{power}</sup>"
    return text


def duration(_: str, call: Call) -> str:
    """Hours, minutes and seconds, by name or place, or already written with colons."""
    parts = [call.get(name) or call.get(place) for name, place in zip("hms", "123", strict=True)]
    if ":" in parts[0] and not any(parts[1:]):
        return parts[0]
    if not any(parts) or any(number_in(part or "0") is None for part in parts):
        raise NotRenderedError
    hours, minutes, seconds = (part or "0" for part in parts)
    whole, point, fraction = seconds.partition(".")
    start = f"{hours}:{minutes:0>2}" if number_in(hours) else minutes.lstrip("0") or "0"
    return f"{start}:{whole:0>2}{point}{fraction}"


def computed(expression: str) -> float:
    with suppress(ValueError):
        if (value := evaluate(expression)) is not None and math.isfinite(value):
            return value
    raise NotRenderedError
