"""A fixed choice of stored files: what one piece of work may read."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import polars as pl

from natkey_dagster.batches import batches
from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.lake import FILE_SIZE, ROW_GROUP_SIZE, Lake, PageRange, Part

ALL_PAGES = PageRange()
FEW_ROWS = 0.1
"""As a share of those in the files that are read."""
Pages = Collection[int] | pl.Series | None


@dataclass(frozen=True)
class FileSet:
    """Small enough to send to a worker, which reads the files itself."""

    lake: Lake
    parts: tuple[Part, ...]
    pages: PageRange = ALL_PAGES
    readable: frozenset[str] | None = None
    """Once narrowed to some datasets, it refuses to read others."""

    def of(self, *datasets: Dataset) -> "FileSet":
        names = frozenset(dataset.name for dataset in datasets)
        if self.readable is not None and (undeclared := names - self.readable):
            raise LookupError(f"{', '.join(sorted(undeclared))}: not declared by this stage")
        parts = tuple(part for part in self.parts if part.dataset in names)
        return replace(self, parts=parts, readable=names)

    def within(self, pages: PageRange) -> "FileSet":
        parts = tuple(part for part in self.parts if part.pages.overlaps(pages))
        return replace(self, parts=parts, pages=pages)

    def only(self, parts: Collection[Part]) -> "FileSet":
        return replace(self, parts=tuple(parts))

    def holding(self, page_ids: Pages) -> "FileSet":
        """Without the files that hold none of these pages."""
        if page_ids is None:
            return self
        ids = _ids(page_ids).sort().to_list()
        return self.only([part for part in self.parts if _holds(part.pages, ids)])

    def count(self, dataset: Dataset) -> int:
        """About how many rows it has, without reading any."""
        return sum(-part.rows if part.is_ends else part.rows for part in self.of(dataset).parts)

    def ranges(self, dataset: Dataset, size: int = FILE_SIZE) -> list[PageRange]:
        """Ranges that cover every page, each with roughly `size` bytes of the dataset in memory."""
        starts, held = [ALL_PAGES.first], 0
        for part in sorted(self.of(dataset).parts, key=lambda part: part.pages):
            if held >= size and part.pages.first > starts[-1]:
                starts.append(part.pages.first)
                held = 0
            held += part.size
        return ranges_from(starts)

    def read(
        self,
        dataset: Dataset,
        columns: Sequence[str] | None = None,
        page_ids: Pages = None,
        where: pl.Expr | None = None,
        with_load: bool = False,
    ) -> pl.DataFrame:
        """The dataset's current rows, in no particular order. `load` comes only if asked for."""
        frames = list(self.frames(dataset, columns, page_ids, where, with_load))
        if not frames:
            return _empty(dataset).select(columns or _declared(with_load))
        return frames[0] if len(frames) == 1 else pl.concat(frames, how="diagonal_relaxed")

    def frames(
        self,
        dataset: Dataset,
        columns: Sequence[str] | None = None,
        page_ids: Pages = None,
        where: pl.Expr | None = None,
        with_load: bool = False,
    ) -> Iterator[pl.DataFrame]:
        """The same, a few files at a time."""
        files = self.of(dataset).holding(page_ids)
        ends = files.stored(dataset, page_ids, is_ends=True) if files.has_ends else None
        for group in batches(files.row_parts, lambda part: part.size, FILE_SIZE):
            rows = files._scan(dataset, group, page_ids)
            if where is not None:
                rows = rows.filter(where)
            if dataset.keeps_past:
                rows = rows.filter(pl.col("until").is_null())
            if ends is not None and len(ends):
                rows = without(rows, ends.lazy(), [*dataset.key, "load"])
            if len(frame := rows.select(columns or _declared(with_load)).collect()):
                yield _detached(frame, group)

    def stored(
        self,
        dataset: Dataset,
        page_ids: Pages = None,
        is_ends: bool = False,
        columns: Sequence[str] | None = None,
    ) -> pl.DataFrame:
        """Rows, or ends of rows, as the files have them: current or not."""
        files = self.of(dataset).holding(page_ids)
        if parts := [part for part in files.parts if part.is_ends == is_ends]:
            return files._scan(dataset, parts, page_ids).select(columns or pl.all()).collect()
        empty = _empty(dataset)
        if is_ends:
            empty = empty.select(*dataset.key, "wiki", "load", until="load")
        return empty.select(columns or pl.all())

    @property
    def row_parts(self) -> list[Part]:
        return [part for part in self.parts if not part.is_ends]

    @property
    def has_ends(self) -> bool:
        return any(part.is_ends for part in self.parts)

    def _scan(self, dataset: Dataset, parts: Sequence[Part], page_ids: Pages) -> pl.LazyFrame:
        ids: Any = None if page_ids is None else _ids(page_ids)
        pages = self.pages if ids is None else PageRange(ids.min(), ids.max())
        how: Any = "diagonal_relaxed" if dataset.open_ended else "vertical"
        rows = pl.concat([self.lake.scan(part, pages) for part in parts], how=how, parallel=False)
        if any(part.pages.common(pages) != part.pages for part in parts):
            rows = rows.filter(pl.col("page_id").is_between(*pages))
        if ids is not None and pages.width > 1 and any(part.pages.width > 1 for part in parts):
            rows = rows.filter(pl.col("page_id").is_in(ids.implode()))
        return rows


def without(rows: pl.LazyFrame, others: pl.LazyFrame, on: Sequence[str]) -> pl.LazyFrame:
    """The rows that no other row equals in these columns. Nulls are equal."""
    return rows.join(others, on=on, how="anti", nulls_equal=True, maintain_order="left")


def ranges_from(starts: Sequence[int]) -> list[PageRange]:
    """Ranges that begin at these ascending ids. The last is open-ended."""
    ends = [*(start - 1 for start in starts[1:]), ALL_PAGES.last]
    return [PageRange(first, last) for first, last in zip(starts, ends, strict=True)]


def _detached(rows: pl.DataFrame, parts: Sequence[Part]) -> pl.DataFrame:
    """A few rows of large files are copied: their texts would keep whole row groups in memory."""
    is_few = len(rows) < FEW_ROWS * sum(part.rows for part in parts if part.size > ROW_GROUP_SIZE)
    return pl.DataFrame(rows.to_arrow()) if is_few else rows


def _declared(with_load: bool) -> pl.Expr:
    return pl.exclude("wiki", "until") if with_load else pl.exclude("wiki", "until", "load")


def _ids(page_ids: Collection[int] | pl.Series) -> pl.Series:
    is_series = isinstance(page_ids, pl.Series)
    return pl.Series(page_ids if is_series else list(page_ids), dtype=pl.Int64)


def _holds(pages: PageRange, ascending: Sequence[int]) -> bool:
    at = bisect_left(ascending, pages.first)
    return at < len(ascending) and ascending[at] <= pages.last


@cache
def _empty(dataset: Dataset) -> pl.DataFrame:
    added = {"wiki": pl.String, "load": pl.Int64} | (
        {"until": pl.Int64} if dataset.keeps_past else {}
    )
    return pl.DataFrame(schema={**dataset.types, **added})
