"""What sort of table this is, as weighted terms. The view `table_families` compares them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from natkey_dagster.tables.table import Table
from natkey_dagster.values.cells import readings_in
from natkey_dagster.values.columns import DATES, GAPS, YEARS
from natkey_dagster.values.headers import without_asides
from natkey_dagster.values.language import Language
from natkey_dagster.values.tidy import tidy
from natkey_dagster.values.value import TEXT, Reading
from natkey_dagster.values.words import figures, general_stems, stems

SAMPLED_ROWS = 8
MAX_COLUMNS = 30
GENERAL, DATE, SUBJECT, HEADING = 0.4, 0.6, 1.0, 1.0
"""Weights beside a column's 1: of a column such as "Notes", of having a date, of the words of the
subject's header, and of those of the section."""

_QUOTES = frozenset('"“„«「')
_TIMES = DATES | YEARS


class Profile(NamedTuple):
    layout: str
    """Tables with the same layout are of one sort. Order, case and plurals do not count."""
    column_names: list[str]
    subject_style: str
    """italic or quoted, which tells albums and films from songs and episodes; or ''."""
    terms: list[str]
    weights: list[int]


def profile_of(table: Table, language: Language) -> Profile | None:
    """None for a table without a header or rows, which says too little."""
    sample, headers, *_ = tidy(table, SAMPLED_ROWS)
    names = [without_asides(cells[0]) if cells else "" for cells in headers]
    if not any(names) or not sample.rows:
        return None
    columns = list(zip(*sample.rows, strict=True))
    kinds = [_kind(texts, readings_in(language)) for texts in columns]
    subject = subject_of(columns, [kind == "text" for kind in kinds])
    heading = without_asides(table.section or table.caption)
    weighted = [*_terms("of", heading, HEADING)]
    if subject is not None:
        weighted += _terms("of", names[subject], SUBJECT)
    for name, kind in zip(names[:MAX_COLUMNS], kinds, strict=False):
        weighted += _terms("has", name, DATE if kind == "date" else 1)
    if "date" in kinds[:MAX_COLUMNS]:
        weighted.append(("date", round(100 * DATE)))
    weights = dict(sorted(weighted))  # The greatest of a term's weights comes last.
    style = "" if subject is None else _style(columns, sample, subject)
    named = [name for name in dict.fromkeys(names[:MAX_COLUMNS]) if name]
    return Profile(_layout(named, heading, style), named, style, [*weights], [*weights.values()])


def subject_of(columns: Sequence[Sequence[str]], is_text: Sequence[bool]) -> int | None:
    """The first column of texts that mostly differ. It need not be the key, as a year may be."""
    distinct = {at: len(set(texts) - {""}) for at, texts in enumerate(columns) if is_text[at]}
    enough = max(1, 0.7 * max(distinct.values(), default=0))
    return next((at for at, count in distinct.items() if count >= enough), None)


def _layout(names: list[str], heading: str, style: str) -> str:
    """Year, title and notes may list books or films, so with such columns the heading counts."""
    words = frozenset().union(*map(_words, names))
    if words <= general_stems():
        words |= _words(heading)
    return " ".join([f"{style}:", *sorted(words)])


@lru_cache(maxsize=1 << 14)
def _words(name: str) -> frozenset[str]:
    return stems(name) - figures(stems(name))


@lru_cache(maxsize=1 << 14)
def _terms(role: str, name: str, weight: float) -> Sequence[tuple[str, int]]:
    """With their weights in hundredths. A name weighs the same however many words it has."""
    words = _words(name)
    if specific := words - general_stems():
        words = specific
    elif role == "of":
        return []
    else:
        weight *= GENERAL
    return [(f"{role} {word}", round(100 * (weight / math.sqrt(len(words))))) for word in words]


def _kind(texts: Iterable[str], readings: Mapping[str, Reading]) -> str:
    forms = [form for text in texts if (form := readings[text].form) not in GAPS]
    if 2 * forms.count(TEXT.form) > len(forms):
        return "text"
    return "date" if 2 * sum(map(_TIMES.__contains__, forms)) > len(forms) else ""


def _style(columns: Sequence[Sequence[str]], table: Table, subject: int) -> str:
    """A whole column of quoted titles decides, as a list of songs may name their albums first."""
    quoted = [len([text for text in texts if text[:1] in _QUOTES]) for texts in columns]
    height = len(table.rows)
    if 2 * quoted[subject] > height or max(quoted) >= max(height, 3):
        return "quoted"
    italics = sum([bool((cell := row[subject]) and cell.italic) for row in table.markup or ()])
    return "italic" if 2 * italics > height else ""
