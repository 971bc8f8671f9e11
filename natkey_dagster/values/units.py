"""Units of measure and currencies: their spellings, and how they convert."""

import re
from functools import cache
from typing import NamedTuple

from natkey_dagster.values.words import read_toml

_ZERO_POINTS = {"°C": 273.15, "°F": 459.67}
_DATA_RATE = re.compile(r"[kKMGT][bB]/s")


class Unit(NamedTuple):
    quantity: str
    """Such as length. Each currency is a quantity of its own."""
    size: float
    cldr_id: str = ""
    spellings: tuple[str, ...] = ()


@cache
def units() -> dict[str, Unit]:
    """By symbol, which is what a typed value holds."""
    words = read_toml()
    currencies = words["currencies"] | dict.fromkeys(words["headers"]["codes"].split("|"))
    return {
        symbol: Unit(quantity, size, cldr_id, tuple(filter(None, spellings.split("|"))))
        for quantity, members in read_toml("units.toml").items()
        for symbol, (size, cldr_id, spellings) in members.items()
    } | {sign: Unit(f"money in {code or sign}", 1) for sign, code in currencies.items()}


def is_currency(symbol: str | None) -> bool:
    return symbol in units() and units()[symbol or ""].quantity.startswith("money")


def convert(number: float, unit: str | None, to: str | None) -> float | None:
    """The number in another unit; None if the two do not measure the same thing.

    >>> convert(2, "km²", "m²")
    2000000.0
    """
    if unit == to:
        return number
    source, target = units().get(unit or ""), units().get(to or "")
    if source is None or target is None or source.quantity != target.quantity:
        return None
    base = (number + _ZERO_POINTS.get(unit or "", 0)) * source.size
    return round_off(base / target.size - _ZERO_POINTS.get(to or "", 0), digits=11)


def round_off(number: float, digits: int = 15) -> float:
    """Without the error of binary arithmetic: 1.1 million is 1100000, not 1100000.0000000002."""
    return float(f"{number:.{digits}g}")


def spelling_key(spelling: str) -> str:
    """Short symbols differ by case, as MB and Mb do. Names do not."""
    spelling = spelling.removesuffix(".")
    if spelling.startswith("/ "):
        spelling = f"/{spelling[2:]}"
    return spelling if len(spelling) <= 2 or _DATA_RATE.fullmatch(spelling) else spelling.lower()
