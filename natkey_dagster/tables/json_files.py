"""JSON and JSON Lines: of whole tables, of records with named fields, or of rows."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, TextIO

from natkey_dagster.errors import InputError, LimitError
from natkey_dagster.tables.jsonl import cell_text, from_record, from_texts
from natkey_dagster.tables.limits import MAX_FILE_BYTES, MAX_NESTING, check_limit, check_shape
from natkey_dagster.tables.sheets import read_sheet
from natkey_dagster.tables.table import Table

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class _NotJsonError(InputError):
    pass


def read_json(text: TextIO) -> Iterator[Table]:
    """Lines that each hold a table are streamed. Anything else is held whole, within the limits."""
    numbered = enumerate(iter(partial(text.readline, MAX_FILE_BYTES + 1), ""), 1)
    lines = ((number, line) for number, line in numbered if not line.isspace())
    if (start := next(lines, None)) is None:
        return
    try:
        first = _load(*start)
    except _NotJsonError:
        yield from _tables_in(_load(start[0], start[1] + text.read(MAX_FILE_BYTES)))
        return
    if _is_table(first):
        yield _table_on(start[0], first)
        yield from (_table_on(number, _load(number, line)) for number, line in lines)
    elif second := next(lines, None):
        yield from _table_of(_values(chain([start, second], lines)))
    else:
        yield from _tables_in(first)


def _load(number: int, text: str) -> Any:
    """JSON can escape half of a character, which no text can hold. It becomes U+FFFD."""
    try:
        check_limit(len(text), MAX_FILE_BYTES, "characters")
        if len(text) > 1_000_000:  # Before anything is built. Some of these marks may be text.
            check_shape((text.count("[") + text.count("{")) // 2, text.count(",") // 2)
        value = json.loads(text)
    except LimitError as error:
        raise LimitError(f"line {number}: {error}") from error
    except json.JSONDecodeError as error:
        line = number + min(error.lineno - 1, text.rstrip().count("\n"))
        raise _NotJsonError(f"line {line}: not a JSON object or array ({error.msg})") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"line {number}: this JSON cannot be read ({error})") from error
    if not _ESCAPED_SURROGATE.search(text):
        return value
    return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))


def _values(lines: Iterable[tuple[int, str]]) -> Iterator[Any]:
    size = 0
    for number, line in lines:
        check_limit(size := size + len(line), MAX_FILE_BYTES, "characters")
        value = _load(number, line)
        if not isinstance(value, dict | list):
            raise InputError(f"line {number}: not a JSON object or array")
        yield value


def _is_table(value: object) -> bool:
    """Whether this is meant as a table as `natkey tables` prints it, even a faulty one."""
    if not isinstance(value, dict):
        return False
    rows = value.get("rows")
    if isinstance(rows, list):
        return not (rows and isinstance(rows[0], dict))
    return isinstance(value.get("header"), list)


def _table_on(number: int, record: Any) -> Table:
    try:
        return from_record(record)
    except InputError as error:
        raise type(error)(f"line {number}: {error}") from error


def _tables_in(document: Any) -> Iterator[Table]:
    """Of an object, the arrays of records or rows that it holds; else it is one record itself."""
    if isinstance(document, list):
        are_tables = bool(document) and _is_table(document[0])
        yield from map(from_record, document) if are_tables else _table_of(document)
    elif _is_table(document):
        yield from_record(document)
    elif not isinstance(document, dict):
        raise InputError("not a JSON object or array")
    elif isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        yield _split_table(document["columns"], document["data"], document.get("index"))
    else:
        yield from list(_wrapped(document)) or _table_of(_records_of(document))


def _split_table(names: list[Any], rows: list[Any], index: object) -> Table:
    """As pandas writes it. An index that only counts the rows is no column."""
    table = from_record({"header": names, "rows": rows})
    if isinstance(index, list) and len(index) == len(rows) and index != [*range(len(rows))]:
        named = [[cell_text(name), *row] for name, row in zip(index, table.rows, strict=True)]
        return from_texts(named, [["", *row] for row in table.header])
    return table


def _wrapped(document: dict[str, Any], path: tuple[str, ...] = ()) -> Iterator[Table]:
    for name, value in document.items():
        if isinstance(value, dict) and not path:
            yield from _wrapped(value, (name,))
        elif isinstance(value, list) and value and isinstance(value[0], dict | list):
            for table in _tables_in(value):
                table.section = table.section or ".".join([*path, name])
                yield table


def _records_of(document: dict[str, Any]) -> Iterable[dict[str, Any]]:
    """An object holds columns, as frames write them, or records by name, or is one record."""
    values = list(document.values())
    if values and all(isinstance(value, dict) for value in values):
        if not all(map(str.isdigit, values[0])):
            return ({"": name, **record} for name, record in document.items())
        indexes = dict.fromkeys(chain.from_iterable(values))
        return ({name: column.get(at) for name, column in document.items()} for at in indexes)
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return (dict(zip(document, row, strict=True)) for row in zip(*values, strict=True))
    return [document]


def _table_of(values: Iterable[Any]) -> Iterator[Table]:
    """Records give a column for each field that any of them has. Arrays are rows, as in CSV."""
    columns: dict[str, int] = {}
    rows: list[list[str]] = []
    width = 0
    for value in values:
        if isinstance(value, list) and not columns:
            row = list(map(cell_text, value))
        else:
            cells: dict[int, str] = {}
            for name, text in _fields(value):
                if cells.setdefault(columns.setdefault(name, len(columns)), text) != text:
                    raise InputError(f"record {len(rows) + 1} has two values for {name[:40]!r}")
            row = [cells.get(at, "") for at in range(len(columns))]
        if any(row) or columns:
            rows.append(row)
            width = max(width, len(row))
            check_shape(len(rows), len(rows) * width)
    if columns:
        for row in rows:
            row += [""] * (width - len(row))
        yield from_texts(rows, [list(map(cell_text, columns))])
    elif rows:
        yield read_sheet(rows)


def _fields(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """A nested object's fields are columns too, named as in "address.town"."""
    if not isinstance(value, dict):
        yield ".".join(path), cell_text(value)
        return
    check_limit(len(path), MAX_NESTING, "objects within objects")
    for name, inner in value.items():
        yield from _fields(inner, (*path, name))
