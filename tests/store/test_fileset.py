import random

import polars as pl

from natkey_dagster.store import fileset, lake, recent
from natkey_dagster.store.catalogue.pages import PAGE_TITLES
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.lake import Lake, PageRange
from natkey_dagster.store.writing import Writer


def test_any_pages_of_large_files_are_read_whatever_was_read_before(tmp_path, monkeypatch):
    for module in (lake, fileset):
        monkeypatch.setattr(module, "ROW_GROUP_SIZE", 500)
    rows = PAGE_TITLES.frame(
        {"page_id": page, "page_title": f"Page {page}", "is_gone": False} for page in range(400)
    )
    writer = Writer(Lake(str(tmp_path)), "testwiki", 1)
    parts = [part for half in rows.iter_slices(200) for part in writer.add(PAGE_TITLES, half)]
    files, dice = FileSet(writer.lake, tuple(parts)), random.Random(0)
    recent.release()
    for _ in range(60):
        first = dice.choice([0, 100, 197, 395])
        pages = PageRange(first, first + dice.choice([0, 5, 250]))
        assert files.within(pages).read(PAGE_TITLES).equals(rows[first : pages.last + 1])
        ids = pages.ids[:: dice.choice([1, 5])]
        expected = rows.filter(pl.col("page_id").is_in(list(ids)))
        assert files.read(PAGE_TITLES, page_ids=ids).equals(expected)
