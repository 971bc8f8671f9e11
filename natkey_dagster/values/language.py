"""How a language writes numbers and dates, from Unicode's CLDR."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

from natkey_dagster.values.units import spelling_key, units
from natkey_dagster.values.words import folded, read_toml

_WIKI = re.compile(r"([a-z]{2,3})(?:_[a-z_]+)?wik(?:i|tionary|i(?:books|news|quote|source|voyage))")
_WIKI_CODES = {"als": "gsw", "bxr": "bua", "no": "nb", "simple": "en"}


def language_of(wiki: str, declared: str = "") -> str:
    """The code of a wiki's language, or "" if it is unknown.

    English is what a dump declares by default, so a name such as dewiki overrules it.
    """
    named = _WIKI.fullmatch(wiki)
    return named[1] if named and declared in ("", "en") else declared


class Language:
    """A language that CLDR lacks borrows from the main language of its country."""

    def __init__(self, code: str) -> None:
        code = re.split("[-_]", code.lower())[0]
        self.code = _WIKI_CODES.get(code, code)

    @cached_property
    def _own(self) -> Any:
        return _locale(self.code)

    @cached_property
    def _official(self) -> list[str]:
        """The official languages of its country, the most spoken first."""
        from babel.core import get_global
        from babel.languages import get_official_languages

        country = get_global("likely_subtags").get(self.code, "").rpartition("_")[2]
        return list(get_official_languages(country, de_facto=True))

    @cached_property
    def _locales(self) -> list[Any]:
        """Those whose words may be met in its tables, the likeliest last."""
        main = [] if self.code in self._official else self._official[:1]
        return list(filter(None, map(_locale, dict.fromkeys(["en", *main, self.code]))))

    @cached_property
    def decimal_mark(self) -> str | None:
        """None if unknown. For small languages CLDR often has only its default, the point."""
        marks = {
            locale.number_symbols["latn"]["decimal"]
            for locale in self._locales
            if locale.language != "en" or "en" in (self.code, *self._official[:1])
        }
        if self.is_standardised:
            return str(self._own.number_symbols["latn"]["decimal"])
        return marks.pop() if len(marks) == 1 else None

    @property
    def is_in_cldr(self) -> bool:
        return self._own is not None

    @cached_property
    def is_standardised(self) -> bool:
        """Whether it is a state's language that CLDR knows in depth, down to its units' names."""
        is_official = self.is_in_cldr and self.code in self._official
        return is_official and any(_unit_names(self._own, "length-meter"))

    @cached_property
    def is_day_first(self) -> bool:
        """Whether 01/07/1971 is surely in July. English is written both ways."""
        return self._locales[-1].date_formats["short"].pattern.startswith("d")

    @cached_property
    def months(self) -> dict[str, int]:
        names: dict[str, int] = {}
        for locale in self._locales:
            names |= _month_names(locale)
        return {"sept": 9} | names

    @cached_property
    def weekdays(self) -> frozenset[str]:
        return frozenset(
            folded(name).rstrip(".")
            for locale in self._locales
            for width in ("abbreviated", "wide")
            for name in locale.days["format"][width].values()
        )

    @cached_property
    def scales(self) -> dict[str, float]:
        """A billion is 10⁹ in English and 10¹² in German, so each language has only its own."""
        scales = {
            word: float(size)
            for size, words in read_toml()["scales"].items()
            for word in words.split("|")
        }
        for locale in self._locales[1:] or self._locales:
            for patterns in locale.compact_decimal_formats["long"].values():
                for size, pattern in patterns.items():
                    if word := re.fullmatch(r"0\s([^0]{3,})", pattern.pattern):
                        scales[word[1].lower().rstrip(".")] = float(size)
        if self.decimal_mark != ",":
            scales |= {"billion": 1e9, "billions": 1e9, "trillion": 1e12}
        return scales

    @cached_property
    def units(self) -> dict[str, str]:
        """The symbol for each `spelling_key`."""
        named = {
            spelling_key(name): symbol
            for locale in self._locales
            for symbol, unit in units().items()
            for name in _unit_names(locale, unit.cldr_id)
        }
        return named | {
            spelling_key(spelling): symbol
            for symbol, unit in units().items()
            for spelling in (symbol, *unit.spellings)
        }


@cache
def language_named(code: str) -> Language:
    return Language(code)


@cache
def widespread_months() -> dict[str, int]:
    """Tables are copied from large wikis into others, often with their month names."""
    months = enumerate(read_toml("months.toml")["months"], 1)
    return {name: month for month, names in months for name in names.split("|")}


@cache
def _locale(code: str) -> Any:
    from babel import Locale, localedata

    return Locale.parse(code) if code.isalpha() and localedata.exists(code) else None


def _month_names(locale: Any) -> dict[str, int]:
    """The longest word stands for a name such as "de març" or "mis Meurth"."""
    names: dict[str, set[int]] = {}
    for context in ("format", "stand-alone"):
        for width in ("abbreviated", "wide"):
            for month, name in locale.months[context][width].items():
                word = max(reversed(re.split(r"[\s’.]+", folded(name))), key=len)
                names.setdefault(word, set()).add(month)
    return {name: min(months) for name, months in names.items() if len(months) == 1}


def _unit_names(locale: Any, cldr_id: str) -> Iterable[str]:
    # Babel has no public way to a unit's plural forms, short of formatting a number for each.
    patterns = locale._data["unit_patterns"].get(cldr_id, {}).get("long", {})
    for pattern in patterns.values():
        name = pattern.removeprefix("{0}").strip()
        if pattern.startswith("{0}") and (len(name) > 2 or not name.isascii()):
            yield name
