"""The tables of a family as one typed dataset."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import polars as pl

from natkey_dagster.tables.table import Table
from natkey_dagster.values.alignment import Attribute, align
from natkey_dagster.values.frames import (
    TypedColumn,
    frame_of,
    typed_columns,
    typed_series,
)
from natkey_dagster.values.headers import without_asides
from natkey_dagster.values.tidy import Tidy, tidy
from natkey_dagster.values.value import MISSING, Value
from natkey_dagster.values.words import figures, stems

MIN_TABLE_SHARE = 0.02
"""An attribute that fewer tables have goes to `other_cells`, unless the first table has it."""

_PLACE = {"page_title": pl.String, "section": pl.String, "caption": pl.String}
_SOURCE = {
    "table_id": pl.String,
    "revision_id": pl.Int64,
    "row_index": pl.Int64,
    "source": pl.String,
}


class Member(NamedTuple):
    table: Table
    """With its id, place and revision."""
    key: Sequence[int] = ()
    source: str | None = None
    """The address of its revision."""


def collection_of(members: Sequence[Member], language: str = "") -> pl.DataFrame:
    """The members' rows in turn. Columns are named and ordered as in the first that has them."""
    tidied = [tidy(member.table) for member in members]
    tables = [typed_columns(each, language) for each in tidied]
    heights = [len(each.rows) for each in tidied]
    attributes = align(tables)
    least = MIN_TABLE_SHARE * len(members)
    rare = [each for each in attributes if len(each.columns) < least and 0 not in each.columns]
    kept = [each for each in attributes if len(each.columns) >= least or 0 in each.columns]
    kept.sort(key=lambda each: _place_in(tables[0], each))
    origins = _origins(members, tidied)
    keys = [
        () if each.is_transposed else member.key
        for member, each in zip(members, tidied, strict=True)
    ]
    before = [
        *origins.select(*_PLACE),
        pl.Series("article", _articles(attributes, keys, heights), pl.String),
    ]
    after = [pl.Series("other_cells", _other_cells(rare, heights), pl.String)] if rare else []
    after += origins.select(*_SOURCE).get_columns()
    own = [series for attribute in kept for series in _series(attribute, heights)]
    # The added columns come first here, so that they keep their names.
    named = frame_of([*before, *after, *own]).get_columns()
    return pl.DataFrame([*before, *named[len(before) + len(after) :], *after])


def _origins(members: Sequence[Member], tidied: list[Tidy]) -> pl.DataFrame:
    rows = []
    for (table, _, source), each in zip(members, tidied, strict=True):
        place = table.page_title, table.section or None, table.caption or None
        rows += [(*place, table.id, table.revision_id, row, source) for row in each.rows]
    return pl.DataFrame(rows, _PLACE | _SOURCE, orient="row")


def _place_in(columns: list[TypedColumn], attribute: Attribute) -> int:
    own = attribute.columns.get(0, [None])[0]
    return next((at for at, column in enumerate(columns) if column is own), len(columns))


def _series(attribute: Attribute, heights: list[int]) -> list[pl.Series]:
    firsts = {table: columns[0] for table, columns in attribute.columns.items()}
    named = _naming_column(firsts, attribute.kind == "date")
    cells = [
        cell for table, height in enumerate(heights) for cell in _cells(attribute, table, height)
    ]
    texts, values = [text for text, _ in cells], [value for _, value in cells]
    numbers = {figures(stems(each.header[-1])) for each in firsts.values() if each.header}
    if not attribute.is_subject or len(numbers) < 2:
        return typed_series(named, texts, values)
    # Subjects are joined whatever their headers, and "Chart (2007)" says more than its cells.
    named = named._replace(name=without_asides(named.name))
    headers = [
        firsts[table].name if table in firsts else None
        for table, height in enumerate(heights)
        for _ in range(height)
    ]
    return [
        *typed_series(named, texts, values),
        pl.Series(f"{named.name} header", headers, pl.String),
    ]


def _naming_column(columns: dict[int, TypedColumn], is_date: bool) -> TypedColumn:
    """The first table's. Dates take their commonest name, as "Year" would not fit most."""
    if 0 in columns and columns[0].header and not is_date:
        return columns[0]
    counts = Counter(column.name for column in columns.values())
    return max(columns.values(), key=lambda column: counts[column.name])


def _cells(attribute: Attribute, table: int, height: int) -> Iterable[tuple[str, Value]]:
    """A year fills in where the date beside it is missing or unclear."""
    if not (columns := attribute.columns.get(table)):
        return [("", MISSING)] * height
    rows = zip(*(zip(each.texts, each.values, strict=True) for each in columns), strict=True)
    return [next((cell for cell in row if cell[1].date), row[0]) for row in rows]


def _articles(
    attributes: list[Attribute], keys: list[Sequence[int]], heights: list[int]
) -> Iterator[str | None]:
    """The links of the attribute that is most often a key and has links, the subject if it ties."""

    def votes(attribute: Attribute) -> tuple[bool, int, bool]:
        columns = attribute.columns.items()
        is_linked = any(any(own.links) for _, (own, *_) in columns)
        count = sum(own.position in keys[table] for table, (own, *_) in columns)
        return bool(is_linked and count) or attribute.is_subject, count, attribute.is_subject

    key = max((each for each in attributes if votes(each)[0]), key=votes, default=None)
    for table, height in enumerate(heights):
        yield from key.columns[table][0].links if key and table in key.columns else [None] * height


def _other_cells(attributes: list[Attribute], heights: list[int]) -> Iterator[str | None]:
    columns: list[list[TypedColumn]] = [[] for _ in heights]
    for attribute in attributes:
        for table, own in attribute.columns.items():
            columns[table] += own
    for own, height in zip(columns, heights, strict=True):
        for row in range(height):
            cells = {each.name: each.texts[row] for each in own if not each.values[row].is_missing}
            yield json.dumps(cells, ensure_ascii=False) if cells else None
