"""Sentences about a key. Each states something that was measured on the table that is shown."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from natkey_dagster.keys.features import WIDEST_TABLE, PredictionTarget, describe
from natkey_dagster.keys.learning.tokens import Tokens
from natkey_dagster.keys.measures.temporal import sampled_versions
from natkey_dagster.keys.model import KeyModel, in_batches
from natkey_dagster.keys.prediction import Key, Prediction
from natkey_dagster.tables.table import Table

Evidence = dict[str, Any]
"""Of one column."""

TRAITS = {
    "linked": "are links",
    "row_headers": "are row headers",
    "years": "are years",
    "seasons": "are seasons",
    "dates": "are dates",
    "ranking_steps": "count up by one",
    "proper_names": "look like names",
}
TELLING_HEADER = 0.5
"""The log-odds that a header's own words must add, to be worth a mention."""
KINDS = {
    "global": "It is global: its values are likely to name the same things on any page.",
    "local": "It is local: its values name a row only together with the table's context.",
}


def evidence_of(targets: Sequence[PredictionTarget], model: KeyModel) -> dict[int, list[Evidence]]:
    evidence: dict[int, list[Evidence]] = {}
    for described in in_batches(describe(targets)):
        header, has_header = Tokens(described).header, pl.col("has_header") > 0
        scores = {
            "header_of_keys": model.promise.words_key.of_tokens(header),
            "header_of_parts": model.promise.words_part.of_tokens(header),
            "header_that_repeats": -model.priors.unique.of_tokens(header),
        }
        flags = {
            name: has_header & pl.Series(each > TELLING_HEADER) for name, each in scores.items()
        }
        columns = described.frame.select("target", "rows", "blanks", *TRAITS, **flags)
        for column in columns.iter_rows(named=True):
            evidence.setdefault(column["target"], []).append(column)
    return evidence


def why_unmeasured(table: Table) -> str:
    if table.kind != "data":
        return f"Only data tables have keys, and this one is of the kind {table.kind}."
    if table.width > WIDEST_TABLE:
        return f"No key is looked for among more than {WIDEST_TABLE} columns."
    return "The table has no data rows."


def reasons_for(
    target: PredictionTarget, prediction: Prediction, evidence: list[Evidence]
) -> Iterator[str]:
    table = target.version.table
    if (key := prediction.key) and evidence:
        yield from _uniqueness(table, key, evidence)
        yield from _content(table, key, evidence)
        yield from _over_time(target, key)
        yield KINDS[key.kind]
    if prediction.orientation == "matrix":
        yield "The table is a matrix: each cell belongs to its column as much as to its row."
    elif prediction.orientation == "transposed":
        row = prediction.key_row or 0
        naming = "its header" if row < 0 else f"its data row {row + 1}"
        yield f"The table is transposed: its entities are the columns, and {naming} names them."


def _distinct(rows: list[list[str]], columns: Sequence[int]) -> int:
    return len({tuple([row[column] for column in columns]) for row in rows})


def _named(table: Table, column: int) -> str:
    name = table.column_names[column]
    return f"“{name}”" if name else f"Column {column}"


def _uniqueness(table: Table, key: Key, evidence: list[Evidence]) -> Iterator[str]:
    rows = table.entity_rows
    if len(rows) == 1:
        yield "The table has one row, so uniqueness says nothing."
        return
    if (values := _distinct(rows, key.columns)) < len(rows):
        yield f"It has {values:,} different values in {len(rows):,} rows."
        return
    yield f"It tells all {len(rows):,} rows apart."
    unique = [
        at for at, cells in enumerate(zip(*rows, strict=True)) if len(set(cells)) == len(rows)
    ]
    if not unique:
        yield "No single column is unique."
    elif tuple(unique) == key.columns[:1] == key.columns:
        yield "No other column is unique."
    for column in unique:
        if (column,) != key.columns and evidence[column]["header_that_repeats"]:
            name = _named(table, column)
            yield f"{name} is unique here, but columns with such a header tend to repeat."
            break


def _content(table: Table, key: Key, evidence: list[Evidence]) -> Iterator[str]:
    if len(key.columns) > 1:
        if names := [_named(table, at) for at in key.columns if evidence[at]["header_of_parts"]]:
            yield f"In labelled tables, headers like {' and '.join(names)} are often part of a key."
        return
    column = evidence[key.columns[0]]
    if found := [text for name, text in TRAITS.items() if (column[name] or 0) > column["rows"] / 2]:
        yield f"Most of its cells {' and '.join(found)}."
    if blanks := sum(not row[key.columns[0]] for row in table.entity_rows):
        yield f"Blank cells: {blanks:,}."
    if key.columns == (0,):
        yield "It is the first column."
    if column["header_of_keys"]:
        yield "Columns with such a header are often keys in the labelled tables."


def _over_time(target: PredictionTarget, key: Key) -> Iterator[str]:
    ids = [target.version.column_ids[column] for column in key.columns]
    is_unique = [
        _distinct(rows, list(map(version.column_ids.index, ids))) == len(rows)
        for version in sampled_versions(target.history)
        if set(ids) <= set(version.column_ids) and (rows := version.table.entity_rows)
    ]
    if len(is_unique) > 1:
        yield f"It is unique in {sum(is_unique)} of the {len(is_unique)} versions checked."
