"""Columns made of the lines such as "Label: Verve" that recur down a column."""

import re
from collections import Counter
from collections.abc import Sequence

from natkey_dagster.tables.table import Item
from natkey_dagster.values.words import stems

MAX_FIELDS = 20

Lines = Sequence[Item]
"""Those of one cell."""

_LABELLED = re.compile(
    r"[* ]*([^\W\d_][^\s:：\"]{0,24}(?: [^\s:：\"]{1,24}){0,2}) ?(?::(?: |$)|：)(.*)"
)


def split_fields(cells: Sequence[Lines]) -> tuple[list[Lines], dict[str, list[Lines]]]:
    """What is left of each cell, and for each label that recurs the lines that had it."""
    filled = sum(map(bool, cells))
    if 2 * sum(len(lines) > 1 for lines in cells) < max(filled, 1):
        return list(cells), {}
    matches = [[_LABELLED.fullmatch(line.text) for line in lines] for lines in cells]
    field_of = _fields([[match and match[1] for match in cell] for cell in matches if cell])
    rest: list[Lines] = [() for _ in cells]
    fields = {name: rest.copy() for name in field_of.values()}
    for row, (lines, found) in enumerate(zip(cells, matches, strict=True)):
        for line, match in zip(lines, found, strict=True):
            if not match or match[1] not in field_of:
                rest[row] = (*rest[row], line)
            elif text := match[2].strip():
                column = fields[field_of[match[1]]]
                column[row] = (*column[row], Item(text, line.link))
    return rest, fields


def _fields(cells: list[list[str | None]]) -> dict[str, str]:
    """The field of each label. One that shares no cell with a commoner label, and says the same
    in fewer or more words, is its other spelling: "Released" of "Release date"."""
    if len(cells) == 1:  # Nothing can recur, and a first line "Live: At Home" may be a title.
        labels = [label for label in cells[0] if label]
        is_titled = cells[0][0] is None
        return (
            {label: label for label in labels[:MAX_FIELDS]} if len(labels) + is_titled > 1 else {}
        )
    rows: dict[str, set[int]] = {}
    for row, cell in enumerate(cells):
        for label in filter(None, cell):
            rows.setdefault(label, set()).add(row)
    field_of: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for label in sorted(rows, key=lambda label: -len(rows[label]))[: 2 * MAX_FIELDS]:
        same = (
            field
            for field in counts
            if rows[label].isdisjoint(rows[field]) and _says_the_same(label, field)
        )
        field_of[label] = next(same, label)
        counts[field_of[label]] += len(rows[label])
    if 2 * max(counts.values(), default=0) < len(cells):
        return {}
    recurring = {field for field, count in counts.most_common(MAX_FIELDS) if count > 1}
    return {label: field_of[label] for label in rows if field_of.get(label) in recurring}


def _says_the_same(one: str, other: str) -> bool:
    if one.split()[0].isupper():  # "US" and "US sales" are two things.
        return False
    return stems(one) <= stems(other) or stems(other) <= stems(one)
