"""A prediction in plain words: its evidence, its rivals, and what speaks against it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from natkey_dagster.histories.history import History
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.features import Subject, describe
from natkey_dagster.keys.model import Chances, KeyModel
from natkey_dagster.keys.prediction import Key, Prediction
from natkey_dagster.tables.table import Table

RUNNERS_UP = 3
SMALLEST_CHANCE = 0.01

Row = dict[str, Any]


class Duplicate(NamedTuple):
    """A value of the key that several rows have."""

    value: tuple[str, ...]
    rows: tuple[int, ...]
    """Indexes into the rows of the subject's table."""


class Explanation(NamedTuple):
    prediction: Prediction
    reasons: list[str]
    """Sentences about the measured evidence, for or against."""
    runners_up: list[Key]
    duplicates: list[Duplicate]
    context: dict[str, str]
    """For a local key, the constant columns that make it global (Definition 1.2): whichever of
    `page_title`, `section` and `caption` the table has."""

    @property
    def key(self) -> Key | None:
        return self.prediction.key


def explain(
    subject: Subject, features: pl.DataFrame, model: KeyModel, min_precision: float | None = None
) -> Explanation:
    """`features` are the rows of this one subject."""
    alone = features.with_columns(subject=pl.lit(0, pl.Int32))
    return explain_all([subject], alone, model, min_precision)[0]


def explain_all(
    subjects: Sequence[Subject],
    features: pl.DataFrame,
    model: KeyModel,
    min_precision: float | None = None,
) -> list[Explanation]:
    """One explanation per subject, from one call of the model."""
    explanations = [
        Explanation(Prediction(), [_why_none(each.version.table)], [], [], {}) for each in subjects
    ]
    if features.is_empty():
        return explanations
    described = Described(features)
    chances = model.chances(described, worth_a_kind=SMALLEST_CHANCE)
    predictions = model.decide(described, chances, min_precision)
    best = described.candidates.argmax(chances.of_key)
    evidence = pl.DataFrame({name: each[best] for name, each in chances.evidence.items()})
    candidates = described.frame[best].hstack(evidence).iter_rows(named=True)
    for table, (row, prediction) in enumerate(zip(candidates, predictions, strict=True)):
        ranked = _ranked(described, chances, table)
        subject = subjects[row["subject"]]
        explanations[row["subject"]] = _explain(subject.version.table, row, prediction, ranked)
    return explanations


def explain_newest(histories: Sequence[History], model: KeyModel) -> list[Explanation]:
    """Why the newest version of each history has its key."""
    subjects = [Subject(h, h.representatives()[h.versions[-1].schema]) for h in histories]
    return explain_all(subjects, describe(subjects), model)


def duplicates_of(table: Table, columns: Sequence[int]) -> list[Duplicate]:
    """Totals do not count against a key."""
    rows, totals = defaultdict(list), set(table.total_rows)
    for index, row in enumerate(table.rows):
        if index not in totals:
            rows[tuple(row[column] for column in columns)].append(index)
    return [Duplicate(value, tuple(each)) for value, each in rows.items() if len(each) > 1]


def context_of(table: Table, key: Key) -> dict[str, str]:
    places = ("page_title", "section", "caption") if key.kind == "local" else ()
    return {name: text for name in places if (text := getattr(table, name))}


def _explain(table: Table, row: Row, prediction: Prediction, ranked: list[Key]) -> Explanation:
    if (key := prediction.key) is None:
        reason = (
            f"No candidate is likely enough: the best has a chance of {prediction.uncertainty:.0%}."
        )
        return Explanation(
            prediction, [reason, *_uniqueness(row, "The best")], ranked[:RUNNERS_UP], [], {}
        )
    reasons = [*_uniqueness(row), *_content(row), *_over_time(row), *_elsewhere(row)]
    if key.kind == "global":
        reasons.append("It is global: its values are likely to name the same things on any page.")
    else:
        reasons.append("It is local: its values name a row only together with the table's context.")
    duplicates = duplicates_of(table, key.columns)
    return Explanation(prediction, reasons, ranked[1:], duplicates, context_of(table, key))


def _ranked(described: Described, chances: Chances, table: int) -> list[Key]:
    first, last = described.candidates.starts[table], described.candidates.ends[table]
    order = first + np.argsort(-chances.of_key[first:last], kind="stable")[: RUNNERS_UP + 1]
    return [
        chances.key(described, each) for each in order if chances.of_key[each] >= SMALLEST_CHANCE
    ]


def _why_none(table: Table) -> str:
    if table.kind != "data":
        return f"Only data tables have keys, and this one is of the kind {table.kind}."
    return "The table has no data rows."


def _uniqueness(row: Row, name: str = "It") -> Iterator[str]:
    rows, values = int(row["rows"]), int(row["distinct"])
    if rows == 1:
        yield "The table has one row, so uniqueness says nothing."
    elif values == rows:
        yield f"{name} tells all {rows:,} rows apart."
    else:
        yield f"{name} has {values:,} different values in {rows:,} rows."
    if row["arity"] > 1 and row["unique_columns"] == 0:
        yield "No single column is unique."
    elif row["arity"] == 1 and values == rows > 1 and row["unique_columns"] == 1:
        yield "No other column is unique."


def _content(row: Row) -> Iterator[str]:
    if row["arity"] > 1:
        return
    traits = {
        "linked": "are links",
        "row_headers": "are row headers",
        "page_names": "are titles of pages",
        "years": "are years",
        "seasons": "are seasons",
        "dates": "are dates",
        "ranking_steps": "count up by one",
        "proper_names": "look like names",
    }
    if found := [text for name, text in traits.items() if (row[name] or 0) > row["rows"] / 2]:
        yield f"Most of its cells {' and '.join(found)}."
    if row["blanks"]:
        yield f"Blank cells: {row['blanks']:,.0f}."
    if row["position"] == 0:
        yield "It is the first column."
    if row["key_words"] > 1:
        yield "Columns with such a header and such values are often keys in the labelled tables."


def _over_time(row: Row) -> Iterator[str]:
    if row["other_occurrences"]:
        unique, versions = int(row["unique_versions"]), int(row["other_occurrences"]) + 1
        yield f"It is unique in {unique:,} of the {versions:,} versions that have it."
        updates = f"{row['isolated_updates']:,.0f}" if row["isolated_updates"] else "None"
        yield f"{updates} of its values changed while the rest of the row stayed."


def _elsewhere(row: Row) -> Iterator[str]:
    if (matches := row["matches_levenshtein_low"]) > 0:
        keyness = row["spatial_keyness_levenshtein_low"]
        yield f"It is the key of {keyness:,.0f} of {matches:,.0f} tables with similar headers."
    if row["references_70"]:
        yield f"Columns of other tables that hold 70% of its values: {row['references_70']:,.0f}."
