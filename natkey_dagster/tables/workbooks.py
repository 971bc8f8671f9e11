"""The sheets of an Excel workbook as tables."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from natkey_dagster.errors import InputError
from natkey_dagster.tables.jsonl import cell_text
from natkey_dagster.tables.limits import MAX_FILE_CELLS, MAX_TEXT, MAX_WORKBOOK_BYTES, check_limit
from natkey_dagster.tables.sheets import read_sheet
from natkey_dagster.tables.table import Table

_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,4})([0-9]{1,9})["'][^<>/]*+>(?!</)""")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*+><(?:\w++:)?v>([0-9]{1,9})<""")
_SHARED_START = re.compile(rb"<(?:\w++:)?si\b")
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def read_workbook(data: bytes, title: str) -> Iterator[Table]:
    """A table for each sheet that holds anything, with the sheet's name as its section."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(archive)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for name in workbook.sheet_names:
                if table := _table(workbook.get_sheet_by_name(name, load_merged_cells=True)):
                    table.page_title = title
                    yield table
    except _DAMAGE as error:
        raise InputError(f"damaged, encrypted or not an .xlsx workbook ({error})") from error


def _check_size(archive: zipfile.ZipFile) -> None:
    """The library fills the rectangle around a sheet's cells, and copies each text that it uses."""
    parts = [part for part in archive.infolist() if part.filename.lower().endswith(".xml")]
    check_limit(sum(part.file_size for part in parts), MAX_WORKBOOK_BYTES, "bytes once unpacked")
    shared = b"".join(archive.read(p) for p in parts if "sharedstrings" in p.filename.lower())
    lengths = dict(enumerate(map(len, _SHARED_START.split(shared)[1:])))
    characters = cells = 0
    for xml in map(archive.read, parts):
        characters += sum(lengths.get(int(use[1]), 0) for use in _SHARED_TEXT.finditer(xml))
        columns, height = {b""}, 0
        for cell in _FILLED_CELL.finditer(xml):
            columns.add(cell[1])
            height = max(height, int(cell[2]))
        cells += height * max(map(_column_number, columns))
    check_limit(cells, MAX_FILE_CELLS, "cells in a workbook, empty ones between them included")
    check_limit(characters, MAX_TEXT, "characters in a workbook")


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters, 0)


def _table(sheet: CalamineSheet) -> Table | None:
    if sheet.start is None:
        return None
    rows = [list(map(_text, row)) for row in sheet.to_python(preserve_errors=True)]
    filled = 0
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        top, bottom = top - sheet.start[0], bottom - sheet.start[0]
        left, right = left - sheet.start[1], min(right - sheet.start[1] + 1, sheet.width)
        # A cell that is alone in its row is a title or a note.
        if 0 <= top < len(rows) and 0 <= left < right and sum(map(bool, rows[top])) > 1:
            for row in rows[top : bottom + 1]:
                row[left:right] = [rows[top][left]] * (right - left)
                check_limit(filled := filled + len(row), 10 * MAX_FILE_CELLS, "merged cells")
    if not (rows := [row for row in rows if any(row)]):
        return None
    table = read_sheet([row if any(row[1:]) else row[:1] for row in rows], filled > 0)
    table.section = sheet.name
    return table


def _text(value: object) -> str:
    """Values as a spreadsheet shows them without a number format, and dates as in ISO 8601."""
    match value:
        case bool():
            return str(value).upper()
        case float():
            return cell_text(float(f"{value:.15g}"))
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case CellError():
            return value.value
    return cell_text(value)
