"""What other tables and page titles know of each column's values. Only the paper's forest asks."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from natkey_dagster.corpus.references import THRESHOLDS, Corpus
from natkey_dagster.keys.features import PredictionTarget

REFERENCES = tuple(f"references_{threshold}" for threshold in THRESHOLDS)
FROM_CORPUS = (*REFERENCES, "page_names", "corpus_size")


def with_references(
    features: pl.DataFrame, targets: Sequence[PredictionTarget], corpus: Corpus | None
) -> pl.DataFrame:
    """The features of the targets, and FROM_CORPUS, which are null without a corpus."""
    counts = np.full((len(features), len(FROM_CORPUS)), np.nan, np.float32)
    if corpus is not None and len(features):
        columns = [
            (targets[target].history.id, cells)
            for target in features["target"].unique(maintain_order=True)
            for cells in zip(*targets[target].version.table.entity_rows, strict=True)
        ]
        counts[:, :-2] = corpus.reference_counts(columns)
        counts[:, -2] = corpus.page_name_counts([cells for _, cells in columns])
        counts[:, -1] = corpus.size
    return features.hstack(pl.DataFrame(counts, FROM_CORPUS, orient="row").fill_nan(None))
