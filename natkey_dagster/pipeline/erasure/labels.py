"""Labels after an erasure. One whose table is left keeps working on that; the others go."""

import filecmp
import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from pathlib import Path

import polars as pl
from xxhash import xxh3_64_hexdigest

from natkey_dagster.atomic import write_atomically
from natkey_dagster.keys.features import PredictionTarget
from natkey_dagster.keys.label_archive import ARCHIVE_FILE, load_labels, save_labels
from natkey_dagster.keys.labels import Label
from natkey_dagster.keys.model import MODEL_FILE, KeyModel, OutdatedModelError
from natkey_dagster.pipeline.overrides import label_file, label_id, label_line
from natkey_dagster.progress import say
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.tables import TABLE_ROWS
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.histories import read_histories
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import active_folder, trained_key_model
from natkey_dagster.store.ledger import Ledger
from natkey_dagster.store.tracking import ARTIFACTS
from natkey_dagster.tables.files import read_file
from natkey_dagster.tables.table import Table


class ErasedPages:
    """Pages of which some text was erased, with what `files` still hold of them."""

    def __init__(self, ledger: Ledger, page_ids: Collection[int] | None, files: FileSet) -> None:
        """Without `page_ids`, every page of the wiki."""
        self.copies, self._page_ids = ledger.copied_labels, page_ids and set(page_ids)
        self._table_id = re.compile(rf"(?<![\w-]){re.escape(ledger.wiki)}-(\d+)-\d+-\d+(?![\w-])")
        self._histories = cache(
            lambda page_id: read_histories(files, files.read(TABLE_HISTORIES, page_ids=[page_id]))
        )

    def named_in(self, text: str) -> int | None:
        """The first of them of which the text has a table's id."""
        named = map(int, self._table_id.findall(text))
        return next((at for at in named if self._page_ids is None or at in self._page_ids), None)

    def page_of(self, name: str, table: Table) -> int | None:
        """The one that a labelled table is from, by its id or its content."""
        named = self.named_in(name)
        return self.copies.get(_digest(table)) if named is None else named

    def successor(self, page_id: int, name: str, table: Table) -> PredictionTarget | None:
        """The version most like a labelled table. An id changes if its first revision is erased."""
        table_id, rows = name.partition("/")[0], set(map(tuple, table.rows))
        likeness = {
            (
                history.id == table_id,
                len(rows.intersection(map(tuple, version.table.rows))),
                version.revision_id == table.revision_id,
                version.valid_from,
            ): PredictionTarget(history, version)
            for history in self._histories(page_id)
            for version in history.versions
            if version.table.column_names == table.column_names
        }
        best = max(likeness, default=(False, 0, False, 0))
        return likeness[best] if any(best[:2]) else None


def note_copied_labels(home: Home, ledger: Ledger, page_ids: Collection[int] | None) -> None:
    """Find the labels with ids of a user's own, while the closed files still have their tables.

    Such a label has the headers of a table of these pages, and half of its rows are the page's.
    """
    tables = [table for path in _label_files(home) for table in read_file(path)]
    tables += (each.target.version.table for at in _archives(home) for each in load_labels(at))
    files = FileSet(ledger.lake, tuple(ledger.parts))
    pages = ErasedPages(ledger, None, files)
    labelled = {_digest(each): each for each in tables if pages.named_in(str(each.id)) is None}
    if not labelled:
        return
    rows = pl.DataFrame(
        [(digest, row) for digest, table in labelled.items() for row in table.rows],
        {"digest": pl.String, "cells": pl.List(pl.String)},
        orient="row",
    )
    shared: Counter[tuple[str, int]] = Counter()
    for stored in files.frames(TABLE_ROWS, ["page_id", "cells"], page_ids):
        shared.update(rows.join(stored.unique(), "cells").select("digest", "page_id").iter_rows())
    for (digest, page_id), count in reversed(shared.most_common()):
        table = labelled[digest]
        if 2 * count >= len(table.rows) and pages.successor(page_id, "", table):
            ledger.copied_labels[digest] = page_id


def erase_from_labels(home: Home, erased: ErasedPages) -> set[int]:
    """In the user's files and in those that models keep. Returns the pages of labels that moved."""
    changed = set()
    for path in _label_files(home):
        changed |= _erase_from_file(home, path, erased)
    if active_folder(home):
        trained_key_model(home)  # One of format 1 is made anew, so that its file can go.
    for folder in _archives(home):
        old = load_labels(folder)
        targets = (label.target for label in old)
        if {erased.page_of(history.id, version.table) for history, version in targets} - {None}:
            _delete_if_outdated(home, folder)
            save_labels(folder, filter(None, (_left_of(each, erased) for each in old)))
    return changed


def _label_files(home: Home) -> list[Path]:
    return sorted(home.labels.glob("*.jsonl"))


def _archives(home: Home) -> list[Path]:
    return [path.parent for path in home.models.glob(f"keys/*/{ARCHIVE_FILE}")]


def _digest(table: Table) -> str:
    return xxh3_64_hexdigest(json.dumps([table.header, table.rows]).encode())


def _erase_from_file(home: Home, path: Path, erased: ErasedPages) -> set[int]:
    """A file that natkey named follows its label. One that the user named stays, even if empty."""
    tables = list(read_file(path))
    old = [line for line in path.read_bytes().splitlines(keepends=True) if line.strip()]
    if len(old) != len(tables):  # It is one JSON document.
        old = list(map(label_line, tables))
    new, changed = [], set()
    place: Path | None = path
    for line, table in zip(old, tables, strict=True):
        if (page_id := erased.page_of(name := str(table.id), table)) is None:
            new.append(line)
            continue
        is_named = path == label_file(home, name.partition("/")[0], table)
        if target := erased.successor(page_id, name, table):
            left = replace(
                target.version.table,
                id=_new_id(name, target, erased),
                global_keys=table.global_keys,
                local_keys=table.local_keys,
            )
            new.append(label_line(left))
            changed |= {page_id} if left.id != name else set()
            place = label_file(home, target.history.id, table) if is_named else place
        else:
            say(f"A label in {path} goes with its table.")
            place = None if is_named and len(old) == 1 else place
    if place and new != old:
        write_atomically(place, b"".join(new))
    if place != path:
        path.unlink()
    return changed


def _delete_if_outdated(home: Home, folder: Path) -> None:
    """A model of format 1 holds the headers of its labelled tables, and so does MLflow's copy."""
    if not (model := folder / MODEL_FILE).exists():
        return
    try:
        KeyModel.load(folder)
    except OutdatedModelError:
        for copy in (home.root / ARTIFACTS).rglob(MODEL_FILE):
            if filecmp.cmp(copy, model, shallow=False):
                copy.unlink()
        model.unlink()


def _left_of(label: Label, erased: ErasedPages) -> Label | None:
    history, version = label.target
    if (page_id := erased.page_of(history.id, version.table)) is None:
        return label
    if (target := erased.successor(page_id, history.id, version.table)) is None:
        return None
    return label._replace(id=_new_id(label.id, target, erased), target=target)


def _new_id(name: str, target: PredictionTarget, erased: ErasedPages) -> str:
    """An id of the user's own stays, as does that of a label that pointed into a dump."""
    is_own = erased.named_in(name) is None
    return name if is_own else label_id(target.history.id, target.version.schema)
