"""Tables whose natural keys are known, read from the three formats that they come in."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
import xxhash

from natkey_dagster.errors import InputError
from natkey_dagster.histories.dump import read_histories
from natkey_dagster.keys.evaluation.references import Corpus, with_references
from natkey_dagster.keys.examples import AUTHORS, HISTORIES, LABEL_SCHEMA, TABLES, Examples
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.measures.context import header_text
from natkey_dagster.progress import say, track
from natkey_dagster.tables.compression import open_binary
from natkey_dagster.tables.files import read_file
from natkey_dagster.tables.jsonl import from_record

Keys = list[list[int]]

_AUTHORS_FILE = re.compile(rb'\s*\{\s*"tables"\s*:')
_HISTORY_LABEL = re.compile(rb'\s*\{(?![^\n]*"rows"\s*:)[^\n]*"dump"\s*:')
_SECTION_IN_FILE_NAME = re.compile(r"_\d{6,}_-(?:.*_-_)?(?:.*__)?(.*)\.html$")


class Label(NamedTuple):
    id: str
    source: str
    wiki: str
    target: PredictionTarget
    global_keys: Keys
    local_keys: Keys


class LabelSet(NamedTuple):
    """Labels, and the corpus that their tables are part of."""

    labels: list[Label]
    corpus: Corpus | None = None

    def examples(self) -> Examples:
        targets = [_as_data(label.target) for label in self.labels]
        features = with_references(describe(targets), targets, self.corpus)
        return Examples(label_frame(self.labels), features)


def label_frame(labels: Iterable[Label]) -> pl.DataFrame:
    return pl.DataFrame(list(map(_label_row, labels)), LABEL_SCHEMA, orient="row")


def read_labels(path: Path, dumps: Path | None = None) -> Iterator[LabelSet]:
    """The labels in the authors' JSON file, in table JSON Lines, or in JSON Lines that point into
    the dumps in the folder `dumps`."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    with open_binary(path) as stream:
        head = stream.read(4096)
    if _AUTHORS_FILE.match(head):
        yield among_themselves(_read_authors(path))
    elif _HISTORY_LABEL.match(head):
        yield from _read_history_labels(path, dumps)
    else:
        yield among_themselves(read_table_labels(path))


def read_table_labels(path: Path) -> list[Label]:
    """A table with neither `global_keys` nor `local_keys` is an error; empty lists mean no key."""
    labels = []
    for table in read_file(path):
        if table.global_keys is None and table.local_keys is None:
            raise InputError(
                f'{path}: table {table.id} has neither "global_keys" nor "local_keys". '
                "For a table without a key, give empty lists."
            )
        keys = table.global_keys or [], table.local_keys or []
        if not all(keys[0] + keys[1]):
            raise InputError(f"{path}: table {table.id} has a key without columns.")
        labels.append(Label(str(table.id), TABLES, "", PredictionTarget.of(table), *keys))
    return labels


def _label_row(label: Label) -> tuple[object, ...]:
    history, table = label.target.history, label.target.version.table
    return (
        label.id,
        label.source,
        label.wiki,
        _hash(table.page_title or history.id),
        table.kind == "data",
        header_text(table),
        _hash(json.dumps([table.header, table.rows])),
        [sorted(set(key)) for key in label.global_keys],
        [sorted(set(key)) for key in label.local_keys],
    )


def _hash(text: str) -> int:
    return xxhash.xxh64_intdigest(text.encode(errors="replace")) >> 1


def _as_data(target: PredictionTarget) -> PredictionTarget:
    table = replace(target.version.table, kind="data")
    return PredictionTarget(target.history, replace(target.version, table=table))


def among_themselves(labels: list[Label]) -> LabelSet:
    histories = {label.target.history.id: label.target.history for label in labels}
    return LabelSet(labels, Corpus(list(histories.values())))


def _read_authors(path: Path) -> list[Label]:
    with open_binary(path) as stream:
        try:
            return list(map(_authors_label, json.load(stream)["tables"]))
        except (ValueError, KeyError, TypeError, InputError) as error:
            raise InputError(f"{path}: not the authors' ground truth ({error!r}).") from error


def _authors_label(record: dict[str, Any]) -> Label:
    rows, header = record["content"] or [], record["header"] or []
    depth = len(header) // len(rows[0]) if rows and rows[0] else 0
    section = _SECTION_IN_FILE_NAME.search(record["sequenceFile"])
    table = from_record(
        {
            "id": f"{AUTHORS}/{record['sequenceID']}",
            "rows": rows,
            "header": [header[row::depth] for row in range(depth)],
            "page_title": record["title"],
            "section": section and section[1].replace("_", " "),
            "caption": record["caption"],
            "text_before": record["paraBefore"],
            "text_after": record["paraAfter"],
        }
    )
    keys = record["globalKeys"] or [], record["localKeys"] or []
    return Label(
        f"{table.id}/{record['tableID']}", AUTHORS, "enwiki", PredictionTarget.of(table), *keys
    )


class _Address(NamedTuple):
    """A history label as it is written."""

    dump: str
    page_title: str
    revision_id: int
    line: int
    width: int
    global_keys: Keys
    local_keys: Keys


def _read_history_labels(path: Path, dumps: Path | None) -> Iterator[LabelSet]:
    if dumps is None:
        raise InputError(f"{path}: these labels point into dumps. Name their folder with --dumps.")
    by_dump = defaultdict(list)
    for address in _read_addresses(path):
        by_dump[dumps / Path(address.dump).name].append(address)
    if missing := [dump for dump in by_dump if not dump.is_file()]:
        raise InputError(f"{path}: its labels need {missing[0]}, and there is no such file.")
    for dump in track(by_dump, "Finding the labelled tables"):
        yield _labels_in(dump, by_dump[dump])


def _read_addresses(path: Path) -> Iterator[_Address]:
    with open_binary(path) as stream:
        for number, line in enumerate(stream, 1):
            try:
                if line.strip():
                    record = json.loads(line)
                    yield _checked(_Address(*(record[field] for field in _Address._fields)))
            except (ValueError, KeyError, TypeError) as error:
                raise InputError(
                    f"{path}: line {number} is no history label ({error!r})."
                ) from error


def _checked(address: _Address) -> _Address:
    if list(map(type, address)) != [str, str, int, int, int, list, list]:
        raise TypeError("a field has the wrong type")
    for key in address.global_keys + address.local_keys:
        if not key or not all(
            type(column) is int and 0 <= column < address.width for column in key
        ):
            raise ValueError(f"{key} is no list of the table's columns")
    return address


def _labels_in(dump: Path, addresses: list[_Address]) -> LabelSet:
    """Each label goes to the version that stands for its schema, as each prediction does."""
    pages = {page.title: page for page in read_histories(dump)}
    wiki, labels = dump.name.partition("-")[0], []
    for address in addresses:
        page = pages.get(address.page_title)
        found = page and page.find(address.revision_id, address.line)
        if found and found[1].table.width == address.width:
            history, version = found
            target = PredictionTarget(history, history.representatives()[version.schema])
            name = f"{dump.name}/{address.revision_id}/{address.line}"
            labels.append(
                Label(name, HISTORIES, wiki, target, address.global_keys, address.local_keys)
            )
    if skipped := len(addresses) - len(labels):
        say(f"{dump}: skipped {skipped} labels whose table is missing or has another width.")
    histories = [history for page in pages.values() for history in page.histories]
    return LabelSet(labels, Corpus([each for each in histories if each.exists], list(pages)))
