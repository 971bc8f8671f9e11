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
from natkey_dagster.keys.features import Subject
from natkey_dagster.keys.labels import Label
from natkey_dagster.tables.table import Markup, Table

ARCHIVE_FILE = "labels.jsonl.gz"
ARCHIVE_FORMAT = 1


def save_labels(folder: Path, labels: Iterable[Label]) -> None:
    lines = "".join(json.dumps(_record(label), default=_fields) + "\n" for label in labels)
    write_atomically(folder / ARCHIVE_FILE, gzip.compress(lines.encode(), 6, mtime=0))


def load_labels(folder: Path) -> list[Label]:
    path = folder / ARCHIVE_FILE
    try:
        with gzip.open(path) as lines:
            return [_label(json.loads(line)) for line in lines]
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path}: the model's labels cannot be read ({error}). "
            "`natkey train --fresh` trains without them."
        ) from error


def _record(label: Label) -> dict[str, Any]:
    history, version = label.subject
    subject = {"history": history, "version": history.versions.index(version)}
    return {"format": ARCHIVE_FORMAT, **label._asdict(), "subject": subject}


def _fields(part: Any) -> dict[str, Any]:
    return {field.name: getattr(part, field.name) for field in fields(part)}


def _label(record: dict[str, Any]) -> Label:
    if record.pop("format") != ARCHIVE_FORMAT:
        raise ValueError("a later natkey wrote them")
    stored = record["subject"]["history"]
    history = History(**stored | {"versions": list(map(_version, stored["versions"]))})
    subject = Subject(history, history.versions[record["subject"]["version"]])
    return Label(**record)._replace(subject=subject)


def _version(record: dict[str, Any]) -> Version:
    table = Table(**record["table"])
    table.markup = table.markup and [
        [cell and Markup.from_lists(cell) for cell in row] for row in table.markup
    ]
    return replace(Version(**record), table=table, column_ids=tuple(record["column_ids"]))
