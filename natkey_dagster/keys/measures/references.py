"""What a corpus of other tables and page titles knows of each column's values."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from natkey_dagster.corpus.references import THRESHOLDS, Corpus

REFERENCES = tuple(f"references_{threshold}" for threshold in THRESHOLDS)
FROM_CORPUS = (*REFERENCES, "page_names", "corpus_size")

Column = tuple[str, Sequence[str]]
"""The id of a table's history, and the cells of one of its columns."""


def with_references(
    features: pl.DataFrame, columns: Sequence[Column], corpus: Corpus | None
) -> pl.DataFrame:
    """Add FROM_CORPUS for the one-column candidates, which are `columns`; null without a corpus.

    Each call reads all of the corpus, so it pays to gather many tables first.
    """
    counts = np.full((len(features), len(FROM_CORPUS)), np.nan, np.float32)
    if corpus is not None and columns:
        single = (features["columns"].list.len() == 1).to_numpy()
        counts[single, :-2] = corpus.reference_counts(columns)
        counts[single, -2] = corpus.page_name_counts([cells for _, cells in columns])
        counts[single, -1] = corpus.size
    return features.hstack(pl.DataFrame(counts, FROM_CORPUS, orient="row").fill_nan(None))
