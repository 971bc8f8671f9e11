"""What other tables and page titles know of each column's values. Only the paper's forest asks."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from natkey_dagster.histories.history import History
from natkey_dagster.keys.features import PredictionTarget
from natkey_dagster.keys.ragged import Ragged
from natkey_dagster.tables.table import Table

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PERCENTAGES = (50, 60, 70, 80, 90, 100)
REFERENCES = tuple(f"references_{percentage}" for percentage in PERCENTAGES)
FROM_CORPUS = (*REFERENCES, "page_names", "corpus_size")
_COLUMNS_AT_ONCE = 500


class Corpus(NamedTuple):
    """The tables that labelled ones are compared with. A history counts with its last version."""

    histories: Sequence[History]
    titles: Sequence[str] = ()


class _Column(NamedTuple):
    history_id: str
    cells: list[str]
    """In lower case, without the blank ones."""


def with_references(
    features: pl.DataFrame, targets: Sequence[PredictionTarget], corpus: Corpus | None
) -> pl.DataFrame:
    """The features of the targets, and FROM_CORPUS, which are null without a corpus."""
    counts = np.full((len(features), len(FROM_CORPUS)), np.nan, np.float32)
    if corpus is not None and len(features):
        described = (targets[at] for at in features["target"].unique(maintain_order=True))
        asking = _columns((history.id, version.table) for history, version in described)
        others = _columns((each.id, each.versions[-1].table) for each in corpus.histories)
        titles = set(map(str.casefold, corpus.titles))
        counts[:, :-2] = _reference_counts(asking, others)
        counts[:, -2] = [sum(cell in titles for cell in column.cells) for column in asking]
        counts[:, -1] = len(others)
    return features.hstack(pl.DataFrame(counts, FROM_CORPUS, orient="row").fill_nan(None))


def _columns(tables: Iterable[tuple[str, Table]]) -> list[_Column]:
    return [
        _Column(history_id, [cell.casefold() for cell in cells if cell])
        for history_id, table in tables
        for cells in zip(*table.entity_rows, strict=True)
    ]


def _reference_counts(asking: list[_Column], others: list[_Column]) -> np.ndarray:
    """How many columns of other histories hold each percentage of a column's different values."""
    both = asking + others
    owners = np.unique([column.history_id for column in both], return_inverse=True)[1]
    values = _value_matrix(both)
    held, sizes = values[len(asking) :].T.tocsr(), np.diff(values.indptr)
    counts = np.zeros((len(asking), len(PERCENTAGES)))
    for first in range(0, len(asking), _COLUMNS_AT_ONCE):
        shared = (values[first : min(first + _COLUMNS_AT_ONCE, len(asking))] @ held).tocoo()
        asker = first + shared.row
        is_other = owners[asker] != owners[len(asking) + shared.col]
        for at, percentage in enumerate(PERCENTAGES):
            holds = is_other & (100 * shared.data >= percentage * sizes[asker])
            counts[:, at] += np.bincount(asker[holds], minlength=len(asking))
    return counts


def _value_matrix(columns: list[_Column]) -> "csr_array":
    """A row for each column, with a 1 for each value that it has."""
    from scipy.sparse import csr_array

    known: dict[str, int] = {}
    sets = [{known.setdefault(cell, len(known)) for cell in column.cells} for column in columns]
    rows = Ragged(list(map(len, sets))).run
    values = np.array([value for each in sets for value in each], dtype=np.int64)
    return csr_array((np.ones(len(rows), np.int64), (rows, values)), (len(sets), len(known) + 1))
