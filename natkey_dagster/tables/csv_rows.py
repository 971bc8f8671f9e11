"""The rows of delimited text, and the stray marks that would merge rows or shift their cells."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from operator import itemgetter
from typing import Any

from natkey_dagster.errors import InputError, LimitError
from natkey_dagster.tables.limits import MAX_PAGE_CHARACTERS, check_shape
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.sheets import SAMPLE_ROWS
from natkey_dagster.tables.tags import collapse

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_END = "\0end\0"
_NOTE = re.compile(r"[#*©]|[^\W\d][\w ]{1,20}[:：] ")
_NUMBER_WITH_COMMA = re.compile(r"[$€£]?\d{1,3},\d{3}(?:\.\d++)?|\d++,\d\d ?€")
_MAX_NOTES = 10
_FEW_WRAPPED = 10


def split_rows(text: str, separator: str, **options: Any) -> Iterator[list[str]]:
    return csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, **options)


def _lines(text: str) -> Iterator[str]:
    return map(itemgetter(0), _LINE.finditer(text))


class CsvRows:
    """The rows that are not blank, each with the line on which it begins."""

    def __init__(self, text: str, separator: str, first_line: int, quoting: Any) -> None:
        self.rows: list[list[str]] = []
        self._lines = array("l")
        self._separator, self._text, self._first_line = separator, text, first_line
        self._wrapped: dict[int, list[str]] = {}
        """The lines of each row that has several, by the number of the first."""
        self._read(text, first_line, quoting)

    def settle(self, header: int) -> None:
        """Refuse rows that do not fit the one at this index, and mend what is only untidy."""
        names, below = self.rows[header], self.rows[header + 1 :]
        if len(names) > 1 and _lacks_corner(names, below):
            self._refuse_prose(header + 1, len(names))
            if self._separator == "," and _splits_numbers(below):
                raise self._too_long(self._lines[header + 1], below[0], len(names))
            names.insert(0, "")
        elif len(below) > 1 and names[-1] and (longest := max(map(len, below))) < len(names):
            self._refuse_prose(header, longest)
        lengths = Counter(map(len, [names, *below]))
        usual = min(lengths, key=lambda length: (-lengths[length], length))
        is_borne_out = len(names) > 1 and lengths[len(names)] > 1
        width = len(names) if is_borne_out else max(len(names), usual)
        self._refuse_merged(width)
        if max(lengths) > width:
            self._join_notes(header)
            self._refuse_longer(header, width)

    def _read(self, text: str, line: int, quoting: Any) -> None:
        taken: list[str] = []

        def noted() -> Iterator[str]:
            for each in chain(_lines(text), [_END]):
                taken.append(each)
                yield each

        tidy = Memo(collapse, 20_000_000).__getitem__  # So that equal values share their memory.
        cells = 0
        reader = csv.reader(
            noted(), delimiter=self._separator, skipinitialspace=True, quoting=quoting
        )
        try:
            for row in reader:
                if len(taken) > 1:
                    if taken[-1] is _END:
                        raise InputError(f"line {line} opens a quotation mark that is never closed")
                    self._wrapped[line] = taken[:]
                if taken[0] is not _END and any(texts := list(map(tidy, row))):
                    self.rows.append(texts)
                    self._lines.append(line)
                    check_shape(len(self.rows), cells := cells + len(row))
                line += len(taken)
                taken.clear()
        except csv.Error as error:
            limit = f"more than {MAX_PAGE_CHARACTERS:,} characters in a cell"
            raise LimitError(f"line {line}: {limit}") from error

    def _refuse_prose(self, at: int, width: int) -> None:
        """A row whose extra separators alone are followed by a space, as in "Reed, Al,Graz"."""
        text = next(islice(_lines(self._text), self._lines[at] - self._first_line, None))
        spaced = text.count(self._separator + " ")
        if width > 1 and '"' not in text and spaced == len(self.rows[at]) - width:
            raise self._too_long(self._lines[at], self.rows[at], width)

    def _refuse_merged(self, width: int) -> None:
        """A quoted cell may hold line breaks, but then its lines are not each a whole row."""
        # Where many cells wrap, some look like rows by chance.
        are_rows = all(self._are_rows(texts, width) for texts in self._wrapped.values())
        is_rare = len(self._wrapped) <= _FEW_WRAPPED
        for line, texts in self._wrapped.items():
            is_merged = are_rows or (is_rare and len(texts) > 2 and self._are_rows(texts, width))
            if is_merged or not self._is_well_quoted(texts):
                raise InputError(
                    f"line {line} opens a quotation mark that joins it to line "
                    f'{line + len(texts) - 1}; if it is text, write it as in "12"" nail"'
                )

    def _are_rows(self, texts: list[str], width: int) -> bool:
        """With two columns, any comma of prose would make a line look like a row."""
        prose = self._separator + " "
        counts = {
            text.count(self._separator) - (width == 2) * text.count(prose)
            for text in texts
            if text.strip()
        }
        return width > 1 and counts == {width - 1}

    def _is_well_quoted(self, texts: list[str]) -> bool:
        text = re.sub(rf'" ++(?={re.escape(self._separator)}|\s*+\Z)', '"', "".join(texts))
        try:
            return bool(next(split_rows(text, self._separator, strict=True)))
        except csv.Error:
            return False

    def _join_notes(self, header: int) -> None:
        """Lines such as "Source: a, b, c" below the table are prose."""
        for row in self.rows[: max(header + 1, len(self.rows) - _MAX_NOTES) : -1]:
            if len(row) > 1 and not _NOTE.match(row[0]):
                break
            if len(row) != len(self.rows[header]):
                row[:] = [f"{self._separator} ".join(row)]

    def _refuse_longer(self, header: int, width: int) -> None:
        """Separators that only trail a row do no harm."""
        used = max(_filled_length(row) for row in self.rows[header:] if len(row) <= width)
        for line, row in zip(self._lines[header:], self.rows[header:], strict=True):
            if len(row) > width and _filled_length(row) > used:
                raise self._too_long(line, row, width)

    def _too_long(self, line: int, row: list[str], width: int) -> InputError:
        return InputError(
            f"line {line} has {len(row)} cells where others have {width}; put "
            f"quotation marks around a value that holds {self._separator!r}"
        )


def _filled_length(row: list[str]) -> int:
    return next(at for at in range(len(row), 0, -1) if row[at - 1])


def _lacks_corner(header: list[str], rows: list[list[str]]) -> bool:
    """R's `write.table` gives the row names no place in the header."""
    lengths = {len(row) - len(header) for row in rows}
    return len(header) > 1 and lengths == {1} and any(row[-1] for row in rows)


def _splits_numbers(rows: list[list[str]]) -> bool:
    """Whether two columns after the first read as one of numbers such as 1,200 or 9,50 €."""
    pairs = pairwise(zip(*(row[1:] for row in rows[:SAMPLE_ROWS]), strict=True))
    return any(
        all(map(_NUMBER_WITH_COMMA.fullmatch, map(",".join, zip(*pair, strict=True))))
        for pair in pairs
    )
