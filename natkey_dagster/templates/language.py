"""How a wiki's language writes numbers, months and plurals, and names MediaWiki's functions."""

import re
from functools import cache, lru_cache
from typing import Any

from natkey_dagster.resources import read_toml
from natkey_dagster.templates.dates import MONTHS

_NUMBER = re.compile(r"(-(?=[0-9.]))?([0-9]++|(?=\.[0-9]))(\.[0-9]*+)?([Ee][-+]?[0-9]++)?")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_PLURAL_FORMS = ("zero", "one", "two", "few", "many")
_ENGLISH = ("", "en", "simple")


class Language:
    """Names come from Unicode's CLDR. Number formats do not, as wikis often differ from it."""

    def __init__(self, code: str) -> None:
        self.code = "en" if code in _ENGLISH else code
        self._group, self._point = tuple(_setting("separators", self.code) or ",.")
        self._shortest_grouped = int(_setting("shortest_grouped", self.code) or 4)
        zero = ord(_setting("zero", self.code) or "0")
        self._digits = {ord("0") + digit: zero + digit for digit in range(10)}

    def show_number(self, text: str, is_grouped: bool = True) -> str:
        """Each number in a text."""

        def shown(number: re.Match[str]) -> str:
            sign, whole, fraction, exponent = number.groups("")
            if not is_grouped:
                return "−" * len(sign) + whole + fraction + exponent
            if len(whole) >= self._shortest_grouped:
                first = len(whole) % 3 or 3
                whole = self._group.join([whole[:first], *re.findall("...", whole[first:])])
            return "−" * len(sign) + whole + fraction.replace(".", self._point) + exponent

        return _NUMBER.sub(shown, text).translate(self._digits)

    def parse_number(self, text: str) -> str:
        text = text.translate({own: digit for digit, own in self._digits.items()})
        marks = {self._group: ",", self._point: ".", "−": "-"}
        return text.translate(str.maketrans(marks)).replace(",", "")

    def month(self, number: int, is_short: bool, is_genitive: bool) -> str:
        if self.code == "en" or not (locale := _locale(self.code)):
            return MONTHS[number - 1][: 3 if is_short else None]
        names = locale.months["format" if is_genitive else "stand-alone"]
        return str(names["abbreviated" if is_short else "wide"][number])

    def weekday(self, number: int, is_short: bool) -> str:
        """Monday is 0."""
        if self.code == "en" or not (locale := _locale(self.code)):
            return _WEEKDAYS[number][: 3 if is_short else None]
        return str(locale.days["format"]["abbreviated" if is_short else "wide"][number])

    def plural(self, count: float, forms: list[str]) -> str:
        """A form such as 12=dozen holds for that number alone."""
        general = []
        for form in forms:
            number, _, text = form.partition("=")
            if not re.search("[0-9]=", form):
                general.append(form)
            elif number == f"{count:.14g}":
                return text
        rule = (_locale(self.code) or _locale("en")).plural_form
        kinds = [*(kind for kind in _PLURAL_FORMS if kind in rule.tags), "other"]
        return general[min(kinds.index(rule(count)), len(general) - 1)] if general else ""


@lru_cache(maxsize=100)
def language_of(code: str) -> Language:
    return Language(code.lower())


def language_name(code: str, in_language: str = "") -> str:
    """In the language itself, unless another is given. Empty if it is unknown."""
    return language_names(in_language or code).get(code, "")


@lru_cache(maxsize=100)
def language_names(in_language: str) -> dict[str, str]:
    names = locale.languages.items() if (locale := _locale(in_language)) else ()
    return {code.replace("_", "-").lower(): name for code, name in sorted(names)}


def english_name(name: str, language: str) -> str:
    """Of a function or variable. Any other name stays as it is."""
    names = _own_names(language)
    return names.get(name) or names.get(name.lower(), name)


@cache
def _own_names(language: str) -> dict[str, str]:
    written = "" if language in _ENGLISH else _facts()["names"].get(language, "")
    entries = (entry.split("|") for entry in written.split())
    return {name: english for english, *names in entries for name in names}


def _setting(section: str, code: str) -> str:
    options = {} if code == "en" else _facts()[section]
    return next((value for value, codes in options.items() if code in codes.split()), "")


@cache
def _facts() -> dict[str, Any]:
    return read_toml("templates/languages.toml")


@lru_cache(maxsize=100)
def _locale(code: str) -> Any:
    from babel import Locale, localedata

    code = code.partition("-")[0]
    return Locale(code) if code.isalpha() and len(code) < 4 and localedata.exists(code) else None
