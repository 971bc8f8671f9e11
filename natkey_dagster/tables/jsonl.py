"""Table JSON Lines: what `natkey tables` prints, and what every command reads."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from natkey_dagster.errors import InputError
from natkey_dagster.tables.limits import MAX_CELLS, check_limit
from natkey_dagster.tables.row_roles import labelled_totals
from natkey_dagster.tables.table import Markup, Table
from natkey_dagster.tables.tags import collapse

_TEXT_FIELDS = ("page_title", "section", "caption", "text_before", "text_after")
_NUMBER_FIELDS = ("line", "revision_id", "subject_column")
_KEY_FIELDS = ("global_keys", "local_keys")


def from_record(record: Mapping[str, Any]) -> Table:
    """The table in a record. Only `rows` is required, and unknown fields are ignored."""
    if not isinstance(record, Mapping) or "rows" not in record:
        raise InputError('a table must be an object with "rows"')
    header = record.get("header") or []
    if isinstance(header, list) and header and not isinstance(header[0], list):
        header = [header]
    table = from_values(_grid(record["rows"], "rows"), _grid(header, "header"))
    table.id, table.kind = record.get("id"), str(record.get("kind") or "data")
    for name in _TEXT_FIELDS:
        setattr(table, name, cell_text(record.get(name)))
    for name in _NUMBER_FIELDS:
        setattr(table, name, record[name] if type(record.get(name)) is int else None)
    if record.get("subject_column") is not None:
        _indexes([record["subject_column"]], table.width, "subject_column")
    if record.get("total_rows") is not None:
        table.total_rows = _indexes(record["total_rows"], len(table.rows), "total_rows")
    for name in _KEY_FIELDS:
        if record.get(name) is not None:
            keys = [_indexes(key, table.width, name) for key in _grid(record[name], name)]
            setattr(table, name, keys)
    if isinstance(record.get("html"), str):
        table.markup = _markup_from_html(record["html"], table)
    return table


def to_record(table: Table) -> dict[str, Any]:
    record = {name: getattr(table, name) for name in ("id", "page_title", "section", "caption")}
    for name in ("line", "revision_id", "kind", "header", "rows", "total_rows", "subject_column"):
        record[name] = getattr(table, name)
    record |= {name: getattr(table, name) for name in _KEY_FIELDS}
    return {name: value for name, value in record.items() if value is not None or name == "id"}


def from_values(rows: Iterable[Iterable[Any]], header: list[list[Any]]) -> Table:
    """A table of any values, with short rows filled."""
    return from_texts(*([list(map(cell_text, row)) for row in part] for part in (rows, header)))


def from_texts(rows: list[list[str]], header: list[list[str]]) -> Table:
    """A table of these very rows, which are filled in place."""
    lengths = list(map(len, header + rows))
    width = max(lengths, default=0)
    check_limit(width * len(lengths) - sum(lengths), MAX_CELLS, "cells missing from short rows")
    for row in header + rows:
        row += [""] * (width - len(row))
    return Table(rows, header, total_rows=labelled_totals(rows))


def cell_text(value: object) -> str:
    """A value as a cell. Nulls are empty, and 2001.0 is 2001 as in a column without nulls."""
    if isinstance(value, str):
        return collapse(value)
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, list):
        return ", ".join(map(cell_text, value))
    if isinstance(value, dict):
        return collapse(json.dumps(value, ensure_ascii=False, default=str))
    return collapse(str(value))


def _grid(value: object, name: str) -> list[list[Any]]:
    if not isinstance(value, list) or not all(isinstance(row, list) for row in value):
        raise InputError(f'"{name}" must be a list of lists')
    return value


def _indexes(value: object, count: int, name: str) -> list[int]:
    if not isinstance(value, list) or not all(type(at) is int and 0 <= at < count for at in value):
        raise InputError(f'"{name}" must hold indexes from 0 to {count - 1}, not {value!r}')
    return value


def _markup_from_html(html: str, table: Table) -> list[list[Markup | None]] | None:
    """Markup for the table's own rows: by position if the grids agree, else by each cell's text."""
    from natkey_dagster.tables.html import read_html

    shown = next(read_html(html), None)
    if shown is None or not shown.markup:
        return None
    if (len(shown.rows), shown.width) == (len(table.rows), table.width):
        return shown.markup
    by_text = {
        (column, text.replace(" ", "")): markup
        for texts, markups in zip(shown.rows, shown.markup, strict=True)
        for column, (text, markup) in enumerate(zip(texts, markups, strict=True))
    }
    return [
        [by_text.get((column, text.replace(" ", ""))) for column, text in enumerate(row)]
        for row in table.rows
    ]
