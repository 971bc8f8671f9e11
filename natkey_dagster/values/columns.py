"""Which meaning a column's texts have, judged by one another, the header and the language."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from natkey_dagster.values.headers import Hints
from natkey_dagster.values.language import Language
from natkey_dagster.values.units import round_off
from natkey_dagster.values.value import MISSING, UNTYPED, Form, Reading, Value, year_value

Forms = Counter[Form]
"""How many of a column's distinct texts have each form."""
Counts = frozenset[tuple[Form, int]]
"""The same, as a key. Many columns share theirs."""

MIN_NUMBER_SHARE = 0.3
"""Below it, a bare number is a name among names, as the album 1989 is."""
MAX_BARE_PERCENT = 2000
"""A larger number under "%" is rather a count that spans the column."""

YEARS = frozenset({Form.YEAR, Form.UNLIKELY_YEAR})
_INTEGERS = YEARS | {Form.SMALL, Form.HUNDREDS, Form.LONG, Form.PADDED}
_BARE = _INTEGERS | {Form.DECIMAL_POINT}
_NUMBERS = frozenset(form for form in Form if Form.SMALL <= form <= Form.ONE_COMMA)
DATES = frozenset(form for form in Form if Form.DATE <= form <= Form.PERIOD)
_POINT = frozenset({Form.DECIMAL_POINT, Form.COMMA_GROUPS, Form.RATIO})
_COMMA = frozenset({Form.DECIMAL_COMMA, Form.POINT_GROUPS})
_TEXTS = frozenset({Form.TEXT, Form.VERSION})
GAPS = frozenset({Form.MISSING, Form.MISSING_AMONG_NUMBERS})
_NO_VALUES = _TEXTS | GAPS
_TIMES = frozenset({Form.SHORT_TIME, Form.CLOCK_TIME})
_LONE_MARKS = {Form.ONE_POINT: ".", Form.ONE_COMMA: ","}
_TWO_ORDERS = frozenset({Form.DOTTED_DATE, Form.SLASHED_DATE})
_SAME_MARK = {
    ".": (Form.POINT_GROUPS, Form.DECIMAL_POINT),
    ",": (Form.COMMA_GROUPS, Form.DECIMAL_COMMA),
}


class Format(NamedTuple):
    """How to read the texts of one column."""

    untyped: frozenset[Form]
    """The forms that are unclear here, or are not what they look like."""
    swapped: frozenset[Form]
    """The forms whose other meaning holds."""
    has_years: bool
    is_numeric: bool
    unit: str | None
    scale: float


@lru_cache(maxsize=1 << 14)
def decimal_marks(counts: Counts) -> frozenset[str]:
    """The decimal marks that these texts prove."""
    forms = dict(counts)
    proofs = () if Form.VERSION in forms else ((".", _POINT), (",", _COMMA))
    return frozenset([mark for mark, proof in proofs if not proof.isdisjoint(forms)])


@lru_cache(maxsize=1 << 14)
def judge(
    counts: Counts, hints: Hints, table_marks: frozenset[str], has_lists: bool, language: Language
) -> Format:
    """`has_lists` says whether a text such as "256 512" is two lines in this column."""
    forms = Counter(dict(counts))
    texts = sum([count for form, count in counts if form in _TEXTS])
    values = sum([count for form, count in counts if form not in _NO_VALUES])
    has_years = _has_years(forms, hints)
    untyped = _names_and_codes(forms, hints, values / (values + texts or 1), has_years)
    if has_lists:
        untyped.add(Form.SPACE_GROUPS)
    if not (_TIMES.isdisjoint(forms) or _has_durations(forms, hints)):
        untyped |= _TIMES
    if Form.YEAR_MONTH not in forms or Form.PERIOD in forms:
        untyped |= {Form.YEAR_MONTH, Form.MONTH_OR_SEASON}
    is_swapped = {}
    for form in forms:
        if mark := _LONE_MARKS.get(form):
            marks = decimal_marks(counts)
            is_swapped[form] = _is_decimal(mark, forms, hints, marks, table_marks, language)
        elif form in _TWO_ORDERS:
            is_day_first = form is Form.DOTTED_DATE or language.is_day_first
            is_swapped[form] = _is_month_first(forms, is_day_first)
    untyped |= {form for form, answer in is_swapped.items() if answer is None}
    if hints.unit == "%" and Form.RATIO in forms:
        hints = Hints(scale=1.0)
    return Format(
        frozenset(untyped.intersection(forms)),
        frozenset(filter(is_swapped.get, is_swapped)),
        has_years,
        values > texts,
        hints.unit,
        hints.scale,
    )


