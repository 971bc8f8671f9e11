"""The paper's headers (section 2.2): each cell votes for the header it most often stands under."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import polars as pl

from natkey_dagster.errors import InputError
from natkey_dagster.relations.synthetic import ColumnPair
from natkey_dagster.tables.compression import content_suffix, open_binary
from natkey_dagster.tables.table import Table

_SCHEMA = pl.Schema([("cell", pl.String), ("header", pl.String), ("tables", pl.Int64)])
_MAX_LENGTH = 100
_BATCH = 500_000


def count_headers(tables: Iterable[Table], counted: Sequence[pl.DataFrame] = ()) -> pl.DataFrame:
    """The entity-to-header map: in how many tables each lower-case cell is under each header."""
    pairs = (pair for table in tables for pair in _cells_with_headers(table))
    parts = [pl.DataFrame(schema=_SCHEMA), *counted]
    while batch := list(islice(pairs, _BATCH)):
        parts.append(_summed(pl.DataFrame(batch, _SCHEMA, orient="row")))
    return _summed(pl.concat(parts)).sort("cell", "header")


def is_header_counts(path: Path) -> bool:
    """Whether the file is a ready-made map: TSV with the columns cell, header and tables."""
    if content_suffix(path) != ".tsv":
        return False
    with open_binary(path) as file:
        return file.readline(100).split() == [name.encode() for name in _SCHEMA]


def read_header_counts(path: Path) -> pl.DataFrame:
    with open_binary(path) as file:
        try:
            counts = pl.read_csv(file.read(), separator="\t", quote_char=None, schema=_SCHEMA)
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{path}: {str(error).splitlines()[0]}") from error
    return counts.drop_nulls()


def add_headers(tables: Sequence[ColumnPair], header_map: pl.DataFrame, seed: int = 0) -> None:
    """Give both columns of each table the header that most of their cells vote for."""
    cells = {cell.lower() for table in tables for cell in table.left + table.right}
    favourites = dict(
        header_map.filter(pl.col("cell").is_in(cells))
        .sort(-pl.col("tables"), "header")
        .unique("cell", keep="first")
        .select("cell", "header")
        .iter_rows()
    )
    rng = random.Random(seed)

    def vote(column: list[str]) -> str:
        votes = Counter(filter(None, (favourites.get(cell.lower()) for cell in column)))
        most = max(votes.values(), default=0)
        return rng.choice([header for header, count in votes.items() if count == most] or [""])

    for table in tables:
        table.left_header, table.right_header = vote(table.left), vote(table.right)


def _cells_with_headers(table: Table) -> Iterator[tuple[str, str, int]]:
    for name, cells in zip(table.column_names, zip(*table.rows, strict=True), strict=False):
        if 0 < len(name) <= _MAX_LENGTH:
            header = name.lower()
            for cell in {cell.lower() for cell in cells if 0 < len(cell) <= _MAX_LENGTH}:
                yield cell, header, 1


def _summed(counts: pl.DataFrame) -> pl.DataFrame:
    return counts.group_by("cell", "header").agg(pl.col("tables").sum())
