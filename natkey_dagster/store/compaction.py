"""Few files, without the rows that nothing needs.

The files of one load are a run. The newest runs are merged whenever there are too many, and an
older one joins them once they have grown to half its size. So a row is rewritten a few times in
its life, and a load pays in proportion to what it added. A large load leaves a file of each dataset
for each slice, and the small ones among those are merged at once.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import polars as pl

from natkey_dagster.store.catalogue.dataset import Dataset
from natkey_dagster.store.fileset import FileSet, without
from natkey_dagster.store.lake import FILE_SIZE, Part
from natkey_dagster.store.ledger import Ledger

MAX_RUNS = 6
MAX_ENDED = 0.25
"""The share of a dataset's rows that may have ended before all its runs are merged."""
FEW_ENDED = 200
SMALL_FILE = FILE_SIZE // 16
MAX_SMALL_FILES = 16
"""Of one dataset and run. Every later load and every query pays a little for each file."""


def compact(ledger: Ledger, datasets: Iterable[Dataset], fully: bool = False) -> None:
    """Merge what is due, or `fully` all. The ledger must have no open load."""
    before = ledger.parts
    for dataset in datasets:
        files = ledger.files.of(dataset)
        chosen = files.parts if fully else _due(files.parts) or _scattered(files.parts)
        if len(chosen) > 1:
            merged, replaced = _merged(files.only(chosen), dataset, ledger.wiki), set(chosen)
            ledger.parts = [part for part in ledger.parts if part not in replaced] + merged
    if set(ledger.parts) != set(before):
        ledger.save()


def _due(parts: Sequence[Part]) -> Sequence[Part]:
    ended = sum(part.rows for part in parts if part.is_ends)
    if ended > max(MAX_ENDED * sum(part.rows for part in parts if not part.is_ends), FEW_ENDED):
        return parts
    sizes: dict[int, int] = defaultdict(int)
    for part in parts:
        sizes[part.run] += part.size
    runs = sorted(sizes, reverse=True)
    if len(runs) <= MAX_RUNS:
        return []
    count = 3
    while count < len(runs) and sizes[runs[count]] <= 2 * sum(map(sizes.__getitem__, runs[:count])):
        count += 1
    return [part for part in parts if part.run >= runs[count - 1]]


def _scattered(parts: Sequence[Part]) -> Sequence[Part]:
    """The small files of the run that has most, if they are too many."""
    small: dict[int, list[Part]] = defaultdict(list)
    for part in parts:
        if part.size < SMALL_FILE:
            small[part.run].append(part)
    most = max(small.values(), key=len, default=[])
    return most if len(most) > MAX_SMALL_FILES else []


def _merged(files: FileSet, dataset: Dataset, wiki: str) -> list[Part]:
    """One run. Ends of rows in older runs stay; so do files that lose no row and are not small."""
    run = max(part.run for part in files.parts)
    touched = set()
    if files.has_ends:
        ended_pages = files.stored(dataset, is_ends=True, columns=["page_id"])["page_id"].unique()
        touched = set(files.holding(ended_pages).parts)
    whole = {part for part in files.parts if part.size >= SMALL_FILE and part not in touched}
    files = files.only([part for part in files.parts if part not in whole])
    merged = [part._replace(run=run) for part in sorted(whole)]
    for pages in files.ranges(dataset, FILE_SIZE // 2):
        rows = files.within(pages).stored(dataset)
        if files.has_ends:
            rows, ends = _ended(dataset, rows, files.within(pages).stored(dataset, is_ends=True))
            merged += files.lake.write(dataset.name, wiki, ends, run, is_ends=True)
        merged += files.lake.write(dataset.name, wiki, rows, run)
    return merged


def _ended(
    dataset: Dataset, rows: pl.DataFrame, ends: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows after their ends have been applied, and the ends that found no row."""
    on = [*dataset.key, "load"]
    unmatched = without(ends.lazy(), rows.lazy(), on).collect()
    if not dataset.keeps_past:
        return without(rows.lazy(), ends.lazy(), on).collect(), unmatched
    marked = rows.join(
        ends.select(*on, ended="until"), on, "left", nulls_equal=True, maintain_order="left"
    )
    return marked.with_columns(until=pl.coalesce("until", "ended")).drop("ended"), unmatched
