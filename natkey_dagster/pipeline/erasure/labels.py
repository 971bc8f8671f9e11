"""Labels after an erasure. One whose table is left keeps working on that; the others go."""

import filecmp
import json
import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from pathlib import Path

from natkey_dagster.atomic import write_atomically
from natkey_dagster.keys.features import PredictionTarget
from natkey_dagster.keys.label_archive import ARCHIVE_FILE, load_labels, save_labels
from natkey_dagster.keys.labels import Label
from natkey_dagster.keys.model import MODEL_FILE, KeyModel, OutdatedModelError
from natkey_dagster.pipeline.overrides import label_file, label_id, label_line
from natkey_dagster.progress import say
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.fileset import FileSet
from natkey_dagster.store.histories import read_histories
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import active_folder, trained_key_model
from natkey_dagster.store.tracking import ARTIFACTS
from natkey_dagster.tables.jsonl import from_record
from natkey_dagster.tables.table import Table


class ErasedPages:
    """Pages of which some text was erased, with what `files` still hold of them."""

    def __init__(self, wiki: str, page_ids: Collection[int] | None, files: FileSet) -> None:
        """Without `page_ids`, every page of the wiki."""
        self.wiki, self._page_ids = wiki, None if page_ids is None else set(page_ids)
        self._table_id = re.compile(rf"(?<![\w-]){re.escape(wiki)}-(\d+)-\d+-\d+(?![\w-])")
        self._histories = cache(
            lambda page_id: read_histories(files, files.read(TABLE_HISTORIES, page_ids=[page_id]))
        )

    def named_in(self, text: str) -> int | None:
        """The first of them of which the text has a table's id."""
        named = map(int, self._table_id.findall(text))
        return next((at for at in named if self._page_ids is None or at in self._page_ids), None)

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


def erase_from_labels(home: Home, erased: ErasedPages) -> set[int]:
    """In the user's files and in those that models keep. Returns the pages of labels that moved."""
    changed = set()
    for path in sorted(home.labels.glob("*.jsonl")):
        changed |= _erase_from_file(home, path, erased)
    if active_folder(home):
        trained_key_model(home)  # One of format 1 is made anew, so that its file can go.
    for archive in home.models.glob(f"keys/*/{ARCHIVE_FILE}"):
        old = load_labels(archive.parent)
        if any(erased.named_in(label.target.history.id) is not None for label in old):
            _delete_if_outdated(home, archive.parent)
            save_labels(archive.parent, filter(None, (_left_of(each, erased) for each in old)))
    return changed


def _erase_from_file(home: Home, path: Path, erased: ErasedPages) -> set[int]:
    old = path.read_bytes().splitlines(keepends=True)
    new, changed, place = [], set(), path
    for line in old:
        if erased.named_in(line.decode(errors="replace")) is None:
            new.append(line)
            continue
        table = from_record(json.loads(line))
        if (page_id := erased.named_in(str(table.id))) is None:
            new.append(line)
        elif target := erased.successor(page_id, str(table.id), table):
            history, version = target
            left = replace(
                version.table, global_keys=table.global_keys, local_keys=table.local_keys
            )
            name = label_id(history.id, version.schema)
            new.append(label_line(replace(left, id=name)))
            changed |= {page_id} if name != table.id else set()
            if path == label_file(home, str(table.id).partition("/")[0], table):
                place = label_file(home, history.id, table)
        else:
            say(f"The label of {table.id} goes with its table.")
    if new and new != old:
        write_atomically(place, b"".join(new))
    if old and (not new or place != path):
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
    """A label that pointed into a dump has an id of its own, which stays."""
    history, version = label.target
    if (page_id := erased.named_in(history.id)) is None:
        return label
    if (target := erased.successor(page_id, history.id, version.table)) is None:
        return None
    is_own = erased.named_in(label.id) is None
    name = label.id if is_own else label_id(target.history.id, target.version.schema)
    return label._replace(id=name, target=target)
