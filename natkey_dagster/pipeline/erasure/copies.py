"""Erased text taken out of the files of a home that are no dataset of a wiki.

Doing it again does no harm, so the ledger lists the pages until all of it is done.
"""

import json
import shutil
from collections.abc import Collection

import polars as pl

from natkey_dagster.pipeline.erasure.labels import ErasedPages, erase_from_labels
from natkey_dagster.progress import say
from natkey_dagster.store import run_history
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.relation_models import relations_folder
from natkey_dagster.store.tracking import ARTIFACTS


def erase_copies(home: Home, ledger: Ledger, page_ids: Collection[int] | None) -> set[int]:
    """Of these pages, or of the whole wiki. Returns the pages whose labels have new ids."""
    files = ledger.files.only(()) if page_ids is None else ledger.files
    erased = ErasedPages(ledger.wiki, page_ids, files)
    relabelled = erase_from_labels(home, erased)
    _delete_key_datasets(home, erased)
    _delete_counted_cells(home)
    shutil.rmtree(home.collected, ignore_errors=True)
    run_history.erase(home, ledger.wiki, page_ids)
    return relabelled


def _delete_key_datasets(home: Home, erased: ErasedPages) -> None:
    """Training datasets, and evaluations' lists of errors, that have a label of the pages."""
    for path in home.root.glob("keys/*.parquet"):
        names = pl.col("^(id|labelled_table)$")
        rows = pl.scan_parquet(path, glob=False).select(names).unique().collect()
        if erased.named_in(rows.write_csv()) is not None:
            path.unlink()
    for path in (home.root / ARTIFACTS).rglob("*.json"):
        if erased.named_in(path.read_text(errors="replace")) is not None:
            path.unlink()


def _delete_counted_cells(home: Home) -> None:
    """The relation model may have been given the home's own tables, to learn headers from."""
    folder = relations_folder(home)
    sources = folder / "sources.json"
    if sources.exists() and str(home.root) in json.loads(sources.read_bytes())["tables"]:
        for name in ("header_map", "synthetic_tables"):
            (folder / f"{name}.parquet").unlink(missing_ok=True)
        say("The relation model may know erased headers until you run `natkey train relations`.")
