"""The rows of a CSV file or a worksheet, told apart: titles, header, units, records and notes."""

import re
from itertools import chain, islice, pairwise, zip_longest

from natkey_dagster.tables.headerless import first_row
from natkey_dagster.tables.jsonl import from_texts
from natkey_dagster.tables.row_roles import with_sums
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.text_rows import FirstRow

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 10
_NO_UNIT = " -–—"
_NOTE = re.compile(r"[:：]|^[#*(©]| \S+ ")
_FIGURE = re.compile(r"[-−+$€£.]*+\d")


def read_sheet(rows: list[list[str]], has_merged_cells: bool = False) -> Table:
    """Of rows that are not blank, the first full one is the header, unless it is like the rest."""
    top = titles = count_titles(rows)
    first = first_row(names := rows[titles], rows[titles + 1 : titles + SAMPLE_ROWS])
    if first == FirstRow.HEADER and len(names) > 1 and not has_merged_cells:
        # Files that were joined repeat it.
        rows = [row for row in rows if row is names or row != names]
    while top and first == first_row(rows[top - 1], rows[top:SAMPLE_ROWS]) == FirstRow.RECORD:
        top = titles = top - 1  # A record with gaps is no title.
    if first != FirstRow.RECORD:
        top += 1
        while has_merged_cells and top + 1 < len(rows) and _has_groups(rows[titles:top]):
            top += 1
        top += _is_units(rows[top : top + SAMPLE_ROWS])
    caption = " ".join(" ".join(chain(*rows[:titles])).split())
    notes = _notes(rows[top:])
    table = from_texts(rows[top:], rows[titles:top])
    table.caption = caption
    if notes:
        table.total_rows = with_sums(table.rows, sorted({*table.total_rows, *notes}))
    return _without_margins(table)


def has_unclear_header(table: Table) -> bool:
    """Whether nothing but its place made a header of the sheet's first row."""
    rows = table.rows[: SAMPLE_ROWS - 1]
    return len(table.header) == 1 and first_row(table.header[0], rows) == FirstRow.UNCLEAR


def _has_groups(header: list[list[str]]) -> bool:
    """Whether a name stands over several columns, and the row below may tell them apart."""
    columns = zip_longest(*header, fillvalue="")
    return len(header) < 3 and any(any(left) and left == right for left, right in pairwise(columns))


def count_titles(rows: list[list[str]]) -> int:
    filled = [sum(1 for cell in row if cell.strip()) for row in rows[:SAMPLE_ROWS]]
    usual = sorted(filled)[len(filled) // 2]
    for at, count in enumerate(filled[:_MAX_TITLE_ROWS]):
        is_corner = count + 1 == usual and len(rows[at]) >= usual and not rows[at][0].strip()
        if is_corner or (count >= min(2, usual) and count * 2 > usual):
            return at
    return 0


def _is_units(rows: list[list[str]]) -> bool:
    """Whether the first row holds only words over figures, and nothing where names stand."""
    if len(rows) < 3 or rows[0][0].strip(_NO_UNIT)[:1] not in "([":
        return False
    columns = islice(zip_longest(*rows, fillvalue=""), len(rows[0]))
    return all(
        not _FIGURE.match(unit) and any(values) and all(map(_FIGURE.match, filter(None, values)))
        for unit, *values in columns
        if unit.strip(_NO_UNIT)
    )


def _notes(rows: list[list[str]]) -> range:
    """The lines without any separator that follow the last row, from the first that is prose."""
    end = next((at for at in range(len(rows), 0, -1) if len(rows[at - 1]) > 1), len(rows))
    first = next((at for at in range(end, len(rows)) if _NOTE.search(rows[at][0])), len(rows))
    return range(first, len(rows))


def _without_margins(table: Table) -> Table:
    """Drop the columns at either side that have neither name nor values."""
    used = [
        at for at, column in enumerate(zip(*table.header, *table.rows, strict=True)) if any(column)
    ]
    if used and used[-1] - used[0] + 1 < table.width:
        table.header, table.rows = (
            [row[used[0] : used[-1] + 1] for row in part] for part in (table.header, table.rows)
        )
    return table
