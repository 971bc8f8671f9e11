"""#time, and the variables for the present, which is the time of the revision."""

import calendar
import re
from collections.abc import Callable
from datetime import datetime
from functools import partial

from natkey_dagster.templates.context import Context
from natkey_dagster.templates.dates import read_time
from natkey_dagster.templates.failures import ERROR, UNSUPPORTED, CallError
from natkey_dagster.templates.frames import Arguments, Function
from natkey_dagster.templates.language import Language, language_of

_CODE = re.compile(r'\\(.)|"([^"]*+)"|(x[ijkmot].|x.|.)', re.S)
_FIGURES: dict[str, Callable[[datetime], object]] = {
    "Y": lambda time: f"{time.year:04}",
    "n": lambda time: time.month,
    "j": lambda time: time.day,
    "z": lambda time: time.timetuple().tm_yday - 1,
    "o": lambda time: time.isocalendar().year,
    "t": lambda time: calendar.monthrange(time.year, time.month)[1],
    "L": lambda time: int(calendar.isleap(time.year)),
    "G": lambda time: time.hour,
    "g": lambda time: time.hour % 12 or 12,
    "U": lambda time: int(time.timestamp()),
    "a": lambda time: "am" if time.hour < 12 else "pm",
    "A": lambda time: "AM" if time.hour < 12 else "PM",
    "c": datetime.isoformat,
}
_AS_IN_C = dict(zip("ymdWNwHhis", "ymdVuwHIMS", strict=True))
_FIXED = {"e": "UTC", "T": "UTC", "I": "0", "Z": "0", "O": "+0000", "P": "+00:00", "xx": "x"}
_ROMAN = {
    "M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10,
    "IX": 9, "V": 5, "IV": 4, "I": 1,
}  # fmt: skip


def show_time(form: str, written: str, language: Language, context: Context) -> str:
    """Raises ValueError if `written` is no time."""
    time = read_time(written, context.now)
    texts, previous = [], ""
    for escaped, quoted, code in _CODE.findall(form):
        text = escaped or quoted or _shown(code, time, language)
        texts.append(_roman(int(text)) if previous == "xr" and text.isdecimal() else text)
        previous = code
    return "".join(texts)


def _shown(code: str, time: datetime, language: Language) -> str:
    if code in _FIGURES:
        return str(_FIGURES[code](time))
    if code in _AS_IN_C:
        return time.strftime(f"%{_AS_IN_C[code]}")
    if code in ("F", "M", "xg"):
        return language.month(time.month, is_short=code == "M", is_genitive=code == "xg")
    if code in ("l", "D"):
        return language.weekday(time.weekday(), is_short=code == "D")
    if code == "r":
        return time.strftime("%a, %d %b %Y %H:%M:%S +0000")
    if len(code) > 2:  # Another calendar.
        raise CallError(UNSUPPORTED)
    return "" if code in ("xn", "xN", "xr") else _FIXED.get(code, code[-1:])


def _roman(number: int) -> str:
    if not 0 < number <= 10_000:
        return str(number)
    text = ""
    for letters, value in _ROMAN.items():
        count, number = divmod(number, value)
        text += letters * count
    return text


def _time(given: Arguments) -> str:
    language = language_of(given.at(2) or given.context.language_code)
    try:
        return show_time(given.first, given.at(1), language, given.context)
    except ValueError:
        raise CallError(ERROR) from None


def _present(form: str, given: Arguments) -> str:
    return show_time(form, "", given.context.language, given.context)


_FORMS = {
    "YEAR": "Y", "MONTH": "m", "MONTH1": "n", "MONTH2": "m", "MONTHNAME": "F", "MONTHNAMEGEN": "xg",
    "MONTHABBREV": "M", "DAY": "j", "DAY2": "d", "DOW": "w", "DAYNAME": "l", "TIME": "H:i",
    "HOUR": "H", "TIMESTAMP": "YmdHis",
}  # fmt: skip

FUNCTIONS: dict[str, Function] = {"#time": _time, "#timel": _time}
VARIABLES: dict[str, Function] = {
    **{
        prefix + name: partial(_present, form)
        for prefix in ("CURRENT", "LOCAL", "REVISION")
        for name, form in _FORMS.items()
    },
    **dict.fromkeys(["CURRENTWEEK", "LOCALWEEK"], lambda given: str(int(_present("W", given)))),
}
