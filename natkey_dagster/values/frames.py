"""Typed Polars frames."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import polars as pl

from natkey_dagster.tables.table import Table
from natkey_dagster.values.headers import Hints, read_header
from natkey_dagster.values.language import language_named
from natkey_dagster.values.tidy import Tidy, only_link, tidy
from natkey_dagster.values.typed import type_table
from natkey_dagster.values.units import convert, round_off
from natkey_dagster.values.value import Value

Kind = Literal["text", "number", "date"]


class TypedColumn(NamedTuple):
    name: str
    """No other column of its table has the same."""
    header: tuple[str, ...]
    position: int
    """In the table as it was written."""
    texts: list[str]
    values: list[Value]
    links: list[str | None]
    kind: Kind
    hints: Hints


def typed_frame(table: Table, language: str = "") -> pl.DataFrame:
    """The table upright and without its totals, each column of the type that most cells have."""
    series = [
        typed_series(column, column.texts, column.values)
        for column in typed_columns(tidy(table), language)
    ]
    return frame_of([own for own, *_ in series] + [each for _, *more in series for each in more])


def typed_columns(tidied: Tidy, language: str) -> list[TypedColumn]:
    table = tidied.table
    rows = type_table(table, language, is_upright=True)
    names = distinct_names(name or f"column {at}" for at, name in enumerate(table.column_names))
    columns = []
    for at, header in enumerate(tidied.headers):
        texts, values = [row[at] for row in table.rows], [row[at] for row in rows]
        links = list(map(only_link, texts, [row[at] for row in table.markup or ()]))
        hints = read_header(header, language_named(language))
        columns.append(
            TypedColumn(
                names[at], header, tidied.columns[at], texts, values, links, kind_of(values), hints
            )
        )
    return columns


def frame_of(columns: Sequence[pl.Series]) -> pl.DataFrame:
    names = distinct_names(column.name for column in columns)
    return pl.DataFrame(dict(zip(names, columns, strict=True)))


def distinct_names(names: Iterable[str]) -> list[str]:
    """A name that repeats gets a number. Polars would take one like ^this$ for a pattern."""
    taken: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for name in names:
        name = free = f"({name})" if name == "*" or (name[:1], name[-1:]) == ("^", "$") else name
        while free in taken:
            repeats[name] += 1
            free = f"{name} ({repeats[name] + 1})"
        taken[free] = None
    return list(taken)


def kind_of(values: Iterable[Value]) -> Kind:
    """What most of those are that are not missing. A year counts as a date."""
    counts = Counter(
        "date" if value.date else "text" if value.number is None else "number"
        for value in values
        if not value.is_missing
    )
    if counts["date"] + counts["number"] <= counts["text"]:
        return "text"
    return "date" if counts["date"] > counts["number"] else "number"


def typed_series(
    named: TypedColumn, texts: Sequence[str], values: Sequence[Value]
) -> list[pl.Series]:
    """These cells under that column's name, and in the unit and scale that its name states.

    Further columns hold what the first cannot: units, precisions and unclear texts.
    """
    name = named.name
    kind = kind_of(values)
    if kind == "text":
        cells = zip(texts, values, strict=True)
        return [pl.Series(name, [None if v.is_missing else text for text, v in cells], pl.String)]
    precisions = {value.date_precision for value in values} - {None}
    if kind == "date" and precisions != {"year"}:
        columns = [pl.Series(name, [value.date for value in values], pl.Date)]
        if precisions != {"day"}:
            each = [value.date_precision for value in values]
            columns.append(pl.Series(f"{name} precision", each, pl.String))
    else:
        columns = _numbers(named, values)
    unclear = [
        text if is_null and not value.is_missing else None
        for text, value, is_null in zip(texts, values, columns[0].is_null(), strict=True)
    ]
    return [*columns, pl.Series(f"{name} text", unclear, pl.String)] if any(unclear) else columns


def _commonest_unit(values: Iterable[Value]) -> str | None:
    units = Counter(value.unit for value in values if value.number is not None)
    return max(units, key=units.__getitem__, default=None)


def _numbers(named: TypedColumn, values: Sequence[Value]) -> list[pl.Series]:
    name, scale = named.name, named.hints.scale
    unit = named.hints.unit or _commonest_unit(values)
    numbers: list[float | None] = []
    units: list[str | None] = []
    for value in values:
        converted = None if value.number is None else convert(value.number, value.unit, unit)
        number = value.number if converted is None else converted
        numbers.append(round_off(number / scale) if number and scale != 1 else number)
        units.append(value.unit if converted is None else unit)
    is_whole = all(each is None or (each.is_integer() and abs(each) < 2**53) for each in numbers)
    column = pl.Series(name, numbers, pl.Float64).cast(pl.Int64 if is_whole else pl.Float64)
    written = {value.unit for value in values if value.number is not None}
    is_mixed = len(written | {unit}) > 1
    return [column, pl.Series(f"{name} unit", units, pl.String)] if is_mixed else [column]
