"""What the text of one cell may mean. Each distinct text is read once."""

import re
from functools import cache, lru_cache, partial

from natkey_dagster.tables.memo import Memo
from natkey_dagster.values.dates import read_date, read_year
from natkey_dagster.values.durations import read_duration
from natkey_dagster.values.language import Language
from natkey_dagster.values.numbers import read_number
from natkey_dagster.values.value import MISSING, TEXT, Form, Reading
from natkey_dagster.values.words import word_set

MAX_LENGTH = 100
"""A longer text is prose."""

_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "\xa0\u2007\u2009\u202f\u3000"), ord(" "))
    | dict.fromkeys(map(ord, "−–—‒―‐‑"), ord("-"))
    | {ord("٫"): ord("."), ord("٬"): ord(",")}
)
_DIGIT = re.compile(r"[\d¼-¾⅐-⅞]")
_FOUR_DIGITS = re.compile(r"\d{4}|^\d\d?\D+\d{3}$")
_DASHES = re.compile(r"[-−–—‒―‐‑－?？… ]*|\.{2,}")
_NOTES = re.compile(r"(?: ?(?:\([^()]*\)|\[[^\[\]]*\]|[*†‡§]|; \d[^;]* ago))+$")
_SCALE_NOTE = re.compile(r"\((?:[mb]illion|thousand|BC|B\.C|a\. ?C|v\. ?Chr)", re.I)
_TREND = re.compile(r"^(?:[↗↘▲△]|[▼▽](?= ?-)) ?(?=[-+]?\d)")
"""▼ 3 may be a fall by 3 or a fall to 3."""
_VERSION = re.compile(r"v?\d+\.\d+(?:\.[\dx]|[a-z]\d*$|-?(?:rc|beta))")
_MISSING = Reading(Form.MISSING, MISSING)


@lru_cache(maxsize=4)
def readings_in(language: Language) -> Memo[str, Reading]:
    """`readings_in(language)[text]` is what the text may mean."""
    return Memo(partial(_read, language), capacity=20_000_000)


def plain(text: str) -> str:
    """With ASCII for the many kinds of spaces, dashes and brackets."""
    return text if text.isascii() else text.translate(_PLAIN)


@cache
def _gaps() -> dict[str, Reading]:
    marks = dict.fromkeys(word_set("missing_among_numbers"), Reading(Form.MISSING_AMONG_NUMBERS))
    return marks | dict.fromkeys(word_set("missing"), _MISSING)


def _read(language: Language, text: str) -> Reading:
    if len(text) > MAX_LENGTH:
        return TEXT
    if not _DIGIT.search(text):
        return _gaps().get(text.lower()) or (_MISSING if _DASHES.fullmatch(text) else TEXT)
    if not text.isascii():
        text = _TREND.sub("", plain(text))
    if text[0] == "(" and text.endswith("%)"):
        text = text[1:-1]
    elif text[-1] in ")]*†‡§o" and not _SCALE_NOTE.search(text):
        text = _NOTES.sub("", text)
    return (
        read_year(text)
        or read_number(text, language)
        or (read_date(text, language) if _FOUR_DIGITS.search(text) else None)
        or read_duration(text)
        or (Reading(Form.VERSION) if _VERSION.match(text) else TEXT)
    )
