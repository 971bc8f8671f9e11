"""CSV and TSV, as people and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, takewhile, zip_longest
from typing import Any

from natkey_dagster.errors import InputError
from natkey_dagster.tables.jsonl import from_values
from natkey_dagster.tables.limits import MAX_PAGE_CHARACTERS
from natkey_dagster.tables.row_roles import with_sums
from natkey_dagster.tables.table import Table

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.I)
_CODE_FENCE = re.compile(r"```\w*\r?\n(.*)```", re.S)
_COMMENTS = re.compile(r"(?:#[^\r\n]*+[\r\n]++)*+(?=([^\r\n]*+))")
_NOTE = re.compile(r"[:：]|^[#*(©]| \S+ ")
_FIGURE = re.compile(r"[-−+$€£.]*+\d")
_DECIMALS = re.compile(r"[^\r\n,;\t|]++(?:[\r\n]++-?\d++(?:,\d++)?)++\s*+")
"""One name over numbers with a decimal comma."""
_NO_SEPARATOR = "\x1f"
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
        separator = _separator(text[:_SAMPLE_CHARACTERS], usual_separator)
    comments = _comments(text, separator)
    text = text[len(comments) :].rstrip("\x1a")
    rows = [row for row in _rows(text, separator) if any(map(str.strip, row))]
    if not rows:
        return None
    titles = _count_titles(rows)
    if _lacks_corner(rows[titles], rows[titles + 1 :]):
        rows[titles].insert(0, "")
    top = titles + 1 + _is_units(rows[titles + 1 : titles + _SAMPLE_ROWS])
    table = from_values(rows[top:], rows[titles:top])
    above = [line.lstrip("#") for line in comments.splitlines()]
    table.caption = " ".join(" ".join(chain(above, *rows[:titles])).split())
    if notes := _notes(rows[top:]):
        table.total_rows = with_sums(table.rows, sorted({*table.total_rows, *notes}))
    return _without_margins(table)


def _separator(sample: str, usual: str) -> str:
    """The mark that fits best. In a list under a single name, none divides the lines."""
    sample = _COMMENTS.sub("", sample, count=1) or sample
    if _DECIMALS.fullmatch(sample):
        return _NO_SEPARATOR
    best = max(usual + "\t;,|", key=lambda mark: _fit(sample, mark))
    is_list = not _fit(sample, best) and len(next(filter(any, _reader(sample, best)), [])) == 1
    return _NO_SEPARATOR if is_list else best


def _comments(text: str, separator: str) -> str:
    """The leading lines that begin with #, up to one that is a header, such as "#,name"."""
    match = _COMMENTS.match(text)
    if match is None or separator not in match[1]:
        return ""
    lines = match[0].splitlines(keepends=True)
    return "".join(takewhile(lambda line: not _is_header(line, match[1], separator), lines))


def _is_header(line: str, row: str, separator: str) -> bool:
    """Whether a line that begins with # has the fields of the row below, and is not prose."""
    names, values = (next(_reader(text, separator), []) for text in (line, row))
    if len(names) != len(values) or not any(map(str.strip, names[1:])):
        return False
    is_prose = separator + " " in line and separator + " " not in row
    is_dated = any(map(str.isdigit, names[0])) and not any(map(str.isdigit, row))
    return names[0].strip() == "#" or not (is_prose or is_dated)


def _rows(text: str, separator: str) -> list[list[str]]:
    """The text's rows. A quote that is never closed would swallow the rest, so it is an error."""
    if separator == "\t" and '"' in text:
        plain = list(_reader(text, separator, quoting=csv.QUOTE_NONE))
        if _quotes_are_text(text, max(map(len, plain))):
            return plain
    end = "\x00end\x00"
    rows = list(_reader(f"{text}\n{end}", separator))
    if rows[-1] != [end]:
        raise InputError(f"row {len(rows)} opens a quotation mark that is never closed")
    return rows[:-1]


def _quotes_are_text(text: str, plain_width: int) -> bool:
    """Spreadsheets quote TSV and databases do not. Then the quotes pair badly, or swallow tabs."""
    try:
        rows = list(_reader(text, "\t", strict=True))
    except csv.Error:
        return True
    return plain_width <= max(map(len, rows)) and any("\t" in cell for cell in chain(*rows))


def _reader(text: str, separator: str, **options: Any) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **options)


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


def _lacks_corner(header: list[str], rows: list[list[str]]) -> bool:
    """R's `write.table` gives the row names no place in the header."""
    lengths = {len(row) - len(header) for row in rows}
    return len(header) > 1 and lengths == {1} and any(row[-1].strip() for row in rows)


def _is_units(rows: list[list[str]]) -> bool:
    """Whether the first row holds only words over figures, and nothing where names stand."""
    if len(rows) < 3 or (rows[0][0].strip() and rows[0][0][0] not in "(["):
        return False
    columns = islice(zip_longest(*rows, fillvalue=""), len(rows[0]))
    return all(
        not _FIGURE.match(unit) and any(values) and all(map(_FIGURE.match, filter(None, values)))
        for unit, *values in columns
        if unit.strip()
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
