"""Linking cells to entities, and checking the other cells of their rows against the facts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from natkey_dagster.relations.default.postings import Postings, hashed, ranges
from natkey_dagster.relations.default.values import NUMBER, TEXT, Value, entity_names, read_value
from natkey_dagster.relations.graph import Graph

_MAX_NAMESAKES = 30
_MAX_VALUES = 50
"""Of one subject and relation."""
_SAME, _ROUGHLY = 0.02, 0.25
_METRIC = [1e2, 1e3, 1e4, 1e6, 1e9, 60]
_IMPERIAL = [0.3048, 2.54, 1.609, 1609, 2.59, 2.59e6, 4047, 2.205, 453.6]
"""Feet, inches, miles, square miles, acres and pounds, in the metric units that they meet."""
_UNIT_GAPS = np.abs(np.log(_METRIC + _IMPERIAL))
_ROW_SALT = np.uint64(0x9E3779B97F4A7C15)


class Links(NamedTuple):
    """Rows and the entities that they may be about. A row has as many as bear its name."""

    rows: np.ndarray
    entities: np.ndarray

    @property
    def linked_rows(self) -> list[int]:
        return sorted(set(self.rows.tolist()))

    def where(self, keep: np.ndarray) -> "Links":
        return Links(self.rows[keep], self.entities[keep])


class Agreement(NamedTuple):
    """For each relation, numbers of filled cells of one column."""

    known: np.ndarray
    """The graph has some value for the row."""
    same: np.ndarray
    """It has the cell's value."""
    converted: np.ndarray
    """It has the cell's value, perhaps in one other unit."""
    similar: np.ndarray
    """It has the cell's value, a number near it, or a name that starts with one of its words."""


@dataclass(frozen=True)
class Lookup:
    """The facts, in runs by subject, with their values as hashes and numbers."""

    names: Postings
    classes: np.ndarray
    starts: np.ndarray
    relations: np.ndarray
    heads: np.ndarray
    first_words: np.ndarray
    log_numbers: np.ndarray
    days: np.ndarray = field(default_factory=lambda: np.empty(0, np.int16))
    """A date's month and day as MMDD, else 0. Its head is its year. Older models have none."""

    @classmethod
    def of(cls, graph: Graph) -> "Lookup":
        facts = graph.facts.filter(pl.int_range(pl.len()).over("subject", "relation") < _MAX_VALUES)
        facts = facts.join(_read_values(facts["value"].unique()), on="value", maintain_order="left")
        # Years are numbers too, but 1990 is not roughly 2010.
        is_quantity = (pl.col("kind") == NUMBER).mean().over("relation") > 0.5
        log_number = pl.when(is_quantity, pl.col("number") != 0).then(pl.col("number").abs().log())
        day = facts["value"].str.extract(r"^[0-9]{4}-([0-9]{2}-[0-9]{2})$").str.replace("-", "")
        return cls(
            _index_names(graph),
            graph.entities["class"].to_numpy(),
            np.searchsorted(facts["subject"].to_numpy(), np.arange(graph.entities.height + 1)),
            facts["relation"].to_numpy(),
            facts["head"].to_numpy(),
            facts["first_word"].to_numpy(),
            facts.select(log_number.cast(pl.Float32)).to_series().to_numpy(),
            day.cast(pl.Int16).fill_null(0).to_numpy(),
        )

    def link(self, cells: Sequence[Sequence[str]]) -> Links:
        """`cells` holds each row's texts for its subject. The first name that is known decides."""
        names = [
            (row, name)
            for row, texts in enumerate(cells)
            for text in texts
            for name in entity_names(text)
        ]
        found = self.names.find([name for _, name in names])
        rows = np.array([row for row, _ in names], dtype=np.int64)[found.query]
        return Links(rows, found.ids).where(found.query == found.query[rows.searchsorted(rows)])


