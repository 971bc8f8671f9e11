"""Numbers with their separators, signs, scale words and units."""

import re
import unicodedata
from functools import cache, lru_cache

from natkey_dagster.values.language import Language
from natkey_dagster.values.units import is_currency, round_off, spelling_key, units
from natkey_dagster.values.value import Form, Reading, Value
from natkey_dagster.values.words import any_of, word_set

MAX_DIGITS = 15
"""A double holds no more, and longer runs of digits are identifiers."""

_NOTATIONS = [
    (re.compile(pattern), form, decimal_mark)
    for pattern, form, decimal_mark in (
        (r"(?!0)\d{1,3}\.\d{3}", Form.ONE_POINT, ""),
        (r"(?!0)\d{1,3},\d{3}", Form.ONE_COMMA, ""),
        (r"\d+\.\d+", Form.DECIMAL_POINT, "."),
        (r"\d+,\d+", Form.DECIMAL_COMMA, ","),
        (r"\.\d+", Form.RATIO, "."),
        (r"(?!0)(?:\d{1,3}(?:,\d{3})+|\d\d?(?:,\d\d)+,\d{3})(?:\.\d+)?", Form.COMMA_GROUPS, "."),
        (r"(?!0)\d{1,3}(?:\.\d{3})+(?:,\d+)?", Form.POINT_GROUPS, ","),
        (r"(?!0)\d{1,3}(?: \d{3})+(?:\.\d+)?", Form.SPACE_GROUPS, "."),
        (r"(?!0)\d{1,3}(?: \d{3})+,\d+", Form.SPACE_GROUPS, ","),
        (r"(?!0)\d{1,3}(?:['’]\d{3})+(?:\.\d+)?", Form.QUANTITY, "."),
    )
]
_AS_FLOAT = {
    mark: {ord(char): "." if char == mark else None for char in ".,'’ "} for mark in ("", ".", ",")
}
"""By decimal mark."""
_ORDINAL = re.compile(
    r"(?:#|№|No\.|[=T]-?(?=\d\d?$)) ?(\d+)|(\d+)(?:\.|st|nd|rd|th|er?|ste|\.?[ºª]|=|位)"
)
_FRACTION = re.compile(r"(?:(\d+)[ +]?)??(?:([¼-¾⅐-⅞])|(?<!\d)(\d)⁄([1-9]\d*))")
_SCIENTIFIC = re.compile(r"[-+]?\d(?:\.\d+[eE][-+]?|[eE][-+])\d\d?")
_FEET = re.compile(r"(\d) ?(?:['′’]|ft\.?) ?(1[01]|\d) ?(?:[\"″”]|''|in\.?)")
_MYRIADS = re.compile(r"(?:\d{1,4}[兆億亿万萬조억만] ?)+\d{1,4}[億亿万萬억만]?")
_PER = re.compile(r"(?:^| )(?:per|pro|par|por|je|na|на) ")
_AFTER_MONEY = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "b": 1e9, "B": 1e9}
_NAMES_TOO = frozenset({"K", "L", "V", "W", "s", "t", "g", "l", "h", "PS", "in"})
"""Without a space before them these end names: 4K, 1980s, 802.11g."""


def read_number(text: str, language: Language) -> Reading | None:
    if text.isdecimal():
        return _integer(text, 1, None)
    if match := _parts().fullmatch(text):
        sign, before, inner_sign, digits, space, after = match.groups()
        if suffix := read_suffix(after, language, is_currency(before)):
            scale, unit = suffix
            is_name = not space and after in _NAMES_TOO and not before
            if not (
                is_name or (before and unit and not is_currency(unit)) or (sign and inner_sign)
            ):
                factor = -scale if "-" in (sign, inner_sign) else scale
                reading = _figure(digits, factor, unit or before)
                if reading and (sign or after) and reading.form in (Form.YEAR, Form.UNLIKELY_YEAR):
                    reading = reading._replace(form=Form.LONG)
                return reading._replace(is_scaled=True) if reading and scale != 1 else reading
    return _rare_number(text, language)


