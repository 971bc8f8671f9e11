"""Keys for tables that are in no home."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from natkey_dagster.batches import batches
from natkey_dagster.histories.history import History
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.prediction import Prediction
from natkey_dagster.tables.table import Table

if TYPE_CHECKING:
    from natkey_dagster.keys.explain import Explanation

ROWS_PER_BATCH = 100_000
ROWS_PER_TABLE = 20
"""What a table adds to a batch whatever its length."""


class Finding(NamedTuple):
    table: Table
    prediction: Prediction
    explanation: "Explanation | None" = None


def find(
    tables: Iterable[tuple[Table, History]],
    model: KeyModel,
    min_precision: float | None = None,
    explain: bool = False,
) -> Iterator[Finding]:
    """Each table, the newest version of its history, gets the key of its schema group."""
    for batch in batches(tables, _size, ROWS_PER_BATCH):
        newest, histories = zip(*batch, strict=True)
        if explain:
            from natkey_dagster.keys.explain import explain_newest

            explained = explain_newest(histories, model, min_precision)
            yield from map(Finding, newest, (each.prediction for each in explained), explained)
        else:
            features = describe(list(map(PredictionTarget.newest, histories)))
            yield from map(Finding, newest, model.predict(features, len(batch), min_precision))


def _size(followed: tuple[Table, History]) -> int:
    return sum(len(version.table.rows) + ROWS_PER_TABLE for version in followed[1].versions)
