"""Users' labels that stand in for the model's predictions."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest, xxh64_hexdigest

from natkey_dagster.keys.prediction import Key, Prediction
from natkey_dagster.store.home import Home
from natkey_dagster.store.key_models import followed_labels
from natkey_dagster.tables.files import read_file
from natkey_dagster.tables.jsonl import to_record
from natkey_dagster.tables.table import Table


class Labelled(NamedTuple):
    """A schema group, by its headers: unlike its number, they outlast backdated revisions."""

    table_id: str
    column_names: tuple[str, ...]
    schema: str | None
    """Only where the headers do not tell the columns apart."""

    @classmethod
    def of(cls, label_id: str, names: Sequence[str]) -> "Labelled":
        table_id, _, schema = label_id.partition("/")
        return cls(table_id, tuple(names), schema if len(set(names)) < len(names) else None)


Overrides = Mapping[Labelled, Prediction]


def label_id(table_id: str, schema: int) -> str:
    """The `id` under which a stored table's label is saved."""
    return f"{table_id}/{schema}"


def label_file(home: Home, table_id: str, table: Table) -> Path:
    """Where the label of a stored table with these headers is saved."""
    page = table_id.rsplit("-", 2)[0]
    digest = xxh64_hexdigest(json.dumps([table_id, table.column_names]).encode())
    return home.labels / f"{page}-{digest}.jsonl"


def label_line(table: Table) -> bytes:
    record = to_record(table) | {"text_before": table.text_before, "text_after": table.text_after}
    return f"{json.dumps(record, ensure_ascii=False)}\n".encode()


def read_overrides(home: Home) -> Overrides:
    """The home's labels of stored tables. A later one replaces an earlier one."""
    return {
        Labelled.of(str(table.id), table.column_names): _certain(table)
        for path in sorted(home.labels.glob("*.jsonl"))
        for table in read_file(path)
        if "/" in str(table.id)
    }


def labels_version(home: Home) -> str:
    """A hash of the home's label files, and of which of them carry to other tables."""
    contents = map(Path.read_bytes, sorted(home.labels.glob("*.jsonl")))
    return xxh3_64_hexdigest(b"".join([*contents, *map(str.encode, followed_labels(home))]))


def _certain(table: Table) -> Prediction:
    global_key = Key(tuple(table.global_keys[0]), 1.0, "global") if table.global_keys else None
    local_key = Key(tuple(table.local_keys[0]), 1.0, "local") if table.local_keys else None
    return Prediction(global_key or local_key, global_key, local_key, uncertainty=0.0)
