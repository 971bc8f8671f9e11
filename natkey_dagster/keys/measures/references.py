"""What a corpus of other tables and page titles knows of each column's values."""

from collections.abc import Sequence

import numpy as np

from natkey_dagster.corpus.references import THRESHOLDS, Corpus
from natkey_dagster.tables.table import Table

REFERENCES = tuple(f"references_{threshold}" for threshold in THRESHOLDS)
FROM_CORPUS = (*REFERENCES, "page_names", "corpus_size")


def measure_references(
    tables: Sequence[Table], history_ids: Sequence[str], corpus: Corpus | None
) -> dict[str, np.ndarray]:
    """The FROM_CORPUS features of each column; NaN without a corpus."""
    counts = np.full((sum(table.width for table in tables), len(FROM_CORPUS)), np.nan)
    if corpus is not None:
        queries = [
            (history_id, column)
            for table, history_id in zip(tables, history_ids, strict=True)
            for column in zip(*table.entity_rows, strict=True)
        ]
        counts[:, :-2] = corpus.reference_counts(queries)
        counts[:, -2] = corpus.page_name_counts([column for _, column in queries])
        counts[:, -1] = corpus.size
    return dict(zip(FROM_CORPUS, counts.T, strict=True))
