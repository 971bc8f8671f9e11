"""Tell whether the first row of a file names its columns, or is a record like the others."""

import re
from collections import Counter
from itertools import pairwise, zip_longest

from natkey_dagster.tables.text_rows import MAX_COLUMNS, FirstRow, first_row_of, is_header_word

_SHAPES = {
    "date": r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[ T]\d[\d:.+Z -]*+(?:[AP]M)?)?",
    "time": r"\d++:\d\d[\d:.]*+",
    "number": r"[-−+]?[$€£]? ?[.,]?\d[\d.,' \xa0]*+(?:[eE][-+]?\d++)?[%€]?",
    "email": r"[^\s@]++@[^\s@]++",
    "url": r"https?://\S++",
    "truth": r"(?i:true|false|yes|no)",
}
_SHAPE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SHAPES.items()))
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d(?:\.0)?")
_WHOLE_NUMBER = re.compile(r"\d{1,9}")
_MISSING = frozenset(["", "-", "–", "—", "?", "na", "n/a", "nan", "null", "none", "\\n"])


def first_row(first: list[str], rows: list[list[str]]) -> FirstRow:
    """A record only on evidence: its values have their columns' types or forms, or come again."""
    # The second row of a header often begins as the first does.
    rows = rows[1:] if len(rows) > 2 and rows[0][0] == first[0] else rows
    others = [row[:MAX_COLUMNS] for row in rows if row != first]
    first = [text.strip() for text in first[:MAX_COLUMNS]]
    if not others:
        return FirstRow.HEADER
    words = ["" if text.lower() in _MISSING else text for text in first]
    if _counts_up(first, others[0]):
        return min(first_row_of(words, others), FirstRow.UNCLEAR)
    alike = years = repeated = 0
    columns = zip(first, zip_longest(*others, fillvalue=""), strict=False)
    for at, (text, column) in enumerate(columns):
        values = [value for cell in column if (value := cell.strip()).lower() not in _MISSING]
        if at == 0 and not text and len(values) == len(column):
            return FirstRow.HEADER  # The corner above row names.
        if not values or text.lower() in _MISSING:
            continue
        shape, count = Counter(map(_shape, values)).most_common(1)[0]
        if not shape or count * 2 <= len(values):
            repeated += text in values
        elif _shape(text) != shape:
            return FirstRow.HEADER
        elif _YEAR.fullmatch(text) and not _are_years(values):
            years += 1
        else:
            alike += 1
    comes_again = repeated * 2 >= len(first) and not any(map(is_header_word, first))
    if alike > years or (comes_again and not years):
        return FirstRow.RECORD
    return FirstRow.HEADER if years else first_row_of(words, others)


def _shape(text: str) -> str:
    match = _SHAPE.fullmatch(text)
    return match.lastgroup or "" if match else ""


def _are_years(values: list[str]) -> bool:
    return sum(1 for value in values if _YEAR.fullmatch(value)) * 2 > len(values)


def _counts_up(first: list[str], second: list[str]) -> bool:
    """Whether it numbers its columns, as with 0, 1, 2 or 10, 20, 30, and the next does not."""
    steps = _steps(first)
    return len(steps) > 1 and len(set(steps)) == 1 and steps[0] > 0 and _steps(second) != steps


def _steps(row: list[str]) -> list[int]:
    numbers = [int(text) for text in row if _WHOLE_NUMBER.fullmatch(text)]
    return [later - earlier for earlier, later in pairwise(numbers)]
