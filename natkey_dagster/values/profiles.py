"""What sort of table this is, as weighted terms. The view `table_families` compares them."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from natkey_dagster.tables.table import Table
from natkey_dagster.values.cells import readings_in
from natkey_dagster.values.columns import DATES, YEARS
from natkey_dagster.values.headers import without_asides
from natkey_dagster.values.language import Language
from natkey_dagster.values.tidy import tidy
from natkey_dagster.values.value import Form
from natkey_dagster.values.words import general_stems, stems

SAMPLED_ROWS = 8
MAX_COLUMNS = 30
GENERAL, DATE, SUBJECT, HEADING = 0.4, 0.6, 1.0, 1.0
"""Weights beside a column's 1: of a column such as "Notes", of having a date, of the words of the
subject's header, and of those of the section."""

_QUOTES = tuple('"“„«「')
_NO_EVIDENCE = (Form.MISSING, Form.MISSING_AMONG_NUMBERS)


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
    kinds = [_kind(texts, language) for texts in columns]
    subject = subject_of(columns, [kind == "text" for kind in kinds])
    weights: dict[str, float] = {}
    for name, kind in list(zip(names, kinds, strict=True))[:MAX_COLUMNS]:
        if kind == "date":
            weights["date"] = DATE
        _add(weights, "has", name, DATE if kind == "date" else 1)
    heading = without_asides(table.section or table.caption)
    _add(weights, "of", heading, HEADING)
    if subject is not None:
        _add(weights, "of", names[subject], SUBJECT)
    style = "" if subject is None else _style(sample, subject)
    named = [name for name in dict.fromkeys(names[:MAX_COLUMNS]) if name]
    terms = sorted(weights)
    return Profile(
        _layout(named, heading, style),
        named,
        style,
        terms,
        [round(100 * weights[term]) for term in terms],
    )


def subject_of(columns: Sequence[Sequence[str]], is_text: Sequence[bool]) -> int | None:
    """The first column of texts that mostly differ. It need not be the key, as a year may be."""
    distinct = {at: len(set(texts) - {""}) for at, texts in enumerate(columns) if is_text[at]}
    enough = max(1, 0.7 * max(distinct.values(), default=0))
    return next((at for at, count in distinct.items() if count >= enough), None)


def _layout(names: list[str], heading: str, style: str) -> str:
    """Year, title and notes may list books or films, so with such columns the heading counts."""
    words = _words(*names)
    if words <= general_stems():
        words |= _words(heading)
    return " ".join([f"{style}:", *sorted(words)])


def _words(*names: str) -> set[str]:
    return {word for name in names for word in stems(name) if not word.isdecimal()}


def _add(weights: dict[str, float], role: str, name: str, weight: float) -> None:
    """A name weighs the same however many words it has."""
    words = _words(name)
    if specific := words - general_stems():
        words = specific
    elif role == "of":
        return
    else:
        weight *= GENERAL
    for word in words:
        term = f"{role} {word}"
        weights[term] = max(weights.get(term, 0), weight / math.sqrt(len(words)))


def _kind(texts: Iterable[str], language: Language) -> str:
    readings = readings_in(language)
    forms = [form for text in texts if (form := readings[text].form) not in _NO_EVIDENCE]
    if 2 * forms.count(Form.TEXT) > len(forms):
        return "text"
    return "date" if 2 * sum(form in DATES or form in YEARS for form in forms) > len(forms) else ""


def _style(table: Table, subject: int) -> str:
    """A whole column of quoted titles decides, as a list of songs may name their albums first."""
    quoted = [
        sum(text.startswith(_QUOTES) for text in texts) for texts in zip(*table.rows, strict=True)
    ]
    height = len(table.rows)
    if 2 * quoted[subject] > height or max(quoted) >= max(height, 3):
        return "quoted"
    italics = sum(bool((cell := row[subject]) and cell.italic) for row in table.markup or ())
    return "italic" if 2 * italics > height else ""