def settle(reading: Reading, column: Format) -> Value:
    """The one meaning that a text has in its column."""
    form = reading.form
    if form in column.untyped and not (form in _BARE and reading.value.unit):
        return UNTYPED
    if form is Form.MISSING_AMONG_NUMBERS:
        return MISSING if column.is_numeric else UNTYPED
    value = reading.other if form in column.swapped else reading.value
    if value.number is None or value.date:
        return value
    if column.has_years and form in YEARS:
        return year_value(int(value.number))
    if column.unit == "%" and not value.unit and abs(value.number) >= MAX_BARE_PERCENT:
        return UNTYPED
    if (column.unit or column.scale != 1) and value.unit in (None, column.unit):
        is_as_written = reading.is_scaled or column.scale == 1
        number = value.number if is_as_written else round_off(value.number * column.scale)
        return Value(number, column.unit)
    return value


def _names_and_codes(forms: Forms, hints: Hints, share: float, has_years: bool) -> set[Form]:
    """The forms that only look like numbers here."""
    if hints.unit:
        return set()
    if "identifiers" in hints.topics or (hints.is_named and share < MIN_NUMBER_SHARE):
        return set(_BARE - YEARS if "years" in hints.topics and has_years else _BARE)
    if Form.VERSION in forms:
        return {Form.DECIMAL_POINT, Form.ONE_POINT}
    is_code = Form.PADDED in forms and not {Form.LONG, *YEARS}.isdisjoint(forms)
    return set(_INTEGERS) if is_code else {Form.PADDED}


def _has_years(forms: Forms, hints: Hints) -> bool:
    if YEARS.isdisjoint(forms) or hints.unit or hints.scale != 1:
        return False
    years = forms[Form.YEAR] + forms[Form.UNLIKELY_YEAR]
    dates = sum(count for form, count in forms.items() if form in DATES)
    others = sum(count for form, count in forms.items() if form in _NUMBERS) - years
    if "counts" in hints.topics:
        return False
    if "years" in hints.topics:
        return others == forms[Form.HUNDREDS] or years + dates > 2 * others
    is_likely = dates or (forms[Form.YEAR] > 1 and forms[Form.YEAR] >= forms[Form.UNLIKELY_YEAR])
    return bool(is_likely) and not others


def _has_durations(forms: Forms, hints: Hints) -> bool:
    """Whether 4:15 is minutes and seconds, and neither a time of day nor a score."""
    if "clocks" in hints.topics or hints.unit == "h":
        return False
    is_short = forms[Form.SHORT_TIME] > max(1, forms[Form.CLOCK_TIME], forms[Form.TEXT])
    return "durations" in hints.topics or Form.LAP_TIME in forms or is_short


def _is_decimal(
    mark: str,
    forms: Forms,
    hints: Hints,
    marks: frozenset[str],
    table_marks: frozenset[str],
    language: Language,
) -> bool | None:
    """Whether a lone mark before three digits is a decimal mark. None if that is unclear."""
    grouped, decimal = _SAME_MARK[mark]
    if grouped in forms:
        return None if forms[decimal] >= forms[grouped] else False
    if hints.unit == "%":
        return True
    # Each witness speaks for (+) or against (-) a decimal mark.
    weight = _language_weight(mark, language)
    if "counts" in hints.topics and hints.scale == 1 and not hints.unit:
        weight -= 6
    if Form.HUNDREDS in forms:
        weight -= 2  # With three decimals throughout, 952 would have been 952.000.
    if len(table_marks) == 1:
        weight += 2 if mark in table_marks else -2
    if len(marks) == 1:
        weight += 5 if mark in marks else -2
    needed = 1 if language.is_standardised else 3
    return True if weight >= needed else False if weight < 0 else None


def _language_weight(mark: str, language: Language) -> int:
    """Small wikis copy tables from large ones, separators and all, and mostly these group."""
    if language.decimal_mark not in (mark, None):
        return -3 if language.code == "en" else -2
    if language.is_standardised:
        return 2 if language.code == "en" else 1
    return 0 if language.is_in_cldr or not language.code else -2


def _is_month_first(forms: Forms, is_day_first: bool) -> bool | None:
    if (Form.DAY_FIRST in forms) != (Form.MONTH_FIRST in forms):
        return Form.MONTH_FIRST in forms
    return False if is_day_first and Form.MONTH_FIRST not in forms else None