class RowFacts:
    """The facts about a table's linked rows, of the relations for which `visible` is true."""

    def __init__(self, lookup: Lookup, links: Links, visible: np.ndarray) -> None:
        link, at = ranges(lookup.starts[links.entities], lookup.starts[links.entities + 1])
        is_visible = visible[lookup.relations[at]]
        link, at = link[is_visible], at[is_visible]
        self._size = len(visible)
        self._rows = links.rows[link]
        self._relations = lookup.relations[at]
        salt = self._rows.astype(np.uint64) * _ROW_SALT
        self._heads = lookup.heads[at] + salt
        self._first_words = lookup.first_words[at] + salt
        self._log_numbers = lookup.log_numbers[at]
        self.linked_rows = links.linked_rows

    def rows_with_relation(self) -> np.ndarray:
        return self._count(np.ones(len(self._rows), dtype=bool))

    def agreement(self, cells: Sequence[str]) -> Agreement:
        values = {row: value for row in self.linked_rows if (value := read_value(cells[row]))}
        numbers = np.full(len(cells), np.nan)
        filled = np.zeros(len(cells), dtype=bool)
        for row, value in values.items():
            numbers[row], filled[row] = abs(value.number) or np.nan, True
        gaps = np.abs(np.log(numbers)[self._rows] - self._log_numbers)
        names = {row: value.names for row, value in values.items()}
        words = {row: value.words for row, value in values.items() if value.kind == TEXT}
        same = _among(self._heads, names) | (gaps < _SAME)
        similar = same | _among(self._first_words, words) | (gaps < _ROUGHLY)
        same_count = self._count(same)
        return Agreement(
            self._count(filled[self._rows]),
            same_count,
            np.maximum(same_count, self._in_other_unit(gaps)),
            self._count(similar),
        )

    def _in_other_unit(self, gaps: np.ndarray) -> np.ndarray:
        near = np.abs(gaps - _UNIT_GAPS[:, None]) < _SAME
        counts = [self._count(facts) for facts in near[near.any(axis=1)]]
        return np.max(counts, axis=0) if counts else np.zeros(self._size)

    def _count(self, facts: np.ndarray) -> np.ndarray:
        """For each relation, how many rows have one of these facts."""
        return count_rows(self._rows[facts], self._relations[facts], self._size)


def count_rows(rows: np.ndarray, ids: np.ndarray, size: int) -> np.ndarray:
    """For each id below `size`, in how many distinct rows it is."""
    slots = np.fromiter(set((rows * size + ids).tolist()), np.int64)
    return np.bincount(slots % size, minlength=size)


def _among(salted: np.ndarray, texts: Mapping[int, Sequence[str]]) -> np.ndarray:
    """Which facts hold one of the texts of their own row."""
    rows = np.fromiter((row for row, own in texts.items() for _ in own), np.uint64)
    if not len(rows):
        return np.zeros(len(salted), dtype=bool)
    keys = np.sort(hashed(text for own in texts.values() for text in own) + rows * _ROW_SALT)
    return keys.take(keys.searchsorted(salted), mode="clip") == salted


def _read_values(texts: pl.Series) -> pl.DataFrame:
    read: list[tuple[str, Value]] = [(text, value) for text in texts if (value := read_value(text))]
    return pl.DataFrame(
        {
            "value": pl.Series([text for text, _ in read], dtype=pl.String),
            "kind": np.array([value.kind for _, value in read], dtype=np.int8),
            "number": np.array([value.number for _, value in read], dtype=np.float64),
            "head": hashed(value.head for _, value in read),
            "first_word": hashed(value.head.removeprefix("the ").split()[0] for _, value in read),
        }
    )


def _index_names(graph: Graph) -> Postings:
    """Of many namesakes, those whose whole label is the name come first."""
    rows = [
        (name, entity, float(place == 0))
        for entity, labels in enumerate(graph.entities["labels"].to_list())
        for label in labels
        for place, name in enumerate(entity_names(label))
    ]
    schema = {"name": pl.String, "entity": pl.Int32, "whole": pl.Float32}
    names = (
        pl.DataFrame(rows, schema, orient="row")
        .sort("whole", descending=True, maintain_order=True)
        .unique(["name", "entity"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("name") < _MAX_NAMESAKES)
    )
    return Postings.of(hashed(names["name"]), names["entity"], names["whole"])