@lru_cache(maxsize=1 << 14)
def read_suffix(text: str, language: Language, is_money: bool) -> tuple[float, str | None] | None:
    """The scale and unit that a text such as "million km²" names. None if it says more."""
    if not text or text.lower() in word_set("people"):
        return 1, None
    if is_money and text in _AFTER_MONEY:
        return _AFTER_MONEY[text], None
    if unit := read_unit(text, language):
        return 1, unit
    word, _, rest = text.partition(" ")
    if word.lower().rstrip(".") not in language.scales and not text.isascii():
        word, rest = text[0], text[1:].strip()
    if scale := language.scales.get(word.lower().rstrip(".")):
        unit = read_unit(rest, language)
        if unit or not rest or rest.lower() in word_set("people"):
            return scale, unit
    return None


def read_unit(text: str, language: Language) -> str | None:
    """Whatever is counted per square kilometre has the unit /km²."""
    if unit := language.units.get(spelling_key(text)):
        return unit
    counted, slash, area = _PER.sub("/", text).partition("/")
    if slash and spelling_key(counted.strip()) not in language.units and counted.count(" ") < 2:
        return language.units.get(spelling_key(f"/{area}"))
    return None


@cache
def _parts() -> re.Pattern[str]:
    leading = any_of([*filter(is_currency, units()), "%"])
    return re.compile(
        rf"(?:(?=\D)(?:{any_of(word_set('approximately'))}) ?)?([-+]?) ?"
        rf"(?:(?=\D)({leading})(?:(?<=Rs)\.)? ?)?"
        r"([-+]?)(\.?\d(?:[\d.,'’ ]*\d)?)( ?)([^\d.,].*|)"
    )


def _integer(digits: str, factor: float, unit: str | None) -> Reading | None:
    length, number = len(digits), int(digits)
    if length > MAX_DIGITS:
        return None
    if length > 2 and digits[0] == "0":
        form = Form.PADDED
    elif length == 4 and 1000 <= number <= 2100 and not unit:
        is_likely = 1700 < number < 2040 and (number % 50 or number >= 1950)
        form = Form.YEAR if is_likely else Form.UNLIKELY_YEAR
    else:
        form = Form.SMALL if length < 3 else Form.HUNDREDS if length == 3 else Form.LONG
    return Reading(form, Value(float(number * factor) + 0.0, unit))


def _figure(digits: str, factor: float, unit: str | None) -> Reading | None:
    if digits.isdecimal():
        return _integer(digits, factor, unit)
    for pattern, form, mark in _NOTATIONS:
        if pattern.fullmatch(digits):
            value = _value(digits, mark, factor, unit)
            if mark:
                return Reading(form, value)
            return Reading(form, value, _value(digits, digits[-4], factor, unit))
    return None


def _value(digits: str, decimal_mark: str, factor: float, unit: str | None) -> Value:
    number = float(digits.translate(_AS_FLOAT[decimal_mark]))
    return Value((number * factor if abs(factor) == 1 else round_off(number * factor)) + 0.0, unit)


def _rare_number(text: str, language: Language) -> Reading | None:
    unit = None
    if match := _ORDINAL.fullmatch(text):
        reading = _integer(match[1] or match[2], 1, None)
        return reading and reading._replace(form=min(reading.form, Form.LONG))
    if match := _FRACTION.fullmatch(text):
        whole, sign, above, below = match.groups()
        number = int(whole or 0) + (unicodedata.numeric(sign) if sign else int(above) / int(below))
    elif _SCIENTIFIC.fullmatch(text):
        number = float(text)
    elif match := _FEET.fullmatch(text):
        number, unit = 12 * int(match[1]) + int(match[2]), "in"
    elif (match := _MYRIADS.match(text)) and (
        suffix := read_suffix(text[match.end() :], language, is_money=False)
    ):
        terms = re.findall(r"(\d+)([^\d ]?)", match[0])
        number = sum(int(digits) * language.scales.get(word, 1) for digits, word in terms)
        return Reading(Form.QUANTITY, Value(float(number), suffix[1]), is_scaled=True)
    else:
        return None
    return Reading(Form.QUANTITY, Value(float(number), unit))
