"""Dates, with the precision to which they are given."""

import datetime
import re
from functools import cache, lru_cache

from natkey_dagster.values.language import Language, widespread_months
from natkey_dagster.values.value import UNTYPED, Form, Reading, Value, year_value
from natkey_dagster.values.words import any_of, folded, word_set

_TIME_OF_DAY = re.compile(
    r"(?:,? (?:at )?|T)\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?(?:Z| [A-Z]{3})?$"
)
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)\.?"
    r"| ?[年년] ?(?:\(\w+年\))?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일號号])?"
    r"| он\w+ (\d\d?) [сһ]ар\w* (\d\d?))"
)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?((?!0)\d{4})(?: ?[гrg]\.?)?")
_YEAR_MONTH = re.compile(r"(\d\d(\d\d))-(0[1-9]|1[0-2])")
_PERIOD = re.compile(r"(?:1\d|20)\d\d ?[-/,] ?(?:\d\d|(?:1\d|20)\d\d|[^\W\d]*)")
_TOKEN = re.compile(r"\d+|[^\d\s.,'’/-]+")
_BUDDHIST_ERA = 543
_MIN_LIKENESS, _MIN_LEAD = 0.7, 0.1


def read_date(text: str, language: Language) -> Reading | None:
    if ":" in text:
        text = _TIME_OF_DAY.sub("", text)
    if match := _YEAR_FIRST.fullmatch(text):
        year, *rest = (int(part) for part in match.groups() if part and part.isdecimal())
        return _sure(_date(year, *rest))
    if match := _YEAR_LAST.fullmatch(text):
        return _in_either_order(int(match[1]), int(match[3]), int(match[4]), match[2])
    if match := _YEAR_MONTH.fullmatch(text):
        years_on = (int(match[3]) - int(match[2])) % 100
        form = Form.MONTH_OR_SEASON if 0 < years_on < 15 else Form.YEAR_MONTH
        return Reading(form, _date(int(match[1]), int(match[3])))
    if _PERIOD.fullmatch(text):
        return _in_words(text, language) or Reading(Form.PERIOD)
    return _in_words(text, language)


def read_year(text: str) -> Reading | None:
    """A year that says that it is one, as 1985年 does."""
    match = _marked_year().fullmatch(text)
    return _sure(year_value(int(match[1]))) if match else None


@cache
def _marked_year() -> re.Pattern[str]:
    return re.compile(rf"((?:1\d|20)\d\d)\.? ?(?:{any_of(word_set('after_years'))})")


def _date(year: int, month: int, day: int | None = None) -> Value:
    try:
        date = datetime.date(year, month, 1 if day is None else day)
    except ValueError:
        return UNTYPED
    return Value(None, None, date, "month" if day is None else "day") if year < 2200 else UNTYPED


def _sure(value: Value) -> Reading | None:
    return Reading(Form.DATE, value) if value.date else None


def _in_either_order(first: int, second: int, year: int, separator: str) -> Reading | None:
    day_first, month_first = _date(year, second, first), _date(year, first, second)
    if day_first == month_first:
        return _sure(day_first)
    if day_first.date and month_first.date:
        form = Form.DOTTED_DATE if separator == "." else Form.SLASHED_DATE
        return Reading(form, day_first, month_first)
    if day_first.date:
        return Reading(Form.DAY_FIRST, day_first)
    return Reading(Form.MONTH_FIRST, month_first)


def _in_words(text: str, language: Language) -> Reading | None:
    """One month's name, one year and at most one day, in any order."""
    tokens = _TOKEN.findall(text)
    numbers = sorted(filter(str.isdecimal, tokens), key=len)
    if not 0 < len(numbers) < 3 or len(tokens) == len(numbers) or text[-1] == "-":
        return None
    *days, year = numbers
    if not 4 - len(days) <= len(year) <= 4 or (days and len(days[0]) > 2):
        return None
    words = [folded(token) for token in tokens if not token.isdecimal()]
    if len(words) > 1:
        is_led = not tokens[0].isdecimal()
        first = words[:is_led] if not (days and words[0] in language.weekdays) else []
        words = first + [word for word in words[is_led:] if word not in _fillers()]
    if len(words) != 1 or not (month := _month(words[0], language, is_whole_date=bool(days))):
        return None
    era = _BUDDHIST_ERA if "ก" <= words[0] <= "๛" and int(year) > 2300 else 0
    return _sure(_date(int(year) - era, month, *map(int, days)))


@cache
def _fillers() -> frozenset[str]:
    return frozenset(map(folded, word_set("in_dates")))


@lru_cache(maxsize=4096)
def _month(word: str, language: Language, is_whole_date: bool) -> int | None:
    """Only between a day and a year is a word taken for another language's month."""
    if month := language.months.get(word):
        return month
    if language.code == "en" and not is_whole_date:
        return None
    if month := widespread_months().get(word) or widespread_months().get(word.removeprefix("ב")):
        return month
    return _respelled_month(word) if is_whole_date and not language.is_standardised else None


def _respelled_month(word: str) -> int | None:
    """Mirandese "Nobembre" is close to one month's names, and clearly further from all others."""
    from rapidfuzz.distance.Levenshtein import normalized_similarity

    likeness = dict.fromkeys(range(1, 13), 0.0)
    for name, month in widespread_months().items():
        likeness[month] = max(likeness[month], normalized_similarity(word, name))
    best, second, *_ = sorted(likeness, key=likeness.__getitem__, reverse=True)
    is_clear = likeness[best] >= max(_MIN_LIKENESS, likeness[second] + _MIN_LEAD)
    return best if is_clear else None
