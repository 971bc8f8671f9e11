"""The entity of each row of each version, and the log of what happened to those entities."""

from collections.abc import Iterator
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import polars as pl

from natkey_dagster.batches import batches
from natkey_dagster.histories.changes import Change, edits_from, has_log
from natkey_dagster.histories.history import History
from natkey_dagster.histories.rows import Step, follow_rows
from natkey_dagster.keys.ragged import Ragged
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.store.catalogue.changes import ROW_CHANGES, VERSION_ENTITIES
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.histories import HISTORIES

CHANGES_AT_ONCE = 50_000
"""One table's log may have a million."""
_OF_EDIT = ("revision_id", "timestamp", "comment", "reverted_by", "is_revert")
_SHARED = ("page_id", "table_id", "sequence", *_OF_EDIT)
_OF_CHANGE = ("change", *Change._fields[1:])
_values_of = attrgetter(*_OF_EDIT)


class _Entry(NamedTuple):
    """An edit in the log."""

    shared: tuple[object, ...]
    """What its changes have in common, with the `sequence` of the first."""
    changes: list[Change]


def _follow_rows(tables: PageSlice) -> Results:
    keys, entities = tables.keys(), []

    def steps(history: History) -> Iterator[Step]:
        for version, step in enumerate(follow_rows(history, keys.get(history.id, {})), 1):
            entities.append((history.page_id, history.id, version, step.entities_with_totals))
            yield step

    def entries(history: History) -> Iterator[_Entry]:
        first = 0
        for edit in edits_from(steps(history)):
            yield _Entry((history.page_id, history.id, first, *_values_of(edit)), edit.changes)
            first += len(edit.changes)

    log = chain.from_iterable(map(entries, filter(has_log, tables.histories())))
    pieces = map(_frame, batches(log, lambda entry: len(entry.changes), CHANGES_AT_ONCE))
    written = tables.replace_in_pieces(ROW_CHANGES, pieces)
    return {ROW_CHANGES: written, VERSION_ENTITIES: VERSION_ENTITIES.frame(entities)}


def _frame(entries: list[_Entry]) -> pl.DataFrame:
    changes = Ragged([len(entry.changes) for entry in entries])
    shared = ROW_CHANGES.frame([entry.shared for entry in entries], _SHARED)
    own = ROW_CHANGES.frame(chain.from_iterable(entry.changes for entry in entries), _OF_CHANGE)
    return shared[changes.run].with_columns(pl.col("sequence") + changes.place).hstack(own)


STAGE = Stage(
    "row_changes",
    "Following rows",
    lambda context: context.per_table(_follow_rows),
    inputs=(TABLE_HISTORIES, KEY_PREDICTIONS),
    lookups=HISTORIES,
    outputs=(ROW_CHANGES, VERSION_ENTITIES),
    code=("histories", "keys/ragged"),
)
