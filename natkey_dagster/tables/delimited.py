"""CSV and TSV, as people and spreadsheets save them."""

import csv
import re
from collections import Counter
from itertools import chain, islice, takewhile

from natkey_dagster.tables.csv_rows import CsvRows, split_rows
from natkey_dagster.tables.limits import (
    MAX_FILE_CELLS,
    MAX_FILE_ROWS,
    MAX_PAGE_CHARACTERS,
    check_limit,
)
from natkey_dagster.tables.sheets import SAMPLE_ROWS, count_titles, read_sheet
from natkey_dagster.tables.table import Table

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.I)
_CODE_FENCE = re.compile(r"\s*+```\w*\r?\n(.*)```\s*+", re.S)
_COMMENTS = re.compile(r"(?:#[^\r\n]*+[\r\n]++)*+(?=([^\r\n]*+))")
_DECIMALS = re.compile(r"[^\r\n,;\t|]++(?:[\r\n]++-?\d++(?:,\d++)?)++\s*+")
"""One name over numbers with a decimal comma."""
_PLAIN_COMMA = re.compile(r"\D,|,\D|\A[^,]*+\Z")
"""Commas that all stand between digits may be decimal marks, and so yield to another mark."""
_NO_SEPARATOR = "\x1f"
_SAMPLE_CHARACTERS = 200_000


def read_delimited(text: str, usual_separator: str = ",") -> Table | None:
    """The table in the text, if any. A stray separator or quotation mark is an error."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_PAGE_CHARACTERS))
    skipped = 0
    if fenced := _CODE_FENCE.fullmatch(text):
        text, skipped = fenced[1], 1
    if declared := _SEPARATOR_LINE.match(text):
        separator, text, skipped = declared[1], text[declared.end() :], skipped + 1
    else:
        separator = _separator(text[:_SAMPLE_CHARACTERS], usual_separator)
    comments = _comments(text, separator).splitlines(keepends=True)
    text = text[sum(map(len, comments)) :].rstrip("\x1a")
    found = _rows(text, separator, skipped + len(comments) + 1)
    if not found.rows:
        return None
    found.settle(count_titles(found.rows))
    table = read_sheet(found.rows)
    above = [line.lstrip("#") for line in comments]
    table.caption = " ".join(" ".join([*above, table.caption]).split())
    return table


def is_delimited(text: str) -> bool:
    """Whether a separator divides most lines alike, as it does not those of prose."""
    sample = text[:_SAMPLE_CHARACTERS]
    if _SEPARATOR_LINE.match(sample):
        return True
    separator = _separator(sample, ",")
    lines = [line.strip() for line in sample.splitlines()[:SAMPLE_ROWS] if separator in line]
    is_prose = all(separator + " " in line and line.endswith((".", "!", "?")) for line in lines)
    return len(lines) > 1 and not is_prose and _fit(_without_comments(sample), separator) > 0.5


def _without_comments(sample: str) -> str:
    return _COMMENTS.sub("", sample, count=1) or sample


def _separator(sample: str, usual: str) -> str:
    """The mark that fits best. In a list under a single name, none divides the lines."""
    sample = _without_comments(sample)
    if _DECIMALS.fullmatch(sample):
        return _NO_SEPARATOR
    marks = usual + "\t;,|" if _PLAIN_COMMA.search(sample) else "\t;|,"
    best = max(marks, key=lambda mark: _fit(sample, mark))
    is_list = not _fit(sample, best) and len(next(filter(any, split_rows(sample, best)), [])) == 1
    return _NO_SEPARATOR if is_list else best


def _comments(text: str, separator: str) -> str:
    """The leading lines that begin with #, up to one that is a header, such as "#,name"."""
    match = _COMMENTS.match(text, 0, _SAMPLE_CHARACTERS)
    if match is None or separator not in match[1]:
        return ""
    lines = match[0].splitlines(keepends=True)
    return "".join(takewhile(lambda line: not _is_header(line, match[1], separator), lines))


def _is_header(line: str, row: str, separator: str) -> bool:
    """Whether a line that begins with # has the fields of the row below, and is not prose."""
    names, values = (next(split_rows(text, separator), []) for text in (line, row))
    if len(names) != len(values) or not any(map(str.strip, names[1:])):
        return False
    is_prose = separator + " " in line and separator + " " not in row
    is_dated = any(map(str.isdigit, names[0])) and not any(map(str.isdigit, row))
    return names[0].strip() == "#" or not (is_prose or is_dated)


def _rows(text: str, separator: str, first_line: int) -> CsvRows:
    # Before anything is built. Some separators may be text, within quotation marks.
    check_limit(text.count(separator) // 2, MAX_FILE_CELLS, "cells in a table")
    check_limit(max(map(text.count, "\r\n")) // 2, MAX_FILE_ROWS, "rows in a table")
    is_plain = separator == "\t" and '"' in text and _quotes_are_text(text)
    return CsvRows(text, separator, first_line, csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL)


def _quotes_are_text(text: str) -> bool:
    """Spreadsheets quote TSV and databases do not. Then the quotes pair badly, or swallow tabs."""
    try:
        width = max(map(len, split_rows(text, "\t", strict=True)))
    except csv.Error:
        return True
    return max(map(len, split_rows(text, "\t", quoting=csv.QUOTE_NONE))) <= width and any(
        "\t" in cell for cell in chain.from_iterable(split_rows(text, "\t"))
    )


def _fit(sample: str, separator: str) -> float:
    """The share of rows that have the usual number of fields, if that is more than one."""
    lengths = Counter(map(len, islice(filter(any, split_rows(sample, separator)), SAMPLE_ROWS)))
    usual, count = max(lengths.items(), key=lambda item: item[::-1], default=(0, 0))
    return count / lengths.total() if usual > 1 else 0
