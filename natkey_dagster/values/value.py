"""A typed value, and what a text may mean before its column has been looked at."""

import datetime
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple


class Value(NamedTuple):
    """What a cell says. A year is both a number and a date. Text is neither."""

    number: float | None = None
    """As written, with scale words applied. A duration such as 3:45 is in seconds."""
    unit: str | None = None
    date: datetime.date | None = None
    """The first day of the month or year, if that is all that the cell gives."""
    date_precision: str | None = None
    """day, month or year."""
    is_missing: bool = False
    """Whether the cell is empty, or a mark such as a dash or N/A."""


UNTYPED = Value()
MISSING = Value(is_missing=True)


class Form(IntEnum):
    """How a text is written, as far as that says something about its column."""

    TEXT = auto()
    MISSING = auto()
    MISSING_AMONG_NUMBERS = auto()  # NA, none
    VERSION = auto()  # 4.9.0

    SMALL = auto()  # 42
    HUNDREDS = auto()  # 952
    LONG = auto()  # 55657
    PADDED = auto()  # 01271
    YEAR = auto()  # 1982
    UNLIKELY_YEAR = auto()  # 1483, 1800
    QUANTITY = auto()  # 4th, 1½, 2 h 5 min
    RATIO = auto()  # .946
    DECIMAL_POINT = auto()  # 2.12
    DECIMAL_COMMA = auto()  # 2,12
    COMMA_GROUPS = auto()  # 1,034,945 and 2,670.4
    POINT_GROUPS = auto()  # 1.034.945 and 2.670,4
    SPACE_GROUPS = auto()  # 259 000
    ONE_POINT = auto()  # 1.183
    ONE_COMMA = auto()  # 1,183

    DATE = auto()
    DAY_FIRST = auto()  # 31/12/2015
    MONTH_FIRST = auto()  # 12/31/2015
    SLASHED_DATE = auto()  # 01/07/1971
    DOTTED_DATE = auto()  # 01.07.1971
    YEAR_MONTH = auto()  # 2011-03
    MONTH_OR_SEASON = auto()  # 2008-09
    PERIOD = auto()  # 1992–93

    LAP_TIME = auto()  # 2:17.27
    SHORT_TIME = auto()  # 4:13
    CLOCK_TIME = auto()  # 17:00


class Reading(NamedTuple):
    """What one text may mean."""

    form: Form
    value: Value = UNTYPED
    other: Value = UNTYPED
    """Its meaning if the lone separator is a decimal mark, or the month comes first."""
    is_scaled: bool = False
    """Whether the text has a scale word of its own."""


TEXT = Reading(Form.TEXT)


@cache
def year_value(year: int) -> Value:
    return Value(float(year), None, datetime.date(year, 1, 1), "year")
