"""{{convert}}: a measurement, and the same in a second unit with the template's own rounding."""

import math
import re
from functools import cache
from typing import NamedTuple

from natkey_dagster.resources import read_toml
from natkey_dagster.templates.rules.call import Call, NotRenderedError

_NUMBER = re.compile(r"[-−+]?(?=\.?[0-9])[0-9,]{0,24}(?:\.[0-9]{1,12})?")
_RANGES = {"-": "–", "–": "–", "to": " to ", "and": " and ", "or": " or ", "x": " × ", "by": " by "}
_MAX_PRECISION = 12


class Unit(NamedTuple):
    symbol: str
    name: str
    plural: str
    default: str
    """The unit to convert to if none is named."""
    scale: float
    offset: float = 0.0


@cache
def _units() -> dict[str, Unit]:
    rows = read_toml("templates/rules/units.toml").items()
    return {code: Unit(*row) for codes, row in rows for code in codes.split()}


def convert(abbreviation: str, call: Call) -> str:
    """`abbreviation` is "on" to show the first unit as its symbol."""
    words = call.positional
    if len(words) < 2:
        raise NotRenderedError
    is_range = len(words) > 3 and words[1] in _RANGES
    values, joint = (words[0:3:2], _RANGES[words[1]]) if is_range else (words[:1], "")
    code, *rest = words[3 if is_range else 1 :]
    unit = _units().get(code)
    if unit is None or not all(map(_NUMBER.fullmatch, values)):
        return f"{joint.join(values)} {code}"
    amounts = [(_value(value) + unit.offset) * unit.scale for value in values]
    decimals = max(map(_decimals, values))
    number = joint.join(f"{_value(value):,.{max(_decimals(value), 0)}f}" for value in values)
    first = f"{number} {_label(unit, number, abbreviation)}"
    if len(rest) > 1 and _NUMBER.fullmatch(rest[0]) and rest[1] in _units():  # 6|ft|2|in
        unit, decimals = _units()[rest[1]], max(_decimals(rest[0]), 0) + 1
        amounts[0] += _value(rest[0]) * unit.scale
        first += f" {rest[0]} {_label(unit, rest[0], abbreviation)}"
        rest = rest[2:] if rest[2:] and not _NUMBER.fullmatch(rest[2]) else ["", *rest[2:]]
        rest[0] = rest[0] or _units()[code].default
    codes = rest[0] if rest and not _NUMBER.fullmatch(rest[0]) else unit.default
    targets = [_units()[code] for code in codes.split() if code in _units()]
    asked = int(rest[-1]) if rest and re.fullmatch("-?[0-9]", rest[-1]) else None
    results = [
        (joint.join(_rounded(amount, unit, to, decimals, asked) for amount in amounts), to.symbol)
        for to in targets
    ]
    return _arrange(number, first, results, call).replace("-", "−")


def _arrange(number: str, first: str, results: list[tuple[str, str]], call: Call) -> str:
    display = call.get("disp")
    if display.startswith("table"):
        return "\n|".join([number, *(value for value, _ in results)])
    if call.get("sp") == "us":
        first = first.replace("metre", "meter").replace("litre", "liter")
    second = "; ".join(map(" ".join, results))
    if not second:
        return first
    if display in ("number", "output number only"):
        return results[0][0]
    if display in ("out", "output only"):
        return second
    if "flip" in (display, call.get("order")):
        first, second = second, first
    return f"{first} or {second}" if display == "or" else f"{first} ({second})"


def _label(unit: Unit, number: str, abbreviation: str) -> str:
    if abbreviation in ("on", "in") or not unit.name:
        return unit.symbol
    return unit.name if number == "1" else unit.plural or unit.name + "s"


def _value(number: str) -> float:
    return float(number.replace(",", "").replace("−", "-"))


def _decimals(number: str) -> int:
    """Digits after the point, or minus the zeros that end a whole number."""
    whole, point, fraction = number.replace(",", "").partition(".")
    return len(fraction) if point else len(whole.rstrip("0") or whole) - len(whole)


def _rounded(amount: float, unit: Unit, to: Unit, decimals: int, asked: int | None) -> str:
    """As precise as the input was, and to two significant figures at least."""
    value = amount / to.scale - to.offset
    if asked is not None:
        decimals = asked
    elif unit.offset or to.offset:
        decimals = max(decimals, 0)
    elif value:
        # Whole metres and kilograms give whole feet and pounds.
        step = 1 if to.symbol in ("ft", "lb") and decimals <= 0 else 2 * to.scale
        comparable = math.floor(decimals + math.log10(step / unit.scale))
        decimals = max(comparable, 1 - math.floor(math.log10(abs(value))))
    return f"{round(value, decimals):,.{min(max(decimals, 0), _MAX_PRECISION)}f}"
