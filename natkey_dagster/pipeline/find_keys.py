"""Keys for tables that are in no home."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from natkey_dagster.batches import batches
from natkey_dagster.histories.history import History
from natkey_dagster.keys.explain import Explanation, context_of, duplicates_of, explain_all
from natkey_dagster.keys.features import Subject, describe
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.prediction import Prediction
from natkey_dagster.tables.table import Table

ROWS_PER_BATCH = 100_000
ROWS_PER_TABLE = 20
"""What a table adds to a batch whatever its length."""


class Finding(NamedTuple):
    table: Table
    prediction: Prediction
    explanation: Explanation | None = None


def find(
    tables: Iterable[tuple[Table, History]],
    model: KeyModel,
    min_precision: float | None = None,
    explain: bool = False,
) -> Iterator[Finding]:
    """Each table, the newest version of its history, gets the key of its schema group."""
    for batch in batches(tables, _size, ROWS_PER_BATCH):
        subjects = [
            Subject(history, history.representatives()[history.versions[-1].schema])
            for _, history in batch
        ]
        features = describe(subjects, None, model.max_arity)
        newest = [table for table, _ in batch]
        if explain:
            yield from map(
                _explained, newest, explain_all(subjects, features, model, min_precision)
            )
        else:
            yield from map(Finding, newest, model.predict(features, len(subjects), min_precision))


def _explained(table: Table, explanation: Explanation) -> Finding:
    """The key may have been chosen on an older version; what is shown is about this one."""
    if key := explanation.key:
        explanation = explanation._replace(
            duplicates=duplicates_of(table, key.columns), context=context_of(table, key)
        )
    return Finding(table, explanation.prediction, explanation)


def _size(followed: tuple[Table, History]) -> int:
    return sum(len(version.table.rows) + ROWS_PER_TABLE for version in followed[1].versions)
