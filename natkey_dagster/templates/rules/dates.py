"""Dates and ages from a template's arguments. Nothing here depends on today's date."""

import re
from datetime import date, timedelta

from natkey_dagster.templates.rules.call import Call, NotRenderedError

_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_MONTH_NUMBERS = {
    written: number
    for number, name in enumerate(_MONTHS, 1)
    for written in (name.lower(), name[:3].lower(), str(number), f"{number:02}")
}
_ORDERS = ("", "dmy", "mdy", "dm", "md", "my", "iso")
_ISO = re.compile(r"([0-9]{3,4})-([0-9]{1,2})(?:-([0-9]{1,2}))?")
_WRITTEN = re.compile(r"(?:([0-9]{1,2}) )?([A-Za-z]+) (?:([0-9]{1,2}),? )?([0-9]{3,4})")


def show_date(usual_order: str, call: Call) -> str:
    """Year, month and day, or one whole date, in the order that `format` or `df` asks for."""
    named = [call.get(unit) for unit in ("year", "month", "day")]
    return _format(call.unnamed(3) or named, call, usual_order)


def show_second_date(_: str, call: Call) -> str:
    return _format(call.unnamed(6)[3:], call)


def restyled(value: str, call: Call) -> str:
    """One whole date, in the order that the second argument names."""
    return _format([value], call, call.get("2").lower() or "dmy")


def _format(parts: list[str], call: Call, order: str = "") -> str:
    is_short, day_first = call.get("abbr") == "on", call.get("df").lower()
    if day_first:
        order = "mdy" if day_first in ("us", "n", "no") else "dmy"
    order = call.get("format") or order
    if order not in _ORDERS:
        raise NotRenderedError
    if len(parts) == 1 and (iso := _ISO.fullmatch(parts[0])):
        parts = list(iso.groups(""))
    elif len(parts) == 1 and (written := _WRITTEN.fullmatch(parts[0])):
        parts = [written[4], written[2], written[1] or written[3] or ""]
        is_short = is_short or (not order and len(written[2]) == 3)
        order = order or ("dmy" if written[1] else "")
    year, month, day = [*parts, "", "", ""][:3]
    if len(year) < 3 < len(day):  # Many wikis put the day first.
        year, day, order = day, year, order or "dmy"
    if month.lower() not in _MONTH_NUMBERS:
        return " ".join(filter(None, parts))
    name, day = _MONTHS[_MONTH_NUMBERS[month.lower()] - 1], day.lstrip("0")
    if order == "iso":
        return "-".join(
            filter(None, [year, f"{_MONTH_NUMBERS[month.lower()]:02}", day and day.zfill(2)])
        )
    if is_short:
        name = name[:3]
    if order in ("dm", "md"):
        return f"{day} {name}" if order == "dm" else f"{name} {day}"
    if not day or order == "my":
        return f"{name} {year}"
    return f"{day} {name} {year}" if order == "dmy" else f"{name} {day}, {year}"


def _two_dates(call: Call) -> list[date]:
    named = [call.get(f"{unit}{n}") for n in "12" for unit in ("year", "month", "day")]
    parts = named if all(named) else "-".join(call.unnamed(6)).split("-")
    try:
        year, month, day, *second = map(int, parts)
        return sorted([date(year, month, day), date(*second)])
    except (ValueError, TypeError, OverflowError) as error:
        raise NotRenderedError from error


def years_between(_: str, call: Call) -> str:
    start, end = _two_dates(call)
    return str(end.year - start.year - ((end.month, end.day) < (start.month, start.day)))


def days_between(_: str, call: Call) -> str:
    start, end = _two_dates(call)
    days = (end - start).days
    return f"{days:,}" if call.get("0").endswith("nts") else str(days)


def years_and_days(_: str, call: Call) -> str:
    start, end = _two_dates(call)
    years = int(years_between("", call))
    anniversary = date(start.year + years, start.month, 1) + timedelta(start.day - 1)
    counts = ((years, "year"), ((end - anniversary).days, "day"))
    shown = [f"{count} {unit}{'s' * (count != 1)}" for count, unit in counts]
    return ", ".join(shown if years else shown[1:])


def season(year: str, call: Call) -> str:
    """The season that begins in a year, or only its start or its end."""
    if not re.fullmatch("[0-9]{4}", year):
        raise NotRenderedError
    end = str(int(year) + 1)
    forms = {"": f"{year}–{end if end.endswith('00') else end[2:]}", "start": year, "end": end}
    if call.get("2") not in forms:
        raise NotRenderedError
    return forms[call.get("2")]


def month_name(value: str, _: Call) -> str:
    if value.lower() not in _MONTH_NUMBERS:
        raise NotRenderedError
    return _MONTHS[_MONTH_NUMBERS[value.lower()] - 1]
