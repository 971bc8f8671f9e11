"""CSV and TSV, as people and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from natkey_dagster.errors import InputError
from natkey_dagster.tables.jsonl import from_values
from natkey_dagster.tables.limits import MAX_PAGE_CHARACTERS
from natkey_dagster.tables.table import Table

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.I)
_CODE_FENCE = re.compile(r"```\w*\r?\n(.*)```", re.S)
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 200_000
_MAX_TITLE_ROWS = 10


def read_delimited(text: str, usual_separator: str = ",") -> Table | None:
    """The table in the text, if any. Its first full row is the header; those above, the caption."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_PAGE_CHARACTERS))
    if fenced := _CODE_FENCE.fullmatch(text.strip()):
        text = fenced[1]
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        sample = text[:_SAMPLE_CHARACTERS]
        separator = max(usual_separator + "\t;,|", key=lambda mark: _fit(sample, mark))
    rows = [row for row in _rows(text.rstrip("\x1a"), separator) if any(map(str.strip, row))]
    if not rows:
        return None
    titles = _count_titles(rows)
    table = from_values(rows[titles + 1 :], [rows[titles]])
    table.caption = " ".join(" ".join(cell for row in rows[:titles] for cell in row).split())
    table.total_rows = sorted({*table.total_rows, *_notes(rows[titles + 1 :])})
    return _without_margins(table)


def _rows(text: str, separator: str) -> list[list[str]]:
    """The text's rows. A quote that is never closed would swallow the rest, so it is an error."""
    end = "\x00end\x00"
    rows = list(_reader(f"{text}\n{end}", separator))
    if rows[-1] != [end]:
        raise InputError(f"row {len(rows)} opens a quotation mark that is never closed")
    return rows[:-1]


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _fit(sample: str, separator: str) -> float:
    """The share of rows that have the usual number of fields, if that is more than one."""
    lengths = Counter(map(len, islice(filter(any, _reader(sample, separator)), _SAMPLE_ROWS)))
    usual, count = max(lengths.items(), key=lambda item: item[::-1], default=(0, 0))
    return count / lengths.total() if usual > 1 else 0


def _count_titles(rows: list[list[str]]) -> int:
    filled = [sum(1 for cell in row if cell.strip()) for row in rows[:_SAMPLE_ROWS]]
    usual = sorted(filled)[len(filled) // 2]
    for at, count in enumerate(filled[:_MAX_TITLE_ROWS]):
        is_corner = count + 1 == usual and len(rows[at]) >= usual and not rows[at][0].strip()
        if is_corner or (count >= min(2, usual) and count * 2 > usual):
            return at
    return 0


def _notes(rows: list[list[str]]) -> range:
    """The lines without any separator that follow the last row, such as a source."""
    end = next((at for at in range(len(rows), 0, -1) if len(rows[at - 1]) > 1), len(rows))
    return range(end, len(rows))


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
