"""Tables as they would be without their markup, history, corpus or context.

The label sets differ in what their tables come with. Hiding each part from some tables of every set
keeps the model from telling the sets apart by it, and teaches it to do without.
"""

import numpy as np
import polars as pl

from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.measures.local import MARKUP
from natkey_dagster.keys.measures.references import FROM_CORPUS
from natkey_dagster.keys.measures.temporal import TEMPORAL

HIDDEN_SHARES = {"markup": 0.35, "history": 0.3, "corpus": 0.7, "context": 0.3}
_BECOME_NULL = {
    "markup": (*MARKUP, "before_sections"),
    "history": TEMPORAL,
    "corpus": FROM_CORPUS,
    "context": ("title_on_top", "before_sections"),
}
_BECOME_ZERO = {"context": ("topic_marks", "in_headings", "in_paragraphs")}


def without(features: pl.DataFrame, part: str, where: pl.Expr | bool = True) -> pl.DataFrame:
    blanks = dict.fromkeys(_BECOME_NULL[part], pl.lit(None))
    blanks |= {name: pl.col(name) * 0 for name in _BECOME_ZERO.get(part, ())}
    return features.with_columns(
        pl.when(where).then(blank).otherwise(name).alias(name) for name, blank in blanks.items()
    )


def partly_hidden(examples: Examples) -> Examples:
    features, random = examples.features, np.random.RandomState(0)
    for part, share in HIDDEN_SHARES.items():
        hidden = pl.Series(random.random_sample(len(examples)) < share)
        features = without(features, part, pl.lit(hidden.gather(features["subject"])))
    return Examples(examples.labels, features)
