"""Rows taken out of stored files for good, by writing those files anew."""

from collections.abc import Callable, Iterable, Mapping

import polars as pl

from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.fileset import FileSet, Pages

Edit = Callable[[pl.DataFrame], pl.DataFrame]


def rewritten(files: FileSet, wiki: str, dataset: Dataset, page_ids: Pages, edit: Edit) -> FileSet:
    """With `edit` applied to each file of the dataset, rows or ends, that may hold these pages."""
    replaced = {}
    for part in files.of(dataset).holding(page_ids).parts:
        rows = pl.read_parquet(files.lake.read(part.path))
        if not (edited := edit(rows)).equals(rows):
            replaced[part] = files.lake.write(dataset.name, wiki, edited, part.run, part.is_ends)
    return files.only([new for part in files.parts for new in replaced.get(part, [part])])


def rolled_back(
    files: FileSet, wiki: str, datasets: Iterable[Dataset], since: Mapping[int, int]
) -> FileSet:
    """With each of these pages as it was before a load, in the datasets that keep their past."""
    first = pl.col("page_id").replace_strict(since, default=2**62, return_dtype=pl.Int64)

    def roll_back(rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.filter(pl.col("load") < first)
        return rows.with_columns(until=pl.when(pl.col("until") < first).then("until"))

    for dataset in datasets:
        if dataset.keeps_past and since:
            ends = [part for part in files.parts if part.is_ends]
            rows = rewritten(files.only(files.row_parts), wiki, dataset, since, roll_back)
            kept = rewritten(
                files.only(ends), wiki, dataset, since, lambda f: f.filter(pl.col("until") < first)
            )
            files = files.only(rows.parts + kept.parts)
    return files
