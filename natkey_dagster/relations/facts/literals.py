"""A typed value as the literal that a relation takes."""

from decimal import Decimal
from functools import cache
from typing import NamedTuple

from natkey_dagster.relations.ranges import ANY, DATE, NUMBER, XSD, YEAR, Range
from natkey_dagster.values.language import language_named
from natkey_dagster.values.numbers import read_unit
from natkey_dagster.values.units import convert
from natkey_dagster.values.value import Value

_DATE_FORMS = {"year": (4, "gYear"), "month": (7, "gYearMonth"), "day": (10, "date")}
_LEAST = {f"{XSD}nonNegativeInteger": 0, f"{XSD}positiveInteger": 1}
"""These are counts."""


class Literal(NamedTuple):
    text: str
    datatype: str
    number: float | None = None
    lacks_unit: bool = False
    """Whether the relation has a unit and the table names none, so that the number may be off."""


def literal_of(value: Value, wanted: Range) -> Literal | None:
    """None if the value is not of the kind that the relation takes."""
    kind = wanted.kind
    if value.date and kind in (DATE, YEAR, ANY):
        length, datatype = _DATE_FORMS["year" if kind == YEAR else value.date_precision or "day"]
        return Literal(value.date.isoformat()[:length], XSD + datatype)
    if value.number is None or kind not in (NUMBER, ANY):
        return None
    number = _in_unit(value.number, value.unit, wanted.unit)
    if number is None:
        return None
    is_whole, datatype = number.is_integer(), wanted.datatype
    if datatype in _LEAST and (number < _LEAST[datatype] or not is_whole or value.unit == "%"):
        return None
    if kind == ANY or (datatype.endswith(("nteger", "#int", "#long")) and not is_whole):
        datatype = XSD + ("integer" if is_whole else "decimal")
    text = str(int(number)) if is_whole else format(Decimal(repr(number)), "f")
    return Literal(text, datatype, number, lacks_unit=bool(wanted.unit) and not value.unit)


def _in_unit(number: float, unit: str | None, wanted: str) -> float | None:
    if not unit or not wanted:
        return number
    return convert(number, "$" if unit == "US$" else unit, _symbol(wanted))


@cache
def _symbol(spelling: str) -> str:
    symbol = read_unit(spelling, language_named("en")) or spelling
    return "$" if symbol in ("US$", "USD") else symbol
