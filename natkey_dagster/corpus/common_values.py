"""Values that tables on any subject share: countries, months, weekdays, yes and no."""

from functools import cache

_ANSWERS = ("yes", "no", "partial", "depends", "unknown", "none", "n/a", "?", "dropped", "planned")
_COUNTRIES = ("uk", "us", "usa", "england", "scotland", "wales", "czech republic", "turkey")
"""Names that CLDR lacks."""


@cache
def common_values(language: str) -> frozenset[str]:
    """As `value_set` spells them, in English and in a language that CLDR knows."""
    from babel import Locale, localedata

    names = [*_ANSWERS, *_COUNTRIES]
    for code in {"en", language}:
        if code.isalpha() and localedata.exists(code):
            locale = Locale.parse(code)
            names += locale.territories.values()
            for calendar in (locale.months, locale.days):
                for width in ("wide", "abbreviated"):
                    names += calendar["stand-alone"][width].values()
    return frozenset(name.casefold().rstrip(".") for name in names)
