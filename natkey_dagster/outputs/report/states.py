"""A version as the scripts draw it: rows under ids that last, with line breaks and numbers."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from natkey_dagster.histories.history import Version
from natkey_dagster.pipeline.reading import Record
from natkey_dagster.tables.orientation import key_row, orientation_of
from natkey_dagster.tables.table import Item, Table
from natkey_dagster.values.headers import header_cells
from natkey_dagster.values.typed import type_table
from natkey_dagster.values.value import Value

Cell = str | tuple[str, float, str | None]
"""Its text, with a line feed for the space between two lines, and its number and unit if any."""
RowId = int | str
"""An entity, or a name such as total0 or header0 for a row that is none."""


class State(NamedTuple):
    columns: Sequence[int]
    order: Sequence[RowId]
    """The rows of the body."""
    depth: int
    """The number of header rows."""
    key: Record
    rows: dict[RowId, Sequence[Cell]]
    """The body, the header, and as "names" one name for each column."""


def state_of(
    version: Version, entities: Sequence[int | None], prediction: Record, language: str | None
) -> State:
    """Without a `language`, not even "", no numbers are read."""
    table, totals = version.table, count()
    order = [f"total{next(totals)}" if entity is None else entity for entity in entities]
    rows: dict[RowId, Sequence[Cell]] = {f"header{at}": row for at, row in enumerate(table.header)}
    rows["names"] = column_names(table)
    rows |= zip(order, _body(table, language), strict=True)
    key: Record = {
        "columns": [version.column_ids[at] for at in prediction["key_columns"] or ()],
        "label": key_label(table, prediction),
        "certainty": certainty_text(prediction),
    }
    if orientation_of(table) == "transposed" and (at := key_row(table)) is not None:
        key["row"] = order[at] if at >= 0 else f"header{len(table.header) + at}"
    return State(version.column_ids, order, len(table.header), key, rows)


def column_names(table: Table) -> list[str]:
    """Without the title rows that all columns share."""
    return [" / ".join(cells) for cells in header_cells(table)]


def key_label(table: Table, prediction: Record) -> str:
    """global, local, "no key", or the kind of a table that holds no data."""
    return prediction["key_kind"] or ("no key" if table.kind == "data" else table.kind)


def certainty_text(prediction: Record) -> str:
    if not prediction["key_columns"]:
        return ""
    return "labelled" if prediction["model"] == "label" else f"{prediction['probability']:.0%}"


def _body(table: Table, language: str | None) -> Iterator[Sequence[Cell]]:
    values = None if language is None else type_table(table, language)
    for at, texts in enumerate(table.rows):
        if table.markup:
            marked = zip(texts, table.markup[at], strict=True)
            texts = [_in_lines(text, cell.items) if cell else text for text, cell in marked]
        yield list(map(_with_number, texts, values[at])) if values else texts


def _in_lines(text: str, items: Sequence[Item]) -> str:
    end = 0
    for item in items:
        if (start := text.find(item.text, end)) < 0:
            break
        if end:
            text = text[:end] + text[end:start].replace(" ", "\n", 1) + text[start:]
        end = start + len(item.text)
    return text


def _with_number(text: str, value: Value) -> Cell:
    return text if value.number is None or value.date else (text, value.number, value.unit)
