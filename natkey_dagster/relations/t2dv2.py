"""The T2Dv2 gold standard of Web Data Commons, and the two scores on it. Never trained on."""

import csv
import json
import tarfile
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from natkey_dagster.errors import InputError
from natkey_dagster.relations.relation import Predictor
from natkey_dagster.relations.scoring import Score
from natkey_dagster.tables.jsonl import from_values
from natkey_dagster.tables.table import Table

MIN_FACTS = 10
"""Columns labelled with a relation that has fewer facts in the graph are not scored."""
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"


class Annotated(NamedTuple):
    table: Table
    key: int | None
    relations: dict[int, str]
    """By column, without the key."""


def read_t2dv2(path: Path) -> list[Annotated]:
    """The annotated tables of an archive with `tables/*.json` and `property/*.csv`."""
    try:
        with tarfile.open(path) as archive:
            # Most of these files are not valid UTF-8.
            texts = {
                PurePosixPath(member.name).parts[-2:]: file.read().decode(errors="replace")
                for member in archive
                if member.isfile() and (file := archive.extractfile(member))
            }
        names = sorted(
            Path(parts[1]).stem
            for parts, text in texts.items()
            if parts[0] == "property" and text.strip()
        )
        tables = [
            _annotated(name, texts["tables", f"{name}.json"], texts["property", f"{name}.csv"])
            for name in names
        ]
    except (OSError, EOFError, tarfile.TarError, KeyError, ValueError) as error:
        raise InputError(f"{path} is not an archive of T2Dv2: {error}") from error
    if not tables:
        raise InputError(f"{path} holds no annotated tables.")
    return tables


def score_pairs(model: Predictor, gold: Sequence[Annotated], known: Collection[str]) -> Score:
    """Given the labelled key, the relation of each other column."""
    keyed = [_with_stated_key(own) for own in gold]
    return _score(model, keyed, [own.key for own in gold], known, with_keys=False)


def score_like_paper(
    model: Predictor, gold: Sequence[Annotated], keys: Sequence[int | None], known: Collection[str]
) -> Score:
    """Each column's relation from any subject. The discovered key counts as `rdfs:label`."""
    return _score(model, gold, keys, known, with_keys=True)


def _with_stated_key(gold: Annotated) -> Annotated:
    """A table without a labelled key gets no relations, as if it were for layout."""
    kind = "layout" if gold.key is None else "data"
    return gold._replace(table=replace(gold.table, subject_column=gold.key, kind=kind))


def _score(
    model: Predictor,
    gold: Sequence[Annotated],
    subjects: Sequence[int | None],
    known: Collection[str],
    with_keys: bool,
) -> Score:
    outcomes = []
    predictions = model.predict([own.table for own in gold], subjects)
    for (table, key, labelled), subject, relations in zip(gold, subjects, predictions, strict=True):
        found: dict[int | None, str] = {own.object: own.relation for own in relations}
        truth: dict[int | None, str] = dict(labelled.items())
        if with_keys:
            found[subject] = truth[key] = LABEL
        outcomes += [
            (found.get(column), truth.get(column))
            for column in range(table.width)
            if column not in labelled or labelled[column] in known
        ]
    return Score.of(outcomes)


def _annotated(name: str, table_json: str, properties: str) -> Annotated:
    header, *rows = map(list, zip(*json.loads(table_json)["relation"], strict=True))
    key, relations = None, {}
    for iri, _, is_key, column in filter(None, csv.reader(properties.splitlines())):
        if is_key == "True":
            key = int(column)
        else:
            relations[int(column)] = iri
    return Annotated(replace(from_values(rows, [header]), id=name), key, relations)
