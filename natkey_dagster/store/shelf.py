"""A fixed choice of stored files: what one piece of work may read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.lake import Lake, PageRange, Part

ALL_PAGES = PageRange()


@dataclass(frozen=True)
class Shelf:
    """Small enough to send to a worker, which reads the files itself."""

    lake: Lake
    parts: tuple[Part, ...]
    pages: PageRange = ALL_PAGES

    def of(self, *datasets: Dataset) -> "Shelf":
        names = {dataset.name for dataset in datasets}
        parts = tuple(part for part in self.parts if part.dataset in names)
        return Shelf(self.lake, parts, self.pages)

    def within(self, pages: PageRange) -> "Shelf":
        parts = tuple(part for part in self.parts if part.pages.overlaps(pages))
        return Shelf(self.lake, parts, pages)

    def count(self, dataset: Dataset) -> int:
        return sum(part.rows for part in self.of(dataset).parts)

    def ranges(self, dataset: Dataset, rows: int) -> list[PageRange]:
        """Ranges that cover every page, each with roughly `rows` rows of the dataset."""
        starts, held = [ALL_PAGES.first], 0
        for part in sorted(self.of(dataset).parts, key=lambda part: part.pages):
            if held >= rows and part.pages.first > starts[-1]:
                starts.append(part.pages.first)
                held = 0
            held += part.rows
        return ranges_from(starts)

    def read(
        self,
        dataset: Dataset,
        columns: Sequence[str] | None = None,
        page_ids: Collection[int] | None = None,
    ) -> pl.DataFrame:
        """The dataset's rows for this shelf's pages, in no particular order."""
        shelf, page = self.of(dataset), pc.field("page_id")
        wanted = (page >= self.pages.first) & (page <= self.pages.last)
        if page_ids is not None:
            bounds = PageRange(min(page_ids, default=0), max(page_ids, default=-1))
            shelf = shelf.within(bounds)
            wanted &= (page >= bounds.first) & (page <= bounds.last)
            wanted &= page.isin(pa.array(list(page_ids), pa.int64()))
        if shelf.parts:
            table = self.lake.scan(shelf.parts).to_table(columns=columns, filter=wanted)
        else:
            table = dataset.stored_schema.empty_table()
            table = table.select(columns or table.column_names)
        return pl.DataFrame(table)

    def latest(
        self,
        dataset: Dataset,
        columns: Sequence[str] | None = None,
        page_ids: Collection[int] | None = None,
    ) -> pl.DataFrame:
        """For each value of the dataset's key, the row from the last load that wrote one."""
        needed = columns and list(dict.fromkeys([*dataset.key, *columns, "load"]))
        rows = self.read(dataset, needed, page_ids)
        return rows.sort("load").unique(dataset.key, keep="last").sort(dataset.key)


def ranges_from(starts: Sequence[int]) -> list[PageRange]:
    """Ranges that begin at these ascending ids. The last is open-ended."""
    ends = [*(start - 1 for start in starts[1:]), ALL_PAGES.last]
    return [PageRange(first, last) for first, last in zip(starts, ends, strict=True)]
