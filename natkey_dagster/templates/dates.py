"""Read a time as PHP does, in the forms that editors write: dates, clock times and "+3 days"."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import cache

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
EPOCH = datetime.fromtimestamp(0, UTC)

_MONTH_NUMBERS = {"sept": 9} | {
    name.lower()[:length]: at for at, name in enumerate(MONTHS, 1) for length in (3, None)
}
_PIECES = {
    "M": rf"(?P<month>{'|'.join(sorted(_MONTH_NUMBERS, reverse=True))})(?![a-z])",
    "N": r"(?P<month>1[0-2]|0?[0-9])",
    "D": r"(?P<day>3[01]|[0-2]?[0-9])(?:st|nd|rd|th)?(?![0-9:])",
    "Y": r"(?P<year>[0-9]{4})",
    "Z": r"(?P<year>[0-9]{1,4})(?![0-9:])",
    "_": r"[ .\t-]*+",
}
_FORMS = (
    "Y-N-D", "Y/N/D", "N/D/Z", "D[.-]N[.-]Y", "Y-M-D", "D_M[ ,.-]*+Z", "M_D[,. ]++Z", "M_Y", "Y_M",
    "Y-N", "Z-N-D", "M_D", "D_M", "N/D", "M",
)  # fmt: skip
_DIGITS = re.compile(r"([0-9]{4})([0-9]{2})([0-9]{2})(?:t?([0-9]{2})([0-9]{2})([0-9]{2}))?\b")
_CLOCK = re.compile(
    r"t?(2[0-4]|[01]?[0-9])(?:[:.]([0-5]?[0-9])(?::([0-5]?[0-9])(?:\.[0-9]+)?)?|(?= ?[ap]\.?m))"
    r"(?: ?([ap])\.?m\b\.?)?(?![0-9])"
)
_SHIFT = re.compile(
    r"(?:([+-]*+) *+([0-9]{1,12})|(next|last) ) *+"
    r"(sec(?:ond)?|min(?:ute)?|hour|day|week|fortnight|month|year)s?\b( ago\b)?"
)
_ZONE = re.compile(r"\(?(?:gmt)?([+-])([0-9]{1,2}):?([0-9]{2})?\)?|\(?(?:utc|gmt|z)\b\)?")
_WORD = re.compile(
    r"(?:now|(today|midnight|yesterday|tomorrow)|(?:mon|tue|wed|thu|fri|sat|sun)\w*)\b"
)
_NAME = re.compile("[a-z]++")
_ZONE_HOURS = {
    "wet": 0, "west": 1, "bst": 1, "cet": 1, "wat": 1, "cest": 2, "eet": 2, "cat": 2, "sast": 2,
    "eest": 3, "msk": 3, "eat": 3, "msd": 4, "hkt": 8, "awst": 8, "jst": 9, "acst": 9.5, "aest": 10,
    "aedt": 11, "nzst": 12, "nzdt": 13, "adt": -3, "ast": -4, "edt": -4, "est": -5, "cdt": -5,
    "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8, "hst": -10,
}  # fmt: skip
_SECONDS = {"sec": 1, "min": 60, "hou": 3600, "day": 86400, "wee": 604800, "for": 1209600}
_MONTHS_IN = {"mon": 1, "yea": 12}
_MAX_LENGTH = 200


def read_time(written: str, now: Callable[[], datetime]) -> datetime:
    """What the text leaves out is taken from `now`. Raises ValueError if it is no time."""
    text = written.strip().lower()
    try:
        if text.startswith("@"):
            return EPOCH + timedelta(seconds=int(float(text[1:])))
        if len(text) > _MAX_LENGTH:
            raise ValueError(written)
        reading = _Reading()
        if re.fullmatch("[0-9]{4}", text):
            reading.date, text = {"year": int(text)}, ""
        while text := text.lstrip(" \t\n,."):
            text = text[reading.take(text) :]
        return reading.time(now)
    except OverflowError as error:
        raise ValueError(written) from error


class _Reading:
    def __init__(self) -> None:
        self.date: dict[str, int] = {}
        self._clock: int | None = None
        self._months = self._seconds = 0
        self._zones: list[int] = []
        """Only the first counts, so UTC+2 is UTC."""

    def take(self, text: str) -> int:
        """Note what the text begins with, and return the length of that."""
        if found := _SHIFT.match(text):
            sign, count, word, unit, ago = found.groups("")
            amount = int(count or 1) * (-1) ** (sign.count("-") + (word == "last") + bool(ago))
            self._months += amount * _MONTHS_IN.get(unit[:3], 0)
            self._seconds += amount * _SECONDS.get(unit[:3], 0)
        elif not self.date and (found := _DIGITS.match(text)):
            year, month, day, hour, minute, second = map(int, found.groups("0"))
            if month > 12 or day > 31:
                raise ValueError(text)
            self.date = {"year": year, "month": month, "day": day}
            self._clock = hour * 3600 + minute * 60 + second
        elif not self.date and (found := _date_at_start(text)):
            self._take_date(found.groupdict())
        elif found := _CLOCK.match(text):
            hour, minute, second = (int(number or 0) for number in found.groups()[:3])
            hour = hour % 12 + 12 * (found[4] == "p") if found[4] else hour
            self._clock = hour * 3600 + minute * 60 + second
        elif found := _WORD.match(text):
            self._seconds += _SECONDS["day"] * {"yesterday": -1, "tomorrow": 1}.get(found[0], 0)
            self._clock = self._clock or 0 if found[1] else self._clock
        elif found := _ZONE.match(text):
            sign, hours, minutes = found.groups("0")
            self._zones.append((int(hours) * 3600 + int(minutes) * 60) * (-1 if sign == "-" else 1))
        elif (found := _NAME.match(text)) and found[0] in _ZONE_HOURS:
            self._zones.append(int(_ZONE_HOURS[found[0]] * 3600))
        else:
            raise ValueError(text)
        return found.end()

    def _take_date(self, parts: dict[str, str]) -> None:
        self.date = {name: _MONTH_NUMBERS.get(text) or int(text) for name, text in parts.items()}
        if "year" in parts:
            self.date.setdefault("day", 1)
            if len(parts["year"]) < 4 and (year := self.date["year"]) < 100:
                self.date["year"] += 2000 if year < 70 else 1900

    def time(self, now: Callable[[], datetime]) -> datetime:
        """Days and months past their end spill over, so 30 February is in March."""
        year, month, day = (
            self.date[name] if name in self.date else getattr(now(), name)
            for name in ("year", "month", "day")
        )
        clock = self._clock
        if clock is None:
            clock = 0 if self.date else (now() - EPOCH).seconds
        start = _day(year, month, day)
        shifted = _day(start.year, start.month + self._months, start.day)
        return shifted + timedelta(seconds=clock + self._seconds - sum(self._zones[:1]))


def _date_at_start(text: str) -> re.Match[str] | None:
    return next(filter(None, (_pattern(form).match(text) for form in _FORMS)), None)


@cache
def _pattern(form: str) -> re.Pattern[str]:
    return re.compile(re.sub("[A-Z_]", lambda piece: _PIECES[piece[0]], form) + "(?![0-9])")


def _day(year: int, month: int, day: int) -> datetime:
    year, month = divmod(year * 12 + month - 1, 12)
    return datetime(year, month + 1, 1, tzinfo=UTC) + timedelta(day - 1)
