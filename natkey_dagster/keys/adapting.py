"""A model for a user's labels. A few only set precedents, and so change no other table's key."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from natkey_dagster.keys.examples import AUTHORS, USER, Examples
from natkey_dagster.keys.fitting import about_training, fit_model
from natkey_dagster.keys.labels import Label, label_frame
from natkey_dagster.keys.learning.hyperparameters import Hyperparameters
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.precedents import Likeness, Precedents

FEWEST_TO_REFIT = 30
"""Fitting anew moves about one close call in fifty. Fewer labels do not make up for that."""


def as_own(labels: Sequence[Label]) -> list[Label]:
    """With the source that each counts as. One that replaces a shipped label takes its place."""
    sources = dict(Examples.shipped_labels().select("id", "source").iter_rows())
    return [
        label if label.source == AUTHORS else label._replace(source=sources.get(label.id, USER))
        for label in {label.id: label for label in labels}.values()
    ]


def all_labels(own: Sequence[Label]) -> pl.DataFrame:
    """The shipped labels and then these, in LABEL_SCHEMA."""
    labels = pl.concat([Examples.shipped_labels(), label_frame(own)])
    return labels.filter(pl.col("id").is_last_distinct())


def needs_fitting(own: Sequence[Label], settings: Hyperparameters) -> bool:
    return len(own) >= FEWEST_TO_REFIT or (bool(own) and settings != Hyperparameters())


def adapted(
    own: Sequence[Label], examples: Examples, likeness: Likeness, base: KeyModel | None = None
) -> KeyModel:
    """`base`, with the user's labels as its precedents. By default that is the shipped model, or
    one fitted to the examples if the labels are many."""
    settings = Hyperparameters()
    if base is None:
        base = fit_model(examples, settings) if needs_fitting(own, settings) else KeyModel.shipped()
    about = about_training(examples, settings)
    tables = (
        replace(
            label.target.version.table, global_keys=label.global_keys, local_keys=label.local_keys
        )
        for label in own
        if label.source == USER
    )
    return replace(
        base,
        about=base.about | {name: about[name] for name in ("data_version", "tables")},
        precedents=Precedents(likeness, [], [], []).adding(tables),
    ).identified()
