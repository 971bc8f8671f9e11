"""The numbers that templates write or compute."""

import re

from natkey_dagster.templates.rules.arithmetic import evaluate
from natkey_dagster.templates.rules.call import Call, NotRenderedError

_DECIMAL = re.compile(r"([0-9]+)(\.[0-9]+)?")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?")
_PLACES = tuple("0123456789")
_ORDINALS = {"1": "st", "2": "nd", "3": "rd"}
_GROUP_BY_POINT = "ca da de el gl hr id nl ro sl sr tr vi"
_GROUP_BY_SPACE = "bg cs dsb eo es et fi fr hsb hu it lt lv nb no pl pt ru sk sv uk"
_SEPARATORS = {
    **dict.fromkeys(_GROUP_BY_POINT.split(), (".", ",")),
    **dict.fromkeys(_GROUP_BY_SPACE.split(), (" ", ",")),
}


def group_digits(value: str, call: Call) -> str:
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


def _numbers(call: Call) -> list[float]:
    words = [word.replace(",", "") for word in call.positional]
    if len(words) < 2 or not all(map(_PLAIN_NUMBER.fullmatch, words)):
        raise NotRenderedError
    return list(map(float, words))


def percentage(_: str, call: Call) -> str:
    part, whole, *decimals = _numbers(call)
    places = min(max(int(sum(decimals)), 0), 9)
    return f"{100 * part / whole:.{places}f}%" if whole else "–"


def change(_: str, call: Call) -> str:
    """From the first number to the second in per cent, or the other way with `invert`."""
    try:
        old, new = _numbers(call)[:2][:: -1 if call.get("invert") == "on" else 1]
    except NotRenderedError:
        return "NA"
    places = call.get("dec") if call.get("dec") in _PLACES else "2"
    return f"{100 * (new - old) / old:+.{places}f}%".replace("-", "−") if old else "NA"


def winning_share(_: str, call: Call) -> str:
    won, lost, *tied = _numbers(call)
    played = won + lost + sum(tied)
    return f"{(won + sum(tied) / 2) / played:.3f}".removeprefix("0") if played else "–"


def share_won(_: str, call: Call) -> str:
    played, won, *_others = _numbers(call)
    return f"{100 * won / played:.2f}" if played else "—"


def rounded(value: str, call: Call) -> str:
    """An expression to as many places as the second argument says."""
    places = call.get("2") if call.get("2") in _PLACES else "0"
    return group_digits(f"{float(evaluate(f'({value}) round {places}')):.{places}f}", call)


def ordinal(value: str, _: Call) -> str:
    return value + ("th" if value[-2:-1] == "1" else _ORDINALS.get(value[-1:], "th"))
