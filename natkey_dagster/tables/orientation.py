"""Whether a table's entities are its rows or its columns, or its cells pair two dimensions."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.table import Markup, Table

Orientation = Literal["upright", "transposed", "matrix"]

SAMPLED_ROWS, SAMPLED_COLUMNS = 14, 6
FEWEST_PAIRS = 4
ROW_LIKENESS, ROW_LEAD = 0.55, 0.25
"""In a transposed table this share of the cells look like the next in their row, and that is so
much more than the share that look like the next in their column."""
PHRASE_LEAD = 0.3

_DIGITS = re.compile(r"\d+")
_YEARS = re.compile(r"(1[89]|20)\d\d([-–/] ?\d+)?")
_WORD = re.compile(r"[^\W\d_]")


def orientation_of(table: Table) -> Orientation:
    """A transposed table has an entity in each column and names its attributes in the first. A
    matrix has one kind of value in all cells, for a thing in each row and a period or another
    thing in each column. Anything doubtful is upright."""
    if is_transposed(table):
        return "transposed"
    rows = _sampled_rows(table)
    return "matrix" if rows and table.header and _is_matrix(table, rows) else "upright"


def is_transposed(table: Table) -> bool:
    rows = _sampled_rows(table)
    if not rows or (table.header and all(map(_YEARS.fullmatch, table.header[-1][1:4]))):
        return False
    first = _stub_width(table)
    is_likely = _has_uniform_rows(rows, first) or _is_checklist(table, rows, first)
    return is_likely and key_row(table) is not None


def key_row(table: Table) -> int | None:
    """The row that names a transposed table's entities: the first that tells its columns apart.

    It is an index of `rows`, or negative for the header, whose last row is -1.
    """
    first = _stub_width(table)
    grid = table.header + table.rows[:SAMPLED_ROWS]
    for index, row in enumerate(grid, -len(table.header)):
        if all(row[first:]) and len(set(row[first:])) == table.width - first:
            return index
    return None


def turned_upright(table: Table) -> Table:
    """A transposed table with a row for each entity. Its header rows become the first columns, so
    `key_row` becomes column `key_row + len(table.header)`."""
    first = _stub_width(table)
    columns = [list(column) for column in zip(*table.header, *table.rows, strict=True)]
    markup = None
    if table.markup is not None:
        plain: list[Markup | None] = [None] * len(table.header)
        markup = [[*plain, *column] for column in zip(*table.markup, strict=True)][first:]
    return replace(
        table,
        header=columns[:first],
        rows=columns[first:],
        markup=markup,
        total_rows=[],
        subject_column=None,
        global_keys=None,
        local_keys=None,
    )


def _stub_width(table: Table) -> int:
    """The columns that name the rows: the first, and a second if the corner cell spans both."""
    top = (table.header or table.rows)[-1 if table.header else 0]
    return 2 if table.width > 3 and top[0] == top[1] else 1


def _sampled_rows(table: Table) -> list[list[str]]:
    """None of a table that is too small to tell, or holds no data."""
    if table.kind != "data" or table.width < 3:
        return []
    rows = [row for row in table.entity_rows[:SAMPLED_ROWS] if row[0] != row[-1]]
    return rows if len(rows) > 1 else []


def _has_uniform_rows(rows: list[list[str]], first: int) -> bool:
    """Each has a name of its own, and its cells look more alike than those of a column do."""
    if sum([_LOOKS[row[first - 1]][:1] == "a" for row in rows]) < 0.7 * len(rows):
        return False
    if len({(row[0], row[first - 1]) for row in rows}) < max(3, 0.8 * len(rows)):
        return False
    looks = [list(map(_LOOKS.__getitem__, row[first : first + SAMPLED_COLUMNS])) for row in rows]
    if len(set().union(*looks) - {""}) < 3 or (along_rows := _likeness(looks)) < ROW_LIKENESS:
        return False
    return along_rows - _likeness(zip(*looks, strict=True)) >= ROW_LEAD


def _is_checklist(table: Table, rows: list[list[str]], first: int) -> bool:
    """Most cells are one of two words, such as yes and no, so their look tells nothing. What is
    checked is described in more words than the things that it is checked for."""
    if not table.header:
        return False
    stubs, names = [row[first - 1] for row in rows], table.header[-1][first:]
    if _share_of_phrases(stubs) < _share_of_phrases(names) + PHRASE_LEAD:
        return False
    cells = [text for row in rows for text in row[first : first + SAMPLED_COLUMNS] if text]
    marks = [count for text, count in Counter(cells).most_common(2) if _LOOKS[text] == "a1"]
    return 2 * sum(marks) > len(cells)


def _share_of_phrases(texts: list[str]) -> float:
    """Unlike a name, a phrase goes on in lower case. An ending that all share names a class."""
    endings = {text.rpartition(" ")[2] for text in texts if " " in text}
    phrases = sum(map(str.islower, endings))
    return phrases / len(texts) if phrases > 1 else 0


def _is_matrix(table: Table, rows: list[list[str]]) -> bool:
    """The header counts on, as years and rounds do, or it names the rows' own things."""
    first = _stub_width(table)
    for header in table.header[-2:]:
        names = set(header[first:])
        series = Counter(_DIGITS.sub("0", name) for name in names if _DIGITS.search(name))
        is_near = any(map(_DIGITS.search, header[1:3]))
        if is_near and max(series.values(), default=0) >= max(3, 0.7 * len(names)):
            return True
        if sum(bool(row[0]) and row[0] in names for row in rows) >= max(2, 0.7 * len(rows)):
            return True
    return _has_two_stubs(table, rows) or _has_empty_diagonal(table.entity_rows, table.width)


def _has_two_stubs(table: Table, rows: list[list[str]]) -> bool:
    """Under an empty corner, two columns of words name the rows, and short cells follow."""
    if table.width < 5 or any(table.header[0][:2]):
        return False
    cells = [text for row in rows for text in row[2:]]
    is_named = all(_LOOKS[text][:1] == "a" for row in rows[-3:] for text in row[:2])
    return is_named and sum(not text[:1].isdigit() for text in cells) > 0.8 * len(cells)


def _has_empty_diagonal(rows: list[list[str]], width: int) -> bool:
    """Nothing plays itself, whatever the header abbreviates it to."""
    if len(rows) < 3 or not 1 <= (first := width - len(rows)) <= 2:
        return False
    is_empty = [[not _LOOKS[text] for text in row[first:]] for row in rows[:SAMPLED_ROWS]]
    on_diagonal = all(row[index] for index, row in enumerate(is_empty))
    return on_diagonal and 2 * sum(map(sum, is_empty)) < len(is_empty) * len(rows)


def _likeness(lines: Iterable[Iterable[str]]) -> float:
    """The share of neighbouring filled cells that look the same."""
    pairs = [one == other for line in lines for one, other in pairwise(filter(None, line))]
    return sum(pairs) / max(len(pairs), FEWEST_PAIRS)


def _look(text: str) -> str:
    """Words by their rough length, and figures by their size and what stands around them."""
    digits = _DIGITS.search(text)
    if digits is None or digits.start() > 12:
        return f"a{min(len(text).bit_length() // 2, 3)}" if _WORD.search(text) else ""
    if digits.start() > 3 and _WORD.match(text):
        return "a#"
    figure = _DIGITS.sub("0", text[:24].lstrip("+-−"))
    return f"0{len(digits[0]) > 3}{figure.replace(',0', '').replace('.0', '')[:4]}"


_LOOKS = Memo(_look)
