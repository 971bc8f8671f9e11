"""Nested dataclasses of arrays as one Arrow file, which opens memory-mapped and runs no code."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np
import pyarrow as pa
import xxhash

from natkey_dagster.atomic import replacing
from natkey_dagster.errors import InputError

FORMAT_VERSION = 1

T = TypeVar("T")


def content_id(value: Any) -> str:
    arrays, description = _flattened(value)
    digest = xxhash.xxh3_64(json.dumps(description).encode())
    for array in arrays.values():
        digest.update(array.tobytes())
    return digest.hexdigest()


def save(value: Any, path: Path) -> None:
    arrays, description = _flattened(value)
    columns = {
        name: pa.array([array.tobytes()], pa.large_binary()) for name, array in arrays.items()
    }
    metadata = {"natkey": json.dumps({"format": FORMAT_VERSION, "fields": description})}
    table = pa.table(columns, metadata=metadata)
    with replacing(path) as scratch, pa.ipc.new_file(str(scratch), table.schema) as writer:
        writer.write_table(table)


def described(path: Path) -> dict[str, Any]:
    """By dotted name, the fields that are no arrays."""
    with _opened(path) as (_, saved):
        return saved


def load(kind: type[T], path: Path) -> T:
    with _opened(path) as (file, saved):
        return _rebuilt(kind, "", file.read_all(), saved)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[pa.RecordBatchFileReader, dict[str, Any]]]:
    try:
        file = pa.ipc.open_file(pa.memory_map(str(path)))
        saved = json.loads(file.schema.metadata[b"natkey"])
        if saved["format"] > FORMAT_VERSION:
            raise InputError(f"{path} was written by a later natkey. Upgrade natkey.")
        yield file, saved["fields"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is damaged or not a relation model ({error}). Train it again."
        ) from error


def _flattened(value: Any, prefix: str = "") -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """By dotted name: the arrays; and their types and shapes, with the values of other fields."""
    arrays: dict[str, np.ndarray] = {}
    description: dict[str, Any] = {}
    for field in fields(value):
        name, own = prefix + field.name, getattr(value, field.name)
        if is_dataclass(own):
            inner_arrays, inner_description = _flattened(own, f"{name}.")
            arrays |= inner_arrays
            description |= inner_description
        elif isinstance(own, np.ndarray):
            arrays[name], description[name] = own, [own.dtype.str, own.shape]
        else:
            description[name] = own
    return arrays, description


def _rebuilt(kind: Any, name: str, table: pa.Table, description: dict[str, Any]) -> Any:
    if kind is np.ndarray:
        dtype, shape = description[name]
        return np.frombuffer(table[name][0].as_buffer(), dtype).reshape(shape)
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return description[name]
    parts = {
        field: _rebuilt(hint, f"{name}.{field}".lstrip("."), table, description)
        for field, hint in get_type_hints(kind).items()
        # A field that was added later has a default.
        if is_dataclass(hint) or f"{name}.{field}".lstrip(".") in description
    }
    return kind(**parts)
