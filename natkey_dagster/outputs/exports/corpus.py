"""The paper's annotated corpus: every version of every table, with its keys."""

import datetime
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from natkey_dagster.batches import batches
from natkey_dagster.dumps.source import Source
from natkey_dagster.pipeline.reading import KeyedHistory, Record
from natkey_dagster.tables.jsonl import to_record

FORMAT_VERSION = 1
CELLS_PER_ROW_GROUP = 2_000_000
CELLS_PER_VERSION = 100
"""What a version adds to a row group whatever its size."""

_TEXTS = pa.list_(pa.string())
_INDEXES = pa.list_(pa.int32())
_TIME = pa.timestamp("ms", "UTC")
_KEY = pa.struct(
    {"columns": _INDEXES, "names": _TEXTS, "probability": pa.float64(), "kind": pa.string()}
)
_RELATION = pa.struct(
    {
        "subject": pa.int32(),
        "object": pa.int32(),
        "relation": pa.string(),
        "probability": pa.float64(),
    }
)
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["id", "page_title", "section", "caption"], pa.string()),
        "line": pa.int32(),
        "revision_id": pa.int64(),
        "kind": pa.string(),
        "header": pa.list_(_TEXTS),
        "rows": pa.list_(_TEXTS),
        "total_rows": _INDEXES,
        "wiki": pa.string(),
        "page_id": pa.int64(),
        "table_id": pa.string(),
        "version": pa.int32(),
        "valid_from": _TIME,
        "valid_to": _TIME,
        "is_current": pa.bool_(),
        "schema": pa.int32(),
        "column_ids": _INDEXES,
        **dict.fromkeys(["key", "global_key", "local_key"], _KEY),
        "model": pa.string(),
        "relations": pa.list_(_RELATION),
        "source": pa.string(),
        "attribution": pa.string(),
    },
    metadata={"natkey_export_format": str(FORMAT_VERSION)},
)


def write_jsonl(histories: Iterable[KeyedHistory], path: Path) -> int:
    count = 0
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for record in _versions(histories):
            print(json.dumps(record, ensure_ascii=False, default=_iso), file=file)
            count += 1
    return count


def write_parquet(histories: Iterable[KeyedHistory], path: Path) -> int:
    count = 0
    with pq.ParquetWriter(path, SCHEMA, compression="zstd") as writer:
        for group in batches(_versions(histories), _cells, CELLS_PER_ROW_GROUP):
            writer.write_table(pa.Table.from_pylist(group, SCHEMA))
            count += len(group)
    return count


def _cells(record: Record) -> int:
    return len(record["rows"]) * len(record["column_ids"]) + CELLS_PER_VERSION


def _versions(histories: Iterable[KeyedHistory]) -> Iterator[Record]:
    for keyed in histories:
        history, source = keyed.history, Source.of(keyed.wiki, keyed.base_url)
        annotations = {schema: _annotations(keyed, schema) for schema in keyed.keys}
        for number, version in enumerate(history.versions, 1):
            yield to_record(version.table) | {
                "id": f"{history.id}@{version.revision_id}",
                "wiki": keyed.wiki,
                "page_id": history.page_id,
                "table_id": history.id,
                "version": number,
                "valid_from": _time(version.valid_from),
                "valid_to": _time(version.valid_to),
                "is_current": keyed.is_current and version.valid_to is None,
                "schema": version.schema,
                "column_ids": version.column_ids,
                **annotations[version.schema],
                "source": source.revision_iri(version.revision_id),
                "attribution": source.attribution,
            }


def _annotations(keyed: KeyedHistory, schema: int) -> Record:
    stored = keyed.keys[schema]

    def key(columns: list[int] | None, probability: float, kind: str) -> Record | None:
        if columns is None:
            return None
        names = [stored["column_names"][column] for column in columns]
        return {"columns": columns, "names": names, "probability": probability, "kind": kind}

    return {
        "key": key(stored["key_columns"], stored["probability"], stored["key_kind"]),
        "global_key": key(stored["global_columns"], stored["global_probability"], "global"),
        "local_key": key(stored["local_columns"], stored["local_probability"], "local"),
        "model": stored["model"],
        "relations": [
            {name: relation[name] for name in _RELATION.names}
            for relation in keyed.relations
            if relation["schema"] == schema
        ],
    }


def _time(seconds: int | None) -> datetime.datetime | None:
    return None if seconds is None else datetime.datetime.fromtimestamp(seconds, datetime.UTC)


def _iso(time: datetime.datetime) -> str:
    return time.isoformat().replace("+00:00", "Z")
