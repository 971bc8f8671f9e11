"""{{convert}}: a measurement, and the same in a second unit with the template's own rounding."""

import math
import re
from functools import cache
from typing import NamedTuple

from natkey_dagster.resources import read_toml
from natkey_dagster.templates.rules.call import Call, NotRenderedError
from natkey_dagster.templates.rules.numbers import fixed

_NUMBER = re.compile(r"[-−+]?(?=\.?[0-9])[0-9,]{0,18}(?:\.[0-9]{1,12})?")
_PRECISION = re.compile("-?[0-9]")
_RANGES = {"-": "–", "–": "–", "to": " to ", "and": " and ", "or": " or ", "by": " by "}
_SYMBOLS = {"on": (1, 1), "off": (0, 0), "in": (1, 0), "out": (0, 1), "": (0, 1)}
"""For each `abbr`, whether the first and the second unit are shown as symbols."""
_MAX_PRECISION = 12


class Unit(NamedTuple):
    symbol: str
    name: str
    plural: str
    default: str
    """The unit to convert to if none is named."""
    scale: float
    offset: float = 0.0


Quantity = tuple[str, Unit]


@cache
def _units() -> dict[str, Unit]:
    rows = read_toml("templates/rules/units.toml").items()
    return {code: Unit(*row) for codes, row in rows for code in codes.split()}


def _unit(code: str) -> Unit:
    if code not in _units():
        raise NotRenderedError
    return _units()[code]


def convert(abbreviation: str, call: Call) -> str:
    """`abbreviation` is the template's `abbr`."""
    words = call.unnamed()
    try:
        return _converted(words, abbreviation, call)
    except NotRenderedError:
        if not (words and call.get("disp").startswith("table")):
            raise
        # It must still fill two cells, or the rest of its row would shift.
        return f"{words[0]}\n| " + "&#124;".join(["&#123;&#123;Convert", *words]) + "&#125;&#125;"


def _converted(words: list[str], abbreviation: str, call: Call) -> str:
    is_range = len(words) > 3 and words[1] in _RANGES
    values, joint = (words[0:3:2], _RANGES[words[1]]) if is_range else (words[:1], "")
    if len(words) < 2 or not all(map(_NUMBER.fullmatch, values)):
        raise NotRenderedError
    code, *rest = words[3 if is_range else 1 :]
    unit, decimals = _unit(code), max(map(_decimals, values))
    amounts = [(_value(value) + unit.offset) * unit.scale for value in values]
    given = [(joint.join(fixed(_value(v), max(_decimals(v), 0)) for v in values), unit)]
    if len(rest) > 1 and _NUMBER.fullmatch(rest[0]):  # 6|ft|2|in
        unit, decimals = _unit(rest[1]), max(_decimals(rest[0]), 0) + 1
        amounts[0] += _value(rest[0]) * unit.scale
        given.append((rest[0], unit))
        rest = rest[2:]
    asked = int(rest.pop()) if rest and _PRECISION.fullmatch(rest[-1]) else None
    figures = call.get("sigfig")
    if len(rest) > 1 or (figures and not _PRECISION.fullmatch(figures)):
        raise NotRenderedError
    is_height = code == "m" and not rest and 0 < amounts[0] < 3
    if (rest == ["ftin"] or is_height) and not (is_range or figures):
        return _arrange(given, [_in_feet_and_inches(amounts[0], asked or 0)], abbreviation, call)
    results = []
    for to in map(_unit, (rest[0] if rest else given[0][1].default).split()):
        converted = [amount / to.scale - to.offset for amount in amounts]
        places = [_places(value, unit, to, decimals, figures) for value in converted]
        shown = [fixed(value, max(places) if asked is None else asked) for value in converted]
        results.append((joint.join(shown), to))
    return _arrange(given, results, abbreviation, call)


def _in_feet_and_inches(metres: float, places: int) -> Quantity:
    inch = _unit("in")
    feet, inches = divmod(round(metres / inch.scale, places), 12)
    return f"{feet:,.0f} ft {fixed(inches, places)}", inch._replace(name="")


def _arrange(given: list[Quantity], results: list[Quantity], abbreviation: str, call: Call) -> str:
    display, adjective = call.get("disp"), call.get("adj") or call.get("sing")
    order = call.get("order") or "flip" * (display == "flip")
    if abbreviation == "values" and not (display or order):
        return f"{given[0][0]} ({'; '.join(number for number, _ in results)})"
    if (
        abbreviation not in _SYMBOLS
        or order not in ("", "flip")
        or adjective not in ("", "on", "off")
    ):
        raise NotRenderedError
    sides = [(given, " "), (results, "; ")][:: -1 if order else 1]
    if display in ("table", "tablecen"):
        cells = [number for quantities, _ in sides for number, _ in quantities]
        if abbreviation in ("", "out") and len(given) == 1:
            return "\n| ".join(cells)
        raise NotRenderedError
    symbols = (0, 0) if display == "or" and not abbreviation else _SYMBOLS[abbreviation]
    first, second = (
        joint.join(_written(each, is_symbol, adjective == "on") for each in quantities)
        for (quantities, joint), is_symbol in zip(sides, symbols, strict=True)
    )
    forms = {
        **dict.fromkeys(["", "b", "flip"], f"{first} ({second})"),
        **dict.fromkeys(["number", "output number only"], sides[1][0][0][0]),
        **dict.fromkeys(["out", "output only"], second),
        "or": f"{first} or {second}",
        "br": f"{first}<br>{second}",
        "br()": f"{first}<br>({second})",
        "sqbr": f"{first} &#91;{second}&#93;",
    }
    if display not in forms:
        raise NotRenderedError
    is_american = call.get("sp") == "us"
    return re.sub("(met|lit)re", r"\1er", forms[display]) if is_american else forms[display]


def _written(quantity: Quantity, is_symbol: int, is_adjective: bool) -> str:
    number, unit = quantity
    if (is_symbol and unit.symbol != unit.name + "s") or not unit.name:
        return number + " " * (unit.symbol[0] != "/") + unit.symbol
    if is_adjective:
        return f"{number} {unit.name}".replace(" ", "-")
    return f"{number} {unit.name if number == '1' else unit.plural or unit.name + 's'}"


def _value(number: str) -> float:
    return float(number.replace(",", "").replace("−", "-"))


def _decimals(number: str) -> int:
    """Digits after the point, or minus the zeros that end a whole number."""
    whole, point, fraction = number.replace(",", "").partition(".")
    return len(fraction) if point else len(whole.rstrip("0") or whole) - len(whole)


def _places(value: float, unit: Unit, to: Unit, decimals: int, figures: str) -> int:
    """As precise as the input was, and to two significant figures at least."""
    size = math.floor(math.log10(abs(value))) if value else 0
    if figures:
        return min(int(figures) - 1 - size, _MAX_PRECISION)
    if unit.offset or to.offset or not value:
        return max(decimals, 0)
    # Whole metres and kilograms give whole feet and pounds.
    step = 1 if to.symbol in ("ft", "lb") and decimals <= 0 else 2 * to.scale
    comparable = math.floor(decimals + math.log10(step / unit.scale))
    return min(max(comparable, 1 - size), _MAX_PRECISION)
