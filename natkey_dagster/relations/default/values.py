"""What a cell or a graph's value says, whichever way it is spelled."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from natkey_dagster.relations.characters import Translation

TEXT, NUMBER, YEAR, DATE = KINDS = range(4)
MAX_LENGTH = 200

_NO_WORD = re.compile(r"[\W_]")
_ACCENT = re.compile("[\u0300-\u036f'’]")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_SEPARATOR = re.compile(r"[,;/|&()\[\]•·]| and | - ")
_PLACEHOLDERS = {"", "null", "n a", "unknown", "tba", "tbd"}
_YEAR = r"(?P<year>1\d{3}|20\d\d)(?!\d)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"0?{_YEAR}[-/.年]\d\d?[-/.月]\d",
        rf"\d\d?[-/.] ?\d\d?[-/.] ?{_YEAR}",
        rf"\d\d?(?:st|nd|rd|th|\.)?[ -](?:de )?[^\W\d]{{3,}}\.?,?[ -](?:de )?{_YEAR}",
        rf"{_MONTH},? (?:\d\d?(?:st|nd|rd|th)?,? )?{_YEAR}",
        rf"\d\d?[-/](?:\d\d?|{_MONTH})[-/](?P<year>\d\d)$",
    )
]
_DAY = re.compile(rf"\d\d?\.? {_MONTH}$", re.IGNORECASE)
_LONE_YEAR = re.compile(rf"(?:c\. ?)?{_YEAR}\W*$")
_FEET = re.compile(r"(\d) ?(?:['′’]|ft\.?) ?(\d\d?) ?(?:[\"″”]|''|in\.?)?$")
_MINUTES = re.compile(r"(\d\d?):([0-5]\d)$")
_NUMBER = re.compile(
    r"[~≈<>]? ?(?:[A-Z]{0,2}[$€£¥] ?)?(?P<sign>[-−+]?)"
    r"(?:(?P<grouped>[1-9]\d{0,2}(?:(?:[, ']\d{3})+|(?:\.\d{3}){2,}))(?!\d)|(?P<whole>\d{1,30}))"
    r"(?:[.,](?P<fraction>\d+))?"
    r" ?(?P<scale>(?:[mb]il(?:lion)?|bn)\b)?"
    r" ?(?:sq\.? )?[^\d\s]{0,7}[23]?$"
)


class Value(NamedTuple):
    kind: int
    names: tuple[str, ...]
    """The whole value, then the value without its brackets, then each item of a list."""
    head: str
    """The one name that stands for it in a fact: `albany` for `Albany, New York`, a date's year."""
    number: float
    """NaN for text."""
    shape: str
    """`Aa Aa` for a name, `AAA` for a code, `9.9` for a number with a fraction."""

    @property
    def words(self) -> list[str]:
        return self.names[0].split()


def normalise(text: str) -> str:
    """Lower-case words without accents or punctuation."""
    return " ".join(text.translate(_FOLDED).split())


def folded(text: str) -> str:
    """In lower case, without accents, and with spaces for punctuation."""
    return _NO_WORD.sub(" ", _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold())


_FOLDED = Translation(folded)


def without_brackets(text: str) -> str:
    return _BRACKETED.sub("", text).strip()


def read_value(text: str) -> Value | None:
    """None for a cell that says nothing, such as a dash."""
    return _read_value(text[:MAX_LENGTH])


@lru_cache(maxsize=1 << 16)
def _read_value(text: str) -> Value | None:
    text = " ".join(text.split())
    whole = normalise(text)
    if whole in _PLACEHOLDERS:
        return None
    bare = without_brackets(text) or text
    if any(map(str.isdigit, bare)):
        if year := _LONE_YEAR.match(bare):
            return _year(YEAR, year["year"])
        for pattern in _DATES:
            if date := pattern.match(bare):
                return _year(DATE, date["year"])
        if pair := _FEET.match(bare):
            metres = 0.0254 * (12 * int(pair[1]) + int(pair[2]))
            return Value(NUMBER, (whole,), whole, metres, "9.9")
        if pair := _MINUTES.match(bare):
            return Value(NUMBER, (whole,), whole, 60 * int(pair[1]) + int(pair[2]), "9")
        first = bare.partition(" / ")[0].rstrip(" .*†")
        if (number := _NUMBER.match(first)) and not _DAY.match(bare):
            return Value(
                NUMBER, (whole,), whole, _number(number), "9.9" if number["fraction"] else "9"
            )
    parts = [part for part in map(normalise, _SEPARATOR.split(text)) if part]
    names = dict.fromkeys(filter(None, [whole, normalise(bare), *_reversed_name(bare), *parts]))
    head = normalise(bare.partition(", ")[0]) or whole
    return Value(TEXT, tuple(names), head, math.nan, _shape(bare))


def entity_names(label: str) -> list[str]:
    """What an entity may be called: its label, and that without a qualifier or an article."""
    label = label[:MAX_LENGTH]
    bare = without_brackets(label)
    forms = dict.fromkeys([label, bare, bare.partition(", ")[0]])
    names = [*map(normalise, forms), *_reversed_name(bare)]
    return list(dict.fromkeys(name.removeprefix("the ") for name in names if name))


def traits(value: Value) -> tuple[list[str], list[str], list[str]]:
    """What values of one relation tend to share: their names, their words and their form."""
    if value.kind == TEXT:
        words = value.words[:8]
        return [*value.names[:6]], words, [value.shape, f"-{words[-1][-2:]}"]
    if value.kind == NUMBER:
        size = round(2 * math.log10(abs(value.number))) if value.number else "zero"
        return [], [], [f"size {size}", f"size {size} {value.shape}"]
    return [], [], [f"decade {value.number // 10}", f"century {value.number // 100}"]


def _year(kind: int, digits: str) -> Value:
    year = int(digits)
    if year < 100:
        year += 1900 if year > 40 else 2000
    return Value(kind, (str(year),), str(year), year, "9")


def _number(match: re.Match[str]) -> float:
    whole = match["whole"] or re.sub(r"\D", "", match["grouped"])
    scale = {"m": 1e6, "b": 1e9, "": 1}[(match["scale"] or "")[:1]]
    sign = -1 if match["sign"] in ("-", "−") else 1
    return sign * scale * min(float(f"{whole}.{match['fraction'] or 0}"), 1e30)


def _reversed_name(text: str) -> Iterator[str]:
    """`ada lovelace` for `Lovelace, Ada`."""
    if text.count(", ") == 1:
        last, first = text.split(", ")
        yield normalise(f"{first} {last}")


def _shape(text: str) -> str:
    letters = "".join(
        "9" if char.isdigit() else "A" if char.isupper() else "a" if char.isalpha() else char
        for char in text[:30]
    )
    return " ".join(re.sub("a+", "a", letters).split()[:3])
