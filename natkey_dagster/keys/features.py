"""Describe the key candidates of tables (section 3.2 of the paper).

A column is measured once, and its measures stand in the row of its one-column candidate; they are
null in the rows of larger candidates. Counts are absolute. `Described` lines them up per candidate.
The features that need labelled neighbours belong to a model: see `learning.neighbours`.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
import polars as pl
import xxhash

from natkey_dagster.corpus.references import Corpus
from natkey_dagster.histories.history import History, Version
from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.measures.context import header_text, measure_context, topic_marks
from natkey_dagster.keys.measures.grids import CELLS_AT_ONCE
from natkey_dagster.keys.measures.local import Profile
from natkey_dagster.keys.measures.references import Column, with_references
from natkey_dagster.keys.measures.templates import with_templates_shown
from natkey_dagster.keys.measures.temporal import distinct_versions, measure_over_time
from natkey_dagster.keys.ragged import ABSENT
from natkey_dagster.tables.table import Table

FEATURE_VERSION = 1
"""Raise this when a feature changes its meaning, and rebuild the shipped model."""


class Subject(NamedTuple):
    """A table to predict on: one version, with the history that it is from."""

    history: History
    version: Version

    @classmethod
    def of(cls, table: Table) -> "Subject":
        """A table without a history."""
        history = History.of(table)
        return cls(history, history.versions[0])


def describe(
    subjects: Sequence[Subject], corpus: Corpus | None = None, max_arity: int = 3
) -> pl.DataFrame:
    """One row per key candidate. `subject` is an index into `subjects`, `columns` the candidate.

    A table without entity rows, or that is not a data table, has no candidates.
    """
    return with_references(*describe_alone(subjects, max_arity), corpus)


def describe_alone(
    subjects: Sequence[Subject], max_arity: int
) -> tuple[pl.DataFrame, list[Column]]:
    """The features that need no corpus, and the columns to ask a corpus about."""
    described = [_describe(piece, max_arity) for piece in _pieces(subjects)]
    if not described:
        return describe_alone([Subject.of(Table([["example"]]))], max_arity)[0].clear(), []
    frames, columns = zip(*described, strict=True)
    return pl.concat(frames), list(chain.from_iterable(columns))


def name_hash(*names: str) -> int:
    """A stable number that stands for a page or a history without storing its name."""
    return xxhash.xxh64_intdigest("\0".join(names).encode(errors="replace")) >> 1


class _Piece(NamedTuple):
    """Subjects that are measured together."""

    indexes: list[int]
    subjects: list[Subject]
    histories: list[list[Version]]
    history_of: list[int]


def _pieces(subjects: Sequence[Subject]) -> Iterator[_Piece]:
    numbered = [each for each in enumerate(subjects) if _may_have_key(each[1].version.table)]
    piece, cells = _Piece([], [], [], []), 0
    for _, of_one_history in groupby(numbered, key=lambda each: id(each[1].history)):
        indexes, siblings = zip(*of_one_history, strict=True)
        piece.indexes.extend(indexes)
        piece.subjects.extend(siblings)
        piece.history_of.extend([len(piece.histories)] * len(siblings))
        piece.histories.append(distinct_versions(siblings[0].history))
        cells += sum(len(each.table.rows) * each.table.width for each in piece.histories[-1])
        if cells > CELLS_AT_ONCE:
            yield piece
            piece, cells = _Piece([], [], [], []), 0
    if piece.indexes:
        yield piece


def _may_have_key(table: Table) -> bool:
    return table.kind == "data" and 0 < table.width <= 500 and bool(table.entity_rows)


def _describe(piece: _Piece, max_arity: int) -> tuple[pl.DataFrame, list[Column]]:
    tables = [with_templates_shown(subject.version.table) for subject in piece.subjects]
    history_ids = [subject.history.id for subject in piece.subjects]
    headers = [header_text(table) for table in tables]
    column_ids = np.array([each for _, version in piece.subjects for each in version.column_ids])
    profile = Profile(tables)
    candidates = Candidates.of(profile.grids.columns.sizes, profile.is_long(), max_arity)

    of_tables = pl.DataFrame(
        {
            "subject": pl.Series(piece.indexes, dtype=pl.Int32),
            "history": [
                name_hash(t.page_title, i) for t, i in zip(tables, history_ids, strict=True)
            ],
            "header": headers,
            "topic_marks": np.array([topic_marks(table) for table in tables], dtype=np.uint16),
        }
    )
    of_candidates = profile.of_candidates(candidates) | measure_over_time(
        piece.histories, np.array(piece.history_of), column_ids, candidates
    )
    of_columns = _frame(profile.of_columns() | measure_context(tables, headers)).with_columns(
        value_marks=_lists(profile.value_marks()), word_marks=_lists(profile.word_marks())
    )
    own_column = pl.Series(candidates.members[:, 0]).scatter(
        np.flatnonzero(candidates.arity > 1), None
    )
    frame = of_tables.with_columns(pl.col("topic_marks").arr.to_list())[candidates.of_tables.run]
    frame.insert_column(1, _columns(candidates))
    frame = frame.hstack(_frame(of_candidates)).hstack(
        of_columns.select(pl.all().gather(own_column))
    )
    return frame, [
        (history_id, cells)
        for table, history_id in zip(tables, history_ids, strict=True)
        for cells in zip(*table.entity_rows, strict=True)
    ]


def _columns(candidates: Candidates) -> pl.Series:
    padded = _lists(candidates.positions.astype(np.int32)).alias("columns")
    return padded.list.filter(pl.element() != ABSENT)


def _lists(matrix: np.ndarray) -> pl.Series:
    return pl.Series(matrix).arr.to_list()


def _frame(measures: dict[str, np.ndarray]) -> pl.DataFrame:
    floats = {name: measure.astype(np.float32) for name, measure in measures.items()}
    return pl.DataFrame(floats, nan_to_null=True)
