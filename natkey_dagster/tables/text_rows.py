"""Whether a first row of words names its columns. Without types, their words and forms tell."""

import re
from collections import Counter
from enum import IntEnum
from functools import cache
from itertools import zip_longest

MAX_COLUMNS = 500
_NAMING = frozenset(
    """
    actor address album artist author award brand capital category character city class club code
    color colour column comment company continent country county currency customer date day
    definition department description detail director district employee event field file film first
    format gender genre group id item job key kind label language last level location manager
    meaning member model month name nationality network no note number organization owner party
    person place player position product province question region remark result role school season
    section series site song source species sport state status subject tag target task team term
    text title town type unit user value venue version winner word year
    art beschreibung bezeichnung land nachname ort stadt titel vorname
    nom pays prénom titre ville ciudad nombre país título apellido cidade nome città paese titolo
    naam plaats stad namn navn nazwa miasto kraj imię název jméno město
    город имя название страна фамилия
    """.split()  # noqa: SIM905
)
"""Words that headers often have, and names seldom."""
_WORD = re.compile(r"[A-Z]?[a-z]++(?![^\W\d_])|[A-Z][a-z]++|[^\W\d_]++")
_USUAL_SHARE = 0.7


class FirstRow(IntEnum):
    HEADER = 0
    UNCLEAR = 1
    RECORD = 2


def first_row_of(first: list[str], rows: list[list[str]]) -> FirstRow:
    """A record has nothing of a header, and some of its cells have their columns' marked forms."""
    cells = zip(first[:MAX_COLUMNS], zip_longest(*rows, fillvalue=""), strict=False)
    columns = [(text.strip(), list(filter(None, map(str.strip, below)))) for text, below in cells]
    columns = [(text, values) for text, values in columns if text and values]
    names = [text for text, values in columns if _is_name(text, values)]
    if len(rows) < 2 or any(map(is_header_word, names)):
        return FirstRow.HEADER
    has_known = any(_form(text) == _form(values[0]) == "known" for text, values in columns)
    # Beside a country among countries, "Mexico City" is a city.
    if names and not has_known:
        return FirstRow.HEADER
    marks, unlike = 0.0, 0
    for text, values in columns:
        forms, form = Counter(map(_form, values)), _form(text)
        usual, count = forms.most_common(1)[0]
        if count > _USUAL_SHARE * len(values):
            unlike += not forms[form]
            marks += _mark(form) * (form == usual)
    if 2 * unlike >= len(columns) and not has_known:
        return FirstRow.HEADER
    return FirstRow.RECORD if marks >= 1 + unlike else FirstRow.UNCLEAR


def is_header_word(text: str) -> bool:
    return text.lower() in _NAMING


def _is_name(text: str, values: list[str]) -> bool:
    """Whether it has a word of headers that the values lack, unlike "Hull City" among clubs."""
    words = {word.lower() for word in _WORD.findall(text)} if text.count(" ") < 3 else set()
    naming = [word for word in words if word in _NAMING or word.removesuffix("s") in _NAMING]
    below = {word.lower() for word in _WORD.findall(" ".join(values))} if naming else ()
    return is_header_word(text) or any(word not in below for word in naming)


def _mark(form: str) -> float:
    """How seldom a header has this form."""
    if form == "known" or "9" in form:
        return 1
    return 0.5 * (form in ("AA", "AAA") or form.count("Aa") > 1)


def _form(text: str) -> str:
    """Such as `A-9` for a code, `Aa Aa` for a person, and `known` for a country or month."""
    if text.casefold() in _known():
        return "known"
    if len(words := text[:100].split()) > 3:
        return "prose"
    if len(words) == 1 and any(map(str.isdigit, words[0])):
        return re.sub(r"\d++", "9", re.sub(r"[^\W\d_]++", lambda word: _case(word[0]), words[0]))
    return "A" * len(text) if text.isupper() and len(text) < 4 else " ".join(map(_case, words))


def _case(word: str) -> str:
    return "A" if word.isupper() else "Aa" if word[0].isupper() else "a"


@cache
def _known() -> frozenset[str]:
    from babel import Locale

    english = Locale("en")
    calendars = (each["format"]["wide"].values() for each in (english.months, english.days))
    names = [*english.territories.values(), *(name for each in calendars for name in each)]
    return frozenset(map(str.casefold, [*names, "UK", "USA", "England", "Scotland", "Wales"]))
