"""A table as its reader understands it: upright, without totals, one attribute to a column."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple, TypeVar

from natkey_dagster.tables.orientation import is_transposed, turned_upright
from natkey_dagster.tables.table import Item, Markup, Table
from natkey_dagster.values.fields import Lines, split_fields
from natkey_dagster.values.headers import counts_years, header_cells, starts_with_years

MAX_BLOCK_WIDTH = 4

T = TypeVar("T")


class Tidy(NamedTuple):
    table: Table
    """Its header has two rows: what groups a column, or '', and the column's own name."""
    headers: list[tuple[str, ...]]
    rows: list[int]
    """Where each row stood. Of a transposed table, these are columns."""
    columns: list[int]
    """Where each column stood. Of a transposed table, these are rows, negative in its header."""
    is_transposed: bool


class _Column(NamedTuple):
    position: int
    header: tuple[str, ...]
    texts: Sequence[str]
    markup: Sequence[Markup | None]


def tidy(table: Table, max_rows: int | None = None) -> Tidy:
    """Columns with neither a header nor a text of their own are left out."""
    first_row = first_column = 0
    notes: set[int] = set()
    headers = header_cells(table)
    if is_turned := is_transposed(table):
        upright = turned_upright(table)
        first_row, first_column = len(upright.header), -len(table.header)
        notes = {row - first_column for row in table.total_rows if len(set(table.rows[row])) == 1}
        table, headers = upright, header_cells(upright)
    left_out = set(table.total_rows)
    if starts_with_years(table) and not any(map(counts_years, table.rows[1:])):
        headers = [(text,) if text else () for text in table.rows[0]]
        left_out.add(0)
    rows = [row for row in range(len(table.rows)) if row not in left_out][:max_rows]
    texts = _transposed([table.rows[row] for row in rows], len(headers))
    marks = [table.markup[row] if table.markup else [None] * len(headers) for row in rows]
    columns = [
        column
        for whole in map(_Column, count(), headers, texts, _transposed(marks, len(headers)))
        if whole.position not in notes and not _is_spanned(table, headers, whole.position)
        for column in _split(whole, headers)
        if column.header or any(column.texts)
    ]
    headers = _qualified([column.header for column in columns])
    tidied = Table(
        _transposed([column.texts for column in columns], len(rows)),
        [
            [" / ".join(header[:-1]) for header in headers],
            ["".join(header[-1:]) for header in headers],
        ],
        _transposed([column.markup for column in columns], len(rows)),
    )
    return Tidy(
        tidied,
        headers,
        [row + first_row for row in rows],
        [column.position + first_column for column in columns],
        is_turned,
    )


def _transposed(lines: Sequence[Sequence[T]], length: int) -> list[list[T]]:
    return list(map(list, zip(*lines, strict=True) if lines else [()] * length))


def _qualified(headers: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """In "Democrat, Votes, Republican, Votes" a repeated header belongs to the rarer one before."""
    if len(set(headers)) == len(headers):
        return headers
    counts = Counter(headers)
    owners: dict[int, tuple[str, ...]] = {}
    distinct = defaultdict(set)
    for at, header in enumerate(headers):
        if header and counts[header] > 1:
            before = reversed(headers[max(0, at - MAX_BLOCK_WIDTH) : at])
            owners[at] = next(
                (each for each in before if each and counts[each] < counts[header]), ()
            )
            distinct[header].add(owners[at])
    return [
        owners[at] + header if len(distinct[header]) > 1 and () not in distinct[header] else header
        for at, header in enumerate(headers)
    ]


def _is_spanned(table: Table, headers: Sequence[tuple[str, ...]], column: int) -> bool:
    """Whether the column has the header of the one before, and nothing of its own."""
    if not column or not headers[column] or headers[column] != headers[column - 1]:
        return False
    return all(row[column] in ("", row[column - 1]) for row in table.rows)


def _split(column: _Column, headers: Sequence[tuple[str, ...]]) -> list[_Column]:
    """A field goes by its label alone, unless that says too little, as "US" does under "Sales"."""
    fields: dict[str, list[Lines]] = {}
    if any(markup.items for markup in column.markup if markup):
        rest, fields = split_fields(list(map(_lines, column.texts, column.markup)))
    if not fields:
        return [column]
    italics = [markup.italic if markup else 0 for markup in column.markup]
    parts = [(column.header, map(_joined, rest, italics))] if any(rest) else []
    for label, cells in fields.items():
        is_clear = not label.split()[0].isupper() and all(label not in each for each in headers)
        parts.append(((label,) if is_clear else (*column.header, label), map(_joined, cells)))
    return [_Column(column.position, header, *zip(*cells, strict=True)) for header, cells in parts]


def _lines(text: str, markup: Markup | None) -> Lines:
    if markup and markup.items:
        return markup.items
    return [Item(text, only_link(text, markup))] if text else []


def _joined(lines: Lines, italic: int = 0) -> tuple[str, Markup | None]:
    anchors = tuple(line for line in lines if line.link)
    markup = Markup(
        tuple(line.page or "" for line in anchors),
        italic=italic,
        anchors=anchors,
        items=tuple(lines) if len(lines) > 1 else (),
    )
    return " ".join(line.text for line in lines), markup


def only_link(text: str, markup: Markup | None) -> str | None:
    """Where a cell leads, if that is one place."""
    targets = {anchor.link for anchor in markup.linked(text)} if markup else set()
    return targets.pop() if len(targets) == 1 else None
