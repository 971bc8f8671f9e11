"""What the network is told about the columns of a batch of tables, and about their pairs."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from natkey_dagster.keys.ragged import Ragged
from natkey_dagster.relations.pairs.columns import Columns, count_distinct, padded
from natkey_dagster.relations.pairs.lexicon import Lexicon
from natkey_dagster.relations.pairs.tokens import MAX_LENGTH
from natkey_dagster.relations.relation import JUDGED_COLUMNS
from natkey_dagster.tables.table import Table

_SUBJECTS = 6
"""The columns of a table that may be subjects: those with the most distinct names."""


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
    columns = Columns(tables, subjects)
    are_subjects = _likely_subjects(columns, subjects)
    pairs = _pairs(columns, are_subjects)
    return Inputs(
        *_tokens(columns),
        _measures(columns, lexicon),
        columns.tables.sizes,
        *pairs,
        _pair_measures(columns, are_subjects, *pairs),
    )


def _tokens(columns: Columns) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Those of the header, then the forms of the cells."""
    tokens, weights = zip(*columns.headers, strict=True)
    counts = np.array(list(map(len, tokens)))
    forms = columns.read.forms[columns.cells] * (columns.cells > 0)[:, :, None]
    forms = forms.reshape(len(counts), -1)
    shares = 2 / np.count_nonzero(forms, axis=1, keepdims=True).clip(min=1) * (forms > 0)
    all_tokens = np.hstack([padded(list(chain.from_iterable(tokens)), counts, np.uint64), forms])
    all_weights = np.hstack([padded(list(chain.from_iterable(weights)), counts, float), shares])
    is_token = all_weights > 0
    return all_tokens[is_token], all_weights[is_token].astype(np.float32), is_token.sum(axis=1)


def _measures(columns: Columns, lexicon: Lexicon) -> np.ndarray:
    rows, empty, read, cells = columns.heights, columns.empty, columns.read, columns.cells
    length = columns.length / (rows - empty).clip(min=1)
    word_counts = np.count_nonzero(read.words, axis=1)[cells].sum(axis=1)
    measures = [
        columns.distinct / (rows + 1),
        columns.distinct == 1,
        empty / rows,
        empty == rows,
        np.log(length.clip(max=MAX_LENGTH) + 1) / 2,
        columns.hold_names,
        columns.tables.place == 1,
        1 / rows,
        lexicon.means(read.names, cells, columns.cell_counts),
        lexicon.means(read.words, cells, word_counts),
    ]
    return np.column_stack(measures).astype(np.float32)


def _likely_subjects(columns: Columns, stated: Sequence[int | None]) -> np.ndarray:
    tables = columns.tables
    promise = np.where(tables.place == 0, columns.heights + 1, columns.distinct)
    are_likely = columns.hold_names & (tables.rank(promise * columns.hold_names) <= _SUBJECTS)
    places = [0 if own is None else min(own, JUDGED_COLUMNS) + 1 for own in stated]
    place = tables.spread(np.array(places))
    return np.where(place > 0, tables.place == place, are_likely)


def _pairs(columns: Columns, are_subjects: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each subject with each other column of its table. The page takes no empty column."""
    tables, place = columns.tables, columns.tables.place
    chosen = Ragged(tables.sum(are_subjects))
    pairs = Ragged(tables.spread(chosen.sizes))
    objects = pairs.run
    subjects = np.flatnonzero(are_subjects)[chosen.starts[tables.run[objects]] + pairs.place]
    is_possible = (columns.cell_counts[objects] > 0) | (place[subjects] * place[objects] > 0)
    is_possible &= subjects != objects
    return subjects[is_possible], objects[is_possible]


def _pair_measures(
    columns: Columns, are_subjects: np.ndarray, one: np.ndarray, other: np.ndarray
) -> np.ndarray:
    tables, texts, distinct = columns.tables, columns.texts, columns.distinct
    both = count_distinct(texts[one] << 32 | texts[other])
    are_equal = (texts[one] == texts[other]).all(axis=1)
    is_column = tables.place > 0
    gap = (other - one) * (is_column[one] & is_column[other])
    passed, own = are_subjects.cumsum(), are_subjects & is_column
    rivals = np.where(is_column, tables.sum_before(own), tables.spread(tables.sum(own)))
    measures = [
        distinct[one] / both,
        distinct[other] / both,
        are_equal & (columns.are_linked[one] == columns.are_linked[other]),
        gap == 1,
        gap == -1,
        gap > 0,
        abs(gap).clip(max=8) / 4,
        passed[np.minimum(one, other)] == passed[np.maximum(one, other) - 1],
        rivals[one] == 0,
    ]
    return np.column_stack(measures).astype(np.float32)
