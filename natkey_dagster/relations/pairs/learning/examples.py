"""Labelled tables to learn from, and varied copies of them."""

import random
import string
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from natkey_dagster.relations.default.web_tables import WebTables
from natkey_dagster.relations.relation import Relation
from natkey_dagster.tables.table import Table

_ALIKE = 3
"""The unlabelled tables to which one table passes on its labels."""


class Example(NamedTuple):
    table: Table
    relations: list[Relation]
    """All that hold. Their probabilities mean nothing."""
    is_synthetic: bool = False


def synthetic_examples(
    source: WebTables, iris: Sequence[str], count: int, rng: random.Random
) -> Iterator[Example]:
    """The subjects stand anywhere among the first columns, as they do on Wikipedia."""
    for _ in range(count):
        table, _, relations, _ = source.draw()
        found = [Relation(0, column, iris[relation], 1) for column, relation in relations.items()]
        order = list(range(1, table.width))
        order.insert(rng.choice([0, 0, 0, 1, 1, 2]), 0)
        yield _rearranged(Example(table, found, is_synthetic=True), order)


def passed_on(labelled: Iterable[Example], corpus: Iterable[Table]) -> Iterator[Example]:
    """Tables of a corpus with the labels of a table that has the same three headers or more."""
    alike = defaultdict(list)
    for table in corpus:
        alike[tuple(table.column_names)].append(table)
    for table, relations, _ in labelled:
        if len(set(table.column_names)) >= 3:
            others = alike[tuple(table.column_names)]
            of_columns = [relation for relation in relations if not relation.is_of_page]
            yield from (Example(other, of_columns) for other in others[:_ALIKE])
            del others[:_ALIKE]


def varied(example: Example, rng: random.Random) -> Example:
    """With fewer rows, columns, headers and known names, and perhaps a column moved."""
    table, relations, _ = example
    subjects = {relation.subject for relation in relations}
    loss = rng.choice([0, 0.2, 0.4])
    order = [at for at in range(table.width) if at in subjects or rng.random() >= loss] or [0]
    if rng.random() < 0.3:
        order.insert(rng.randrange(len(order)), order.pop(rng.randrange(len(order))))
    table, relations, _ = _rearranged(example, order)
    start = rng.randrange(max(len(table.rows) - 4, 1))
    rows = [at for at in range(start, len(table.rows)) if at not in table.total_rows]
    rows = rows[: rng.choice([3, 6, 20, 60])] or [0]
    lost = rng.choice([0, 0, 0, 0, 0.2, 0.2, 0.2, 1])
    unknown = [rng.random() < lost and rng.choice([" ", _word(rng)]) for _ in order]
    keeps_title = rng.random() < 0.7
    strange = rng.choice([0, 0, 0, 0, 0.5, 1])
    keeps_links = not strange and rng.random() < 0.8
    ciphers = [_cipher(rng) if rng.random() < strange else {} for _ in order]
    table = replace(
        table,
        rows=[list(map(str.translate, table.rows[at], ciphers)) for at in rows],
        markup=[table.markup[at] for at in rows] if table.markup and keeps_links else None,
        total_rows=[],
        header=[
            [(other or cell).strip() for cell, other in zip(row, unknown, strict=True)]
            for row in table.header
        ],
        page_title=table.page_title if keeps_title else "",
        section=table.section if keeps_title and rng.random() < 0.7 else "",
    )
    return Example(table, [own for own in relations if keeps_title or not own.is_of_page])


def _cipher(rng: random.Random) -> dict[int, int]:
    """It turns names into ones that no lexicon knows, and keeps their shapes."""
    letters = "".join(rng.sample(string.ascii_lowercase, 26))
    return str.maketrans(string.ascii_letters, letters + letters.upper())


def _word(rng: random.Random) -> str:
    return "".join(rng.choice("bdgklmnprstvz") + rng.choice("aeiou") for _ in range(3))


def _rearranged(example: Example, order: list[int]) -> Example:
    table, relations, is_synthetic = example
    grids: dict[str, Any] = {
        name: [[row[at] for at in order] for row in grid]
        for name in ("rows", "header", "markup")
        if (grid := getattr(table, name))
    }
    places: dict[int | None, int | None] = {None: None} | {
        old: new for new, old in enumerate(order)
    }
    moved = [
        own._replace(subject=places[own.subject], object=places[own.object])
        for own in relations
        if own.object in places
    ]
    return Example(replace(table, **grids), moved, is_synthetic)
