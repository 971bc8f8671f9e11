"""The CSVW datatype of a column, where one can read its cells as they are written."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from natkey_dagster.values.units import round_off
from natkey_dagster.values.value import Value

_NOTATIONS = [(".", ""), (".", ","), (",", ""), (",", ".")] + [
    (decimal, group) for group in " \xa0\u202f'’" for decimal in ".,"
]
_DATE_FORMATS = {
    "yyyy-MM-dd": "{0.year:04}-{0.month:02}-{0.day:02}",
    "dd.MM.yyyy": "{0.day:02}.{0.month:02}.{0.year:04}",
    "d.M.yyyy": "{0.day}.{0.month}.{0.year:04}",
    "dd/MM/yyyy": "{0.day:02}/{0.month:02}/{0.year:04}",
    "d/M/yyyy": "{0.day}/{0.month}/{0.year:04}",
    "MM/dd/yyyy": "{0.month:02}/{0.day:02}/{0.year:04}",
    "M/d/yyyy": "{0.month}/{0.day}/{0.year:04}",
    "dd-MM-yyyy": "{0.day:02}-{0.month:02}-{0.year:04}",
}
_CANONICAL = re.compile(r"0|[1-9][0-9]*|[0-9]{4}-[0-9]{2}-[0-9]{2}")

Cells = Sequence[tuple[str, Value]]


def describe_column(cells: Cells, is_key: bool, scale: float = 1) -> dict[str, Any]:
    """Its `datatype`, and the marks that are `null`.

    A row is named after its key's values, so a key is typed only if that spells them no other way.
    `scale` is that of a word in the header, which the cells do not show.
    """
    filled = [(text, value) for text, value in cells if not value.is_missing]
    may_be_typed = not is_key or all(_CANONICAL.fullmatch(text) for text, _ in cells)
    datatypes = [*_numbers(filled, scale), *_dates(filled)] if filled and may_be_typed else []
    if not datatypes:
        return {"datatype": "string"}
    marks = sorted({text for text, value in cells if value.is_missing} - {""})
    return {"datatype": datatypes[0]} | ({"null": ["", *marks]} if marks else {})


def _numbers(cells: Cells, scale: float) -> Iterator[Any]:
    for decimal, group in _NOTATIONS:
        numbers = _read([text for text, _ in cells], decimal, group)
        if [round_off(each * scale) for each in numbers] == [value.number for _, value in cells]:
            is_whole = not any(decimal in text or "%" in text for text, _ in cells)
            base = "integer" if is_whole else "decimal"
            marks = {"decimalChar": decimal} | ({"groupChar": group} if group else {})
            yield base if (decimal, group) == (".", "") else {"base": base, "format": marks}
            return


def _read(texts: list[str], decimal: str, group: str) -> list[float]:
    """No numbers unless all texts are in this notation."""
    groups = f"(?:{re.escape(group)}[0-9]+)*" if group else ""
    pattern = re.compile(rf"[-+]?[0-9]+{groups}(?:{re.escape(decimal)}[0-9]+)?%?")
    if not all(map(pattern.fullmatch, texts)) or len({text[-1] == "%" for text in texts}) > 1:
        return []
    return [float(text.rstrip("%").replace(group, "").replace(decimal, ".")) for text in texts]


def _dates(cells: Cells) -> Iterator[Any]:
    for name, template in _DATE_FORMATS.items():
        if all(value.date and template.format(value.date) == text for text, value in cells):
            yield "date" if name == "yyyy-MM-dd" else {"base": "date", "format": name}
