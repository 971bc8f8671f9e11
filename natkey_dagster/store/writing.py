"""How a load changes a dataset: it adds the rows that are new, and lists those that have ended."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import polars as pl
import pyarrow as pa

from natkey_dagster.errors import NatkeyError
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.checks import offences
from natkey_dagster.store.fileset import without
from natkey_dagster.store.lake import Lake, Part

Rows: TypeAlias = pl.DataFrame | pa.Table


class CatalogueError(NatkeyError):
    """Rows that break what the catalogue says of them. They are not stored."""

    def __init__(self, dataset: str, found: list[str]) -> None:
        super().__init__(dataset, found)
        self.dataset, self.offences = dataset, found

    def __str__(self) -> str:
        return f"{self.dataset} was not stored: {'; '.join(self.offences)}."


@dataclass(frozen=True)
class Writer:
    lake: Lake
    wiki: str
    load: int
    backdated: Mapping[int, int] = field(default_factory=dict)
    """Pages whose past was taken back, each with the load from which their new rows hold."""

    def add(self, dataset: Dataset, rows: Rows) -> list[Part]:
        return self._add(dataset, _checked(dataset, rows))

    def replace(self, dataset: Dataset, old: pl.DataFrame, rows: Rows) -> list[Part]:
        """Make `rows` take the place of the current rows `old`, which come with their `load`."""
        new = _checked(dataset, rows)
        if old.is_empty():
            return self._add(dataset, new)
        if late := self._not_taken_back(dataset, old):
            backdated = {page: at for page, at in self.backdated.items() if page not in late}
            return replace(self, backdated=backdated).replace(dataset, old, new)
        ended = old
        if old.drop("load").schema == new.schema:
            # A key has two rows only if a list of ends was lost.
            newest = old.lazy().sort("load").unique(dataset.key, keep="last")
            kept = newest.join(new.lazy(), on=new.columns, how="semi", nulls_equal=True)
            same = kept.select(*dataset.key, "load").collect().lazy()
            ended = without(old.lazy(), same, [*dataset.key, "load"]).collect()
            new = without(new.lazy(), same, dataset.key).collect()
        return [*self._add(dataset, new), *self.end(dataset, ended)]

    def end(self, dataset: Dataset, ended: pl.DataFrame) -> list[Part]:
        """List the current rows with these keys and `load`s as ended."""
        if ended.is_empty():
            return []
        ends = ended.select(
            *dataset.key, wiki=pl.lit(self.wiki), load="load", until=self._since(dataset)
        )
        ends = ends.sort("page_id", *(name for name in dataset.key[1:] if _is_flat(ends[name])))
        return self.lake.write(dataset.name, self.wiki, ends, self.load, is_ends=True)

    def _add(self, dataset: Dataset, rows: pl.DataFrame) -> list[Part]:
        if rows.is_empty():
            return []
        past = {"until": pl.lit(None, pl.Int64)} if dataset.keeps_past else {}
        rows = rows.with_columns(wiki=pl.lit(self.wiki), load=self._since(dataset), **past)
        return self.lake.write(dataset.name, self.wiki, rows, self.load, keep=not dataset.is_bulky)

    def _not_taken_back(self, dataset: Dataset, old: pl.DataFrame) -> set[int]:
        """A repair takes back only the dataset that was damaged."""
        if not (dataset.keeps_past and self.backdated):
            return set()
        return set(old.filter(pl.col("load") >= self._since(dataset))["page_id"])

    def _since(self, dataset: Dataset) -> pl.Expr:
        now = pl.lit(self.load, pl.Int64)
        if not (dataset.keeps_past and self.backdated):
            return now
        return pl.col("page_id").replace_strict(self.backdated, default=now, return_dtype=pl.Int64)


def _checked(dataset: Dataset, rows: Rows) -> pl.DataFrame:
    frame = dataset.typed(rows)
    if len(frame) and (found := offences(dataset, frame)):
        raise CatalogueError(dataset.name, found)
    return frame


def _is_flat(column: pl.Series) -> bool:
    return not column.dtype.is_nested()
