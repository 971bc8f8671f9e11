"""Models as NumPy archives of plain arrays: no code is stored, and none runs on loading."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from natkey_dagster.atomic import replacing

T = TypeVar("T")


def save_arrays(part: Any, path: Path) -> None:
    """Not compressed: inflating a model would take longer than predicting a hundred tables."""
    arrays: dict[str, Any] = dict(to_arrays(part))
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, **arrays)


def to_arrays(part: Any, prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    """The fields of nested dataclasses by dotted name. What is not an array becomes JSON."""
    for field in fields(part):
        name, value = prefix + field.name, getattr(part, field.name)
        if is_dataclass(value):
            yield from to_arrays(value, f"{name}.")
        elif field.type is np.ndarray:
            yield name, np.ascontiguousarray(value)
        else:
            yield name, np.frombuffer(json.dumps(value, sort_keys=True).encode(), dtype=np.uint8)


def from_arrays(kind: type[T], arrays: Mapping[str, np.ndarray], prefix: str = "") -> T:
    def value_of(name: str, of_type: Any) -> Any:
        if is_dataclass(of_type) and isinstance(of_type, type):
            return from_arrays(of_type, arrays, f"{name}.")
        return arrays[name] if of_type is np.ndarray else json.loads(arrays[name].tobytes())

    declared: Any = kind
    return kind(*(value_of(prefix + field.name, field.type) for field in fields(declared)))
