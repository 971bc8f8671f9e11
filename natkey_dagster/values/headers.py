"""What a header says about the values below it."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from natkey_dagster.tables.table import Table
from natkey_dagster.values.cells import MAX_LENGTH, plain
from natkey_dagster.values.language import Language
from natkey_dagster.values.numbers import read_suffix, read_unit
from natkey_dagster.values.units import is_currency
from natkey_dagster.values.words import read_toml

_ASIDE = re.compile(r"[(\[]([^()\[\]]+)[)\]]|, ([^(),]+)$| (?:in|en|em|in het|w|в) ([^(),]+)$")
_BRACKETED = re.compile(r" ?[(\[（][^()\[\]（）]*[)\]）]")
_LEAD = re.compile(r"^(?:in|en|em|w|в|単位:|單位:) ?\b|\b(?:of|de|di) ")
_THOUSANDS = re.compile(r"(?:[x×] ?1|1(?=.?000s)|['’])?(?:[,. ]?000)+['’]?s?\b")
_PERCENT = re.compile(r"%|\b(?:percent(?:age|uale)?|pro[cz]ent|porcentaje|pourcentage)\b", re.I)
_PLURAL = re.compile(r"(?<=\w)\(s\)")
_RATE = re.compile(r"\d|/|\b(?:per|pro|par|por|je|na|на)\b", re.I)
_YEAR = re.compile(r"(?:1[5-9]|20)[0-9]{2}")
_WORD = re.compile(r"[^\W\d]+")
_NOT_IN_HEADERS = frozenset({"K", "L", "V", "W", "GB", "PS", "day", "week", "month", "year", "°"})
"""Wins, losses and Great Britain; and "Founded (year)" gives dates, not durations."""
_WORDS_TOO = frozenset({"in", "s", "t", "g", "h", "min", "bit", "EUR", "CAD", "SEK"})


class Hints(NamedTuple):
    unit: str | None = None
    scale: float = 1
    topics: frozenset[str] = frozenset()
    """Which of the lists under [headers] in words.toml it has a word of."""
    is_named: bool = False


def header_cells(table: Table) -> Sequence[tuple[str, ...]]:
    """Each column's distinct header cells from the top down, without the table's title rows."""
    return _header_cells(table.width, *map(tuple, table.header))


@lru_cache(maxsize=1 << 10)
def _header_cells(width: int, *header: tuple[str, ...]) -> Sequence[tuple[str, ...]]:
    rows = [row for row in header if len(set(row)) > 1] if width > 1 else header[-1:]
    columns = zip(*rows, strict=True) if rows else [()] * width
    return tuple([tuple(filter(None, dict.fromkeys(cells))) for cells in columns])


def starts_with_years(table: Table) -> bool:
    """Whether the first row counts up years, in a table that has no other names for its columns."""
    return len(table.rows) > 1 and not any(header_cells(table)) and counts_years(table.rows[0])


def counts_years(row: list[str]) -> bool:
    """Its first cell may be a name."""
    years = list(filter(None, row[1:]))
    return len(years) > 2 and all(map(_YEAR.fullmatch, years)) and years == sorted(set(years))


@lru_cache(maxsize=1 << 14)
def without_asides(name: str) -> str:
    """Without what stands in brackets, such as a unit."""
    return _BRACKETED.sub("", name[:MAX_LENGTH]).strip() or name[:MAX_LENGTH]


@lru_cache(maxsize=1 << 14)
def read_header(cells: tuple[str, ...], language: Language) -> Hints:
    """The lowest cell that names a unit counts, and the lowest that names a scale."""
    unit, scale = None, 1.0
    texts = [plain(text[:MAX_LENGTH]) for text in cells]
    for text in texts:
        own_scale, own_unit = _measure(text, language)
        if own_unit and unit and own_scale == 1:
            scale = 1.0
        unit, scale = own_unit or unit, own_scale if own_scale != 1 else scale
    lowest = "".join(texts[-1:])
    topics = {topic for word in _WORD.findall(lowest) for topic in _topics_of(word.lower())}
    if "years" in topics and any(map(str.isdigit, lowest)):
        topics.discard("years")  # "Year 2005" stands over that year's figures.
    if "densities" in topics and unit in ("km²", "sq mi"):
        unit = f"/{unit}"
    return Hints(unit, 1 if unit == "%" else scale, frozenset(topics), bool(cells))


@lru_cache(maxsize=1 << 14)
def _topics_of(word: str) -> list[str]:
    return [topic for topic, pattern in _topics().items() if pattern.fullmatch(word)]


@cache
def _topics() -> dict[str, re.Pattern[str]]:
    return {topic: re.compile(words) for topic, words in read_toml()["headers"].items()}


def _measure(text: str, language: Language) -> tuple[float, str | None]:
    """No unit if the header names two, as "Height m (ft)" does."""
    text = _PLURAL.sub("", text)
    asides = [next(filter(None, groups)) for groups in _ASIDE.findall(text)]
    bare = _ASIDE.sub("", text).strip()
    found = [_aside(part.strip(), language) for aside in asides for part in aside.split(", ")]
    if ending := _ending(bare, language):
        found.insert(0, (1, ending))
    scale = next((scale for scale, _ in found if scale != 1), 0) or _scale_word(bare, language)
    units = {unit for _, unit in found if unit} - _NOT_IN_HEADERS
    if _PERCENT.search(bare):
        units = {"%"}
    return scale, units.pop() if len(units) == 1 else None


def _scale_word(text: str, language: Language) -> float:
    """That of "GDP millions of USD", but not of "Deaths per million" or "Over 1 million"."""
    words = text.lower().split()
    scales = [language.scales[word] for word in words if len(word) > 2 and word in language.scales]
    return scales[0] if scales and not _RATE.search(text) else 1


def _aside(text: str, language: Language) -> tuple[float, str | None]:
    """What "in millions of US$" or "km²" says."""
    text = _LEAD.sub("", text).strip()
    if thousands := _THOUSANDS.match(text):
        unit = read_unit(text[thousands.end() :].strip(), language)
        return 1e3 ** thousands[0].count("000"), unit
    if money := re.fullmatch(r"(\w*[$€£¥₹]|[A-Z]{3}(?= )) ?(.+)", text):
        suffix = read_suffix(money[2], language, is_money=True)
        if suffix and is_currency(money[1]):
            return suffix[0], money[1]
    return read_suffix(text, language, is_money=False) or (1, None)


def _ending(text: str, language: Language) -> str | None:
    """The unit that ends "Area km²". A name or a lone letter there is more often a plain word."""
    words = text.split()
    for count in range(min(len(words), 3), 0, -1):
        unit = read_unit(ending := " ".join(words[-count:]), language)
        if unit and (unit == ending or not ending.isalpha() or not ending.isascii()):
            before = "".join(words[:-count][-1:])
            is_word = unit in _WORDS_TOO or (unit == "m" and not before)
            return None if is_word or before[-1:].isdigit() or before == "/" else unit
    return None
