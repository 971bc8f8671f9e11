"""A prediction in plain words: its evidence, its rivals, and what speaks against it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from natkey_dagster.histories.history import History
from natkey_dagster.keys.decision import Probabilities
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.model import KeyModel, in_batches
from natkey_dagster.keys.prediction import Key, Prediction
from natkey_dagster.keys.reasons import Evidence, evidence_of, reasons_for, why_unmeasured
from natkey_dagster.tables.table import Table

RUNNERS_UP = 3
SMALLEST_PROBABILITY = 0.01


class Duplicate(NamedTuple):
    """A value of the key that several rows have."""

    value: tuple[str, ...]
    rows: tuple[int, ...]
    """Indexes into the table's rows."""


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


class _Judgement(NamedTuple):
    prediction: Prediction
    ranked: list[Key]
    follows_label: bool


def explain_newest(
    histories: Sequence[History], model: KeyModel, min_precision: float | None = None
) -> list[Explanation]:
    """Why the newest version of each history has its key.

    The key may have been chosen on a longer version. All that is said is true of the newest.
    """
    judged = list(map(PredictionTarget.newest, histories))
    judgements = dict(_judgements(judged, model, min_precision))
    shown = [PredictionTarget(history, history.versions[-1]) for history in histories]
    evidence = evidence_of(shown, model)
    return [
        _explain(target, judged[at], judgements[at], evidence.get(at, []))
        if at in judgements
        else Explanation(Prediction(), [why_unmeasured(target.version.table)], [], [], {})
        for at, target in enumerate(shown)
    ]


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


def _judgements(
    targets: Sequence[PredictionTarget], model: KeyModel, min_precision: float | None
) -> Iterator[tuple[int, _Judgement]]:
    for described in in_batches(describe(targets)):
        probabilities, carried = model.predict_proba(described), model.precedents.keys_of(described)
        for table, prediction in enumerate(model.decide(probabilities, min_precision)):
            judgement = _Judgement(prediction, _ranked(probabilities, table), table in carried)
            yield int(described.targets[table]), judgement


def _ranked(probabilities: Probabilities, table: int) -> list[Key]:
    tables = probabilities.candidates.tables
    own = np.arange(tables.starts[table], tables.ends[table])
    best = own[np.argsort(-probabilities.of_key[own], kind="stable")]
    return [key for key in probabilities.keys(best) if key.probability >= SMALLEST_PROBABILITY]


def _explain(
    shown: PredictionTarget,
    judged: PredictionTarget,
    judgement: _Judgement,
    evidence: list[Evidence],
) -> Explanation:
    prediction, ranked, follows_label = judgement
    table, key = shown.version.table, prediction.key
    if follows_label:
        reasons = ["A table with these headers was labelled so."]
    elif key:
        reasons = []
    elif ranked:
        reasons = [
            f"No candidate is likely enough: the best has a chance of {ranked[0].probability:.0%}."
        ]
    else:
        reasons = ["No set of columns both tells the rows apart and looks like a key."]
    reasons += reasons_for(shown, prediction, evidence)
    if judged.version.table.rows != table.rows:
        reasons.append(
            f"It was judged on its longest version, of revision {judged.version.revision_id}."
        )
    others = [each for each in ranked if not key or each.columns != key.columns][:RUNNERS_UP]
    if key is None:
        return Explanation(prediction, reasons, others, [], {})
    duplicates = duplicates_of(table, key.columns)
    return Explanation(prediction, reasons, others, duplicates, context_of(table, key))
