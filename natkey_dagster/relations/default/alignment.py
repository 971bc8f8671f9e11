"""What unlabelled tables call each relation, found by checking their rows against the facts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from natkey_dagster.relations.default.labels import header_key, stems
from natkey_dagster.relations.default.lookup import Agreement, Links, Lookup, RowFacts
from natkey_dagster.relations.default.postings import Postings
from natkey_dagster.relations.default.values import TEXT, read_value
from natkey_dagster.tables.table import Table

ROWS = 40
_MIN_LINKED_ROWS = 3
_MIN_AGREEING_ROWS = 2
_MIN_CONVERTED_ROWS = 4
_ROWS_AGAINST_ONE = 10
"""It takes this many rows that disagree with a relation to outweigh one that agrees."""
_SUBJECTS_TRIED = 3


class Column(NamedTuple):
    """A column of a corpus table, and what the graph could tell about it."""

    header: str
    cells: Sequence[str]
    relations: tuple[int, ...] = ()
    """Those that agree best with its cells, if any does."""
    refuted: tuple[int, ...] = ()
    """Those that the graph knows for several rows, with other values."""
    subject_class: int | None = None
    """The class of the table's subjects, if enough of them are in the graph."""
    is_subject: bool = False


def align(table: Table, lookup: Lookup, relation_count: int) -> list[Column]:
    """Take as the subject the column whose entities explain most of the others."""
    cells = list(zip(*table.entity_rows[:ROWS], strict=True))
    unchecked = [Column(*column) for column in zip(table.column_names, cells, strict=False)]
    readings = [
        _aligned(unchecked, subject, links, lookup, relation_count)
        for subject, links in _linked_columns(cells, lookup)
    ]
    return max(
        readings, key=lambda columns: sum(bool(c.relations) for c in columns), default=unchecked
    )


def _linked_columns(
    columns: Sequence[Sequence[str]], lookup: Lookup
) -> Iterator[tuple[int, Links]]:
    names = [index for index, cells in enumerate(columns) if _holds_names(cells)]
    for index in names[:_SUBJECTS_TRIED]:
        cells = columns[index]
        # A name that repeats would count one fact many times.
        links = lookup.link(
            [[cell] if cell not in cells[:row] else [] for row, cell in enumerate(cells)]
        )
        if len(links.linked_rows) >= _MIN_LINKED_ROWS:
            yield index, links


def _holds_names(cells: Sequence[str]) -> bool:
    is_text = [value.kind == TEXT for cell in cells[:5] if (value := read_value(cell))]
    return len(set(cells)) > 0.7 * len(cells) and sum(is_text) >= _MIN_LINKED_ROWS


def _aligned(
    columns: list[Column], subject: int, links: Links, lookup: Lookup, relation_count: int
) -> list[Column]:
    classes, visible = lookup.classes[links.entities], np.ones(relation_count, dtype=bool)
    subject_class = int(np.bincount(classes).argmax())
    facts = RowFacts(lookup, links, visible)
    # A namesake of another class seldom agrees by chance, but it does disagree.
    class_facts = RowFacts(lookup, links.where(classes == subject_class), visible)
    aligned = []
    for index, column in enumerate(columns):
        if index == subject:
            aligned.append(column._replace(subject_class=subject_class, is_subject=True))
            continue
        agreement = facts.agreement(column.cells)
        best = _best_agreeing(agreement)
        known = class_facts.agreement(column.cells).known
        is_refuted = known >= _MIN_LINKED_ROWS + _ROWS_AGAINST_ONE * agreement.similar
        refuted = tuple(np.flatnonzero(is_refuted).tolist())
        aligned.append(Column(column.header, column.cells, best, refuted, subject_class))
    return aligned


def _best_agreeing(agreement: Agreement) -> tuple[int, ...]:
    # Among so many units, a few numbers will agree in one of them by chance.
    rows = np.where(agreement.converted >= _MIN_CONVERTED_ROWS, agreement.converted, agreement.same)
    rows[2 * rows < agreement.known] = 0
    return tuple(np.flatnonzero(rows >= max(rows.max(), _MIN_AGREEING_ROWS)).tolist())


@dataclass(frozen=True)
class HeaderUsage:
    """Counts of corpus columns, by header."""

    popularity: np.ndarray
    """How many columns each relation was found in."""
    relations: Postings
    refuted: Postings
    relations_by_word: Postings
    voted: Postings
    """The share of a relation's synthetic tables that the paper's vote gave this header."""
    classes: Postings
    outcomes: Postings
    """Under id 0, all columns with the header; under 1, the checked; under 2, the aligned."""

    @classmethod
    def of(
        cls, columns: Iterable[Column], votes: Sequence[tuple[str, int]], relation_count: int
    ) -> "HeaderUsage":
        relations, refuted, by_word, voted, classes, outcomes = (
            defaultdict[tuple[str, int], float](float) for _ in range(6)
        )
        popularity = np.zeros(relation_count)
        for column in columns:
            if not (key := header_key(column.header)):
                continue
            is_checked = column.subject_class is not None and not column.is_subject
            for outcome, holds in enumerate((True, is_checked, bool(column.relations))):
                outcomes[key, outcome] += holds
            if column.is_subject and column.subject_class is not None:
                classes[key, column.subject_class] += 1
            for relation in column.refuted:
                refuted[key, relation] += 1
            for relation in column.relations:
                share = 1 / len(column.relations)
                relations[key, relation] += share
                popularity[relation] += share
                for word in stems(column.header):
                    by_word[word, relation] += share
        tables = Counter(relation for _, relation in votes)
        for header, relation in votes:
            if key := header_key(header):
                voted[key, relation] += 1 / (tables[relation] + 1)
        return cls(
            popularity,
            *map(Postings.of_texts, (relations, refuted, by_word, voted, classes, outcomes)),
        )
