"""Erased text taken out of the files of a home that are no dataset of a wiki.

Doing it again does no harm, so the ledger lists the pages until all of it is done.
"""

import json
import shutil
from collections.abc import Collection
from pathlib import Path

import polars as pl

from natkey_dagster.dumps.names import parse_name
from natkey_dagster.pipeline.erasure.labels import ErasedPages, erase_from_labels
from natkey_dagster.store import run_history
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.relation_models import context_index_folder, relations_folder
from natkey_dagster.store.tracking import ARTIFACTS


def erase_copies(home: Home, ledger: Ledger, page_ids: Collection[int] | None) -> set[int]:
    """Of these pages, or of the whole wiki. Returns the pages whose labels have new ids."""
    files = ledger.files.only(()) if page_ids is None else ledger.files
    erased = ErasedPages(ledger, page_ids, files)
    relabelled = erase_from_labels(home, erased)
    _delete_key_datasets(home, erased)
    _delete_relation_datasets(home, ledger)
    shutil.rmtree(home.collected, ignore_errors=True)
    run_history.erase(home, ledger.wiki, page_ids)
    return relabelled


def _delete_key_datasets(home: Home, erased: ErasedPages) -> None:
    """Training datasets, and evaluations' lists of errors, that have a label of the pages."""
    for path in home.root.glob("keys/*.parquet"):
        names = pl.col("^(id|labelled_table)$")
        rows = pl.scan_parquet(path, glob=False).select(names).unique().collect()
        if erased.copies or erased.named_in(rows.write_csv()) is not None:
            path.unlink()
    for path in (home.root / ARTIFACTS).rglob("*.json"):
        has_copies = erased.copies and path.stem == "errors"
        if has_copies or erased.named_in(path.read_text(errors="replace")) is not None:
            path.unlink()


def _delete_relation_datasets(home: Home, ledger: Ledger) -> None:
    """What was taken from a home or from the wiki's dumps. The models hold no text of it."""
    folder = relations_folder(home)
    if not (record := folder / "sources.json").exists():
        return
    sources = json.loads(record.read_bytes())
    run = {name for load in ledger.loads for name in load.delivery.files.values()}

    def is_of_wiki(source: str) -> bool:
        """What is no file is a home, or was one until it moved."""
        path = Path(source)
        return not path.is_file() or path.name in run or parse_name(path)[0] == ledger.wiki

    has_paragraphs = sources["paragraphs"] and is_of_wiki(sources["paragraphs"])
    if has_paragraphs:
        shutil.rmtree(context_index_folder(home), ignore_errors=True)
    if has_paragraphs or any(map(is_of_wiki, sources["tables"])):
        for name in ("header_map", "synthetic_tables"):
            (folder / f"{name}.parquet").unlink(missing_ok=True)
