"""Labels with their tables and histories, as a trained model keeps them for the next training."""

import gzip
import json
from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from natkey_dagster.atomic import write_atomically
from natkey_dagster.errors import InputError
from natkey_dagster.histories.history import History, Version
from natkey_dagster.keys.features import PredictionTarget
from natkey_dagster.keys.labels import Label
from natkey_dagster.tables.table import Markup, Table

ARCHIVE_FILE = "labels.jsonl.gz"
ARCHIVE_FORMAT = 1


def save_labels(folder: Path, labels: Iterable[Label]) -> None:
    lines = "".join(to_line(label) + "\n" for label in labels)
    write_atomically(folder / ARCHIVE_FILE, gzip.compress(lines.encode(), 6, mtime=0))


def load_labels(folder: Path) -> list[Label]:
    path = folder / ARCHIVE_FILE
    try:
        with gzip.open(path) as lines:
            return list(map(from_line, lines))
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path}: the model's labels cannot be read ({error}). "
            "`natkey train --fresh` trains without them."
        ) from error


def to_line(label: Label) -> str:
    record = label._asdict()
    history, version = record.pop("target")
    subject = {"history": history, "version": history.versions.index(version)}
    return json.dumps({"format": ARCHIVE_FORMAT, **record, "subject": subject}, default=_fields)


def from_line(line: str | bytes) -> Label:
    record = json.loads(line)
    if record.pop("format") != ARCHIVE_FORMAT:
        raise ValueError("a later natkey wrote them")
    subject = record.pop("subject")
    versions = list(map(_version, subject["history"]["versions"]))
    history = History(**subject["history"] | {"versions": versions})
    return Label(**record, target=PredictionTarget(history, versions[subject["version"]]))


def _fields(part: Any) -> dict[str, Any]:
    return {field.name: getattr(part, field.name) for field in fields(part)}


def _version(record: dict[str, Any]) -> Version:
    table = Table(**record["table"])
    table.markup = table.markup and [
        [cell and Markup.from_lists(cell) for cell in row] for row in table.markup
    ]
    return replace(Version(**record), table=table, column_ids=tuple(record["column_ids"]))
