"""Spelling a graph's values and labels the many ways that web tables do."""

import calendar
import random
import re
import string
from collections.abc import Callable, Sequence

from natkey_dagster.relations.default.values import without_brackets

_ISO_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,20})(\.\d+)?")
_DATE_FORMATS = [
    "{y}-{m:02}-{d:02}",
    "{month} {d}, {y}",
    "{d} {month} {y}",
    "{m}/{d}/{y}",
    "{d:02}.{m:02}.{y}",
    "{month} {y}",
    *["{y}"] * 4,
]
_UNITS = ["m", "km", "ft", "kg", "min", "km²", "mi"]

Speller = Callable[[Sequence[str]], str]
"""From a subject's values for a relation to the text of its cell."""


def column_speller(values: Sequence[str], rng: random.Random) -> Speller:
    """One style for a whole column, chosen to suit its values."""
    if all(map(_ISO_DATE.fullmatch, values)):
        return _date_speller(rng)
    if all(map(_YEAR.fullmatch, values)):
        return _date_speller(rng) if rng.random() < 0.2 else rng.choice
    if all(map(_PLAIN_NUMBER.fullmatch, values)):
        return _number_speller(sorted(abs(float(value)) for value in values)[len(values) // 2], rng)
    name = _initials if rng.random() < 0.06 else name_speller(rng)
    items, separator = rng.choice([1, 1, 1, 2, 3]), rng.choice([", ", ", ", " / ", " "])
    return lambda own: separator.join(map(name, rng.sample(own, min(items, len(own)))))


def name_speller(rng: random.Random) -> Callable[[str], str]:
    is_upper, is_short = rng.random() < 0.05, rng.random() < 0.6
    noise = rng.choice([0, 0, 0.1, 0.3])

    def spell(label: str) -> str:
        name = without_brackets(label) or label
        name = name.partition(", ")[0] if is_short else name
        if rng.random() < noise:
            words = name.split()
            name = rng.choice([words[0], words[-1], f"{name} {made_up_word(rng)}", f"{name}[1]"])
        return name.upper() if is_upper else name

    return spell


def header_from(label: str, other_words: Sequence[str], rng: random.Random) -> str:
    """A label as it is, or with words dropped, cut short or added."""
    words = label.split() or [""]
    if len(words) > 1 and rng.random() < 0.4:
        del words[rng.randrange(len(words))]
    if rng.random() < 0.04:
        words = [word[: rng.choice([3, 4])] + "." for word in words]
    for _ in range(rng.choice([0, 0, 0, 0, 0, 1, 1, 2])):
        word = rng.choice(other_words)
        words.insert(rng.choice([0, len(words)]), rng.choice([word, word, f"({word})"]))
    return " ".join(words)


def made_up_word(rng: random.Random) -> str:
    return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(4, 9)))


def unrelated_column(rows: int, rng: random.Random) -> tuple[str, list[str]]:
    """A header and cells that state no fact of a graph: ranks, scores, marks or notes."""
    ranks = [str(rank + 1) for rank in range(rows)]
    largest = 10 ** rng.randint(1, 7)
    words = [made_up_word(rng) for _ in range(12)]
    headers, cells = rng.choice(
        [
            (["Rank", "#", "No.", "Pos", ""], ranks),
            (["Rank", "#", "No.", "Pos", ""], rng.choice([ranks, rng.sample(ranks, rows)])),
            (["Total", "Score", words[0]], [f"{rng.randrange(largest):,}" for _ in ranks]),
            (["%", "Share", words[0]], [f"{rng.uniform(0, 100):.1f}%" for _ in ranks]),
            (words, rng.choices(rng.choice([["Yes", "No"], ["X", ""], [""], words[:1]]), k=rows)),
            (["Notes", "Ref", ""], [" ".join(rng.sample(words, rng.randint(0, 6))) for _ in ranks]),
        ]
    )
    return rng.choice(headers), cells


def _initials(label: str) -> str:
    words = label.upper().split()
    return "".join(word[0] for word in words[:3]) if len(words) > 1 else label[:3].upper()


def _date_speller(rng: random.Random) -> Speller:
    """For dates, and for years, which it gives a month and a day."""
    style = rng.choice(_DATE_FORMATS)

    def spell(own: Sequence[str]) -> str:
        year, month, day, *_ = *map(int, rng.choice(own).split("-")), rng.randint(1, 12), 1
        return style.format(y=year, m=month, d=day, month=calendar.month_name[month])

    return spell


def _number_speller(typical: float, rng: random.Random) -> Speller:
    """Another unit, rounding, separators, and figures that have drifted since the graph's day."""
    known_units = [3.281, *(10.0**-power for power in (3, 3, 6, 6, 6) if typical > 10**power)]
    # Lists are often of the largest things, and a table's unit may be one that is not known.
    unknown_unit = 10 ** rng.uniform(-1, 2.5)
    (factor,) = rng.choices([1.0, rng.choice(known_units), unknown_unit], [6, 3, 1])
    drift = rng.choice([0, 0, 0, 0, 0.05, 0.2, 0.5])
    is_whole = typical * factor > 100 or typical * factor % 1 == 0
    style = rng.choice([",", ""]) + (".0f" if is_whole else ".2f")
    unit = f" {rng.choice(_UNITS)}" if rng.random() < 0.15 else ""

    def spell(own: Sequence[str]) -> str:
        return format(float(rng.choice(own)) * factor * rng.lognormvariate(0, drift), style) + unit

    return spell
