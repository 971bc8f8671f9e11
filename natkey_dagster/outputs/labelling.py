"""The tables most worth labelling, the answers given about them, and putting those into effect."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from natkey_dagster.atomic import write_atomically
from natkey_dagster.errors import InputError
from natkey_dagster.keys.prediction import Key
from natkey_dagster.outputs.pages import records
from natkey_dagster.outputs.selection import Selection
from natkey_dagster.outputs.standing import Standing
from natkey_dagster.pipeline.engine.workers import Workers
from natkey_dagster.pipeline.overrides import (
    Labelled,
    label_file,
    label_id,
    label_line,
    read_overrides,
)
from natkey_dagster.pipeline.running import revisit
from natkey_dagster.store.home import Home
from natkey_dagster.store.warehouse import connect

_KEY = re.compile(r"([0-9]{1,6}(?:[\s,+]+[0-9]{1,6})*)\s*(g|global|l|local)?")


class Answer(NamedTuple):
    """A table's keys. With none of either kind it says that the table has no key."""

    global_keys: list[list[int]]
    local_keys: list[list[int]]

    @classmethod
    def parse(cls, text: str, width: int) -> "Answer":
        """From keys such as `1`, `0+2` or `0 local`, with semicolons between several."""
        answer = cls([], [])
        for part in text.lower().split(";"):
            if not (match := _KEY.fullmatch(part.strip())):
                raise InputError(f"{part.strip()!r} is not a key such as 1, 0+2 or 0 local.")
            columns = sorted({int(number) for number in re.findall("[0-9]+", match[1])})
            if columns[-1] >= width:
                raise InputError(f"There is no column {columns[-1]}: the last is {width - 1}.")
            keys = answer.local_keys if match[2] in ("l", "local") else answer.global_keys
            keys.append(columns)
        return answer

    @classmethod
    def agreeing_with(cls, standing: Standing) -> "Answer":
        keys = [standing.key] if standing.key else []
        return cls([], keys) if standing.prediction["key_kind"] == "local" else cls(keys, [])


def worth_labelling(selection: Selection, count: int) -> list[Standing]:
    """Existing data tables, first those whose label would settle the most uncertainty, and those of
    one row last. Labelled ones come only with their page."""
    with connect(selection.home) as database:
        candidates = [
            (not record["has_rows"], -record["worth"], record["table_id"])
            for wiki in selection.wikis
            for record in records(
                database,
                "worth_labelling",
                wiki=wiki,
                page_ids=selection.page_ids(wiki),
                count=count,
            )
        ]
    table_ids = [table_id for *_, table_id in sorted(candidates)[:count]]
    chosen = selection.histories(pl.col("table_id").is_in(table_ids)) if table_ids else ()
    by_id = {keyed.history.id: Standing(keyed) for keyed in chosen}
    return [by_id[table_id] for table_id in table_ids]


def save(home: Home, standing: Standing, answer: Answer) -> None:
    """Store a label for good. Each has its own file, which a later answer replaces."""
    table = replace(
        standing.table,
        id=label_id(standing.id, standing.version.schema),
        global_keys=answer.global_keys,
        local_keys=answer.local_keys,
    )
    write_atomically(label_file(home, standing.id, table), label_line(table))
    with connect(home) as database:
        for former in records(database, "former_ids", table_id=standing.id):
            label_file(home, former["table_id"], table).unlink(missing_ok=True)


def apply_labels(home: Home) -> int:
    """Publish anew the pages whose keys are not yet as labelled, and those that have tables with
    the same headers. Returns how many pages they are."""
    waiting = _pages_waiting(home)
    for wiki, page_ids in waiting.items():
        with Workers(1) as workers:
            revisit(home, wiki, page_ids, "key_features", workers)
    return sum(map(len, waiting.values()))


def _pages_waiting(home: Home) -> dict[str, set[int]]:
    labels = read_overrides(home)
    table_ids = [labelled.table_id for labelled in labels]
    waiting, headers = defaultdict(set), set()
    with connect(home) as database:
        for group in records(database, "labelled_keys", table_ids=table_ids):
            saved_as = label_id(group["table_id"], group["schema"])
            label = labels.get(Labelled.of(saved_as, group["column_names"]))
            published = (group["is_label"], group["global_columns"], group["local_columns"])
            if label and published != (True, _columns(label.global_key), _columns(label.local_key)):
                waiting[group["wiki"]].add(group["page_id"])
                headers.add(_lowest_headers(group["column_names"]))
        for alike in records(database, "pages_by_header") if headers else ():
            if any(alike["column_names"]) and _lowest_headers(alike["column_names"]) in headers:
                waiting[alike["wiki"]].update(alike["page_ids"])
    return waiting


def _lowest_headers(column_names: list[str]) -> tuple[str, ...]:
    """The same for all tables that a label carries to, whatever their columns' order."""
    return tuple(sorted(name.rpartition(" / ")[2].casefold() for name in column_names))


def _columns(key: Key | None) -> list[int] | None:
    return list(key.columns) if key else None
