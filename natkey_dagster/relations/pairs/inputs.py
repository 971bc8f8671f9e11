"""What the network is told about the columns of a batch of tables, and about their pairs.

The page counts as one more column, before the others, with its title in every row.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import log
from typing import Any, NamedTuple

import numpy as np

from natkey_dagster.relations.pairs.lexicon import Lexicon
from natkey_dagster.relations.pairs.tokens import (
    MAX_LENGTH,
    Cell,
    Tokens,
    read_cell,
    read_header,
    read_surroundings,
)
from natkey_dagster.relations.relation import JUDGED_COLUMNS, judged_rows
from natkey_dagster.tables.table import Table
from natkey_dagster.values.headers import header_cells

_ROWS = 20
_CELLS = 8
"""The distinct cells of a column that are read."""
_SUBJECTS = 6
"""The columns of a table that may be subjects: those with the most distinct names."""


class Column(NamedTuple):
    texts: Sequence[str]
    distinct: int
    cells: list[Cell]
    header: Tokens
    header_weights: tuple[float, ...]

    @property
    def holds_names(self) -> bool:
        return 2 * sum([cell.is_name for cell in self.cells]) >= max(len(self.cells), 1)


class Inputs(NamedTuple):
    """Arrays of NumPy for prediction, or of PyTorch for training."""

    tokens: Any
    """Those of all columns, one column after the other."""
    token_weights: Any
    token_counts: Any
    """This and `measures` have a row for each column."""
    measures: Any
    widths: Any
    """For each table, its columns and the page."""
    subjects: Any
    """This and the rest have a row for each pair, in the order of their objects."""
    objects: Any
    pair_measures: Any


def read_inputs(
    tables: Sequence[Table], subjects: Sequence[int | None], lexicon: Lexicon
) -> Inputs:
    """A table's subject is None if any column may be one. Each table must have rows."""
    columns: list[Column] = []
    measures, widths, pairs = [], [], []
    for table, subject in zip(tables, subjects, strict=True):
        own, first = _columns(table, subject), len(columns)
        chosen = _likely_subjects(own) if subject is None else [min(subject, JUDGED_COLUMNS) + 1]
        pairs += [
            (first + one, first + other, *_pair_measures(own, one, other, chosen))
            for other, column in enumerate(own)
            for one in chosen
            if one != other and (other or own[0].cells) and (one or column.cells)
        ]
        measures += [_measures(column, at) for at, column in enumerate(own)]
        widths.append(len(own))
        columns += own
    tokens, weights, token_counts = _tokens(columns)
    names = [[0, *[cell.name for cell in column.cells]] for column in columns]
    words = [[0, *[word for cell in column.cells for word in cell.words]] for column in columns]
    meanings = [
        lexicon.means([token for run in runs for token in run], list(map(len, runs)))
        for runs in (names, words)
    ]
    paired = np.array(pairs, dtype=np.float32).reshape(-1, 2 + PAIR_MEASURES)
    return Inputs(
        np.array(tokens, dtype=np.uint64),
        np.array(weights, dtype=np.float32),
        np.array(token_counts),
        np.column_stack([measures, *meanings]).astype(np.float32),
        np.array(widths),
        paired[:, 0].astype(np.int64),
        paired[:, 1].astype(np.int64),
        paired[:, 2:],
    )


def _columns(table: Table, subject: int | None) -> list[Column]:
    rows = judged_rows(table, _ROWS)
    title = table.page_title[:MAX_LENGTH]
    surroundings = read_surroundings(title, f"{table.section} {table.caption}")
    columns = [Column([title] * len(rows), 1, [read_cell(title)] if title else [], *surroundings)]
    wanted = [*range(min(table.width, JUDGED_COLUMNS))]
    if subject is not None and subject >= JUDGED_COLUMNS:
        wanted.append(subject)
    headers = header_cells(table)
    texts = list(zip(*[table.rows[row] for row in rows], strict=True))
    marked = [table.markup[row] for row in rows] if table.markup else []
    markup = list(zip(*marked, strict=True))
    for at in wanted:
        links = [own.links[0] if own and own.links else "" for own in markup[at]] if markup else ()
        shown = list(map(max, texts[at], links)) if any(links) else texts[at]
        distinct = dict.fromkeys(zip(texts[at], links or [""] * len(rows), strict=True))
        distinct.pop(("", ""), None)
        cells = [read_cell(text[:MAX_LENGTH], link) for text, link in list(distinct)[:_CELLS]]
        columns.append(Column(shown, len(set(shown)), cells, *read_header(headers[at])))
    return columns


def _likely_subjects(columns: list[Column]) -> list[int]:
    named = [at for at, column in enumerate(columns) if column.holds_names]
    return sorted(sorted(named, key=lambda at: (at > 0, -columns[at].distinct))[: _SUBJECTS + 1])


def _measures(column: Column, position: int) -> tuple[float, ...]:
    rows, empty = len(column.texts), column.texts.count("")
    length = sum(map(len, column.texts)) / max(rows - empty, 1)
    return (
        column.distinct / (rows + 1),
        column.distinct == 1,
        empty / rows,
        empty == rows,
        log(min(length, MAX_LENGTH) + 1) / 2,
        column.holds_names,
        position == 1,
        1 / rows,
    )


PAIR_MEASURES = 9


def _pair_measures(
    columns: list[Column], subject: int, object: int, subjects: list[int]
) -> tuple[float, ...]:
    one, other = columns[subject], columns[object]
    both = max(one.distinct, other.distinct)
    if both < len(one.texts) and min(one.distinct, other.distinct) > 1:
        both = len(set(zip(one.texts, other.texts, strict=True)))
    is_of_columns, gap = bool(subject and object), object - subject
    low, high = (subject, object) if gap > 0 else (object, subject)
    return (
        one.distinct / both,
        other.distinct / both,
        one.texts == other.texts,
        is_of_columns and gap == 1,
        is_of_columns and gap == -1,
        is_of_columns and gap > 0,
        is_of_columns and min(abs(gap), 8) / 4,
        bisect_right(subjects, low) == bisect_left(subjects, high),
        subject == next(filter(None, subjects), 0),
    )


def _tokens(columns: list[Column]) -> tuple[list[int], list[float], list[int]]:
    tokens: list[int] = []
    weights: list[float] = []
    counts = []
    for column in columns:
        forms = [form for cell in column.cells for form in cell.forms]
        tokens += column.header
        tokens += forms
        weights += column.header_weights
        weights += [2 / max(len(forms), 1)] * len(forms)
        counts.append(len(column.header) + len(forms))
    return tokens, weights, counts
