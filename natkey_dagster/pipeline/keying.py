"""The stages that describe the key candidates of changed histories, and choose among them."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from math import ceil

import numpy as np
import polars as pl

from natkey_dagster.batches import batches
from natkey_dagster.corpus.search import shard_costs
from natkey_dagster.keys.features import Subject, describe_alone
from natkey_dagster.keys.measures.references import Column, with_references
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.prediction import Key, Prediction
from natkey_dagster.pipeline.corpus import stored_corpus
from natkey_dagster.pipeline.job import Job, Share, Task
from natkey_dagster.pipeline.overrides import Labelled, Overrides, label_id, read_overrides
from natkey_dagster.pipeline.records import Row
from natkey_dagster.store.catalogue.corpus import CONTAINMENT_INDEX
from natkey_dagster.store.catalogue.histories import EXTRACTED_TABLES, PAGES, TABLE_HISTORIES
from natkey_dagster.store.catalogue.keys import KEY_FEATURES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS
from natkey_dagster.store.key_models import active_key_model
from natkey_dagster.store.lake import Part
from natkey_dagster.tables.table import Table

GROUP = {"page_id": pl.Int64, "table_id": pl.String, "schema": pl.Int32}
SHARES_PER_TASK = 40


def plan_features(job: Job) -> Iterator[Task]:
    """Each task reads the whole containment index, so it takes many shares."""
    shares, max_arity = job.changed_shares(), active_key_model(job.home).max_arity
    corpus = job.whole.of(CONTAINMENT_INDEX, TABLE_HISTORIES, PAGES)
    count = min(len(shares), job.workers * ceil(len(shares) / SHARES_PER_TASK / job.workers))
    for task in range(count):
        own = shares[len(shares) * task // count : len(shares) * (task + 1) // count]
        yield partial(_describe, own, corpus, max_arity)


def _describe(shares: list[Share], corpus: Share, max_arity: int) -> list[Part]:
    described = (_describe_alone(share, max_arity) for share in shares)
    index, parts = stored_corpus(corpus), []
    for batch in batches(described, _cost_of_asking, index.worth_asking):
        frames, columns = zip(*batch, strict=True)
        features = with_references(pl.concat(frames), list(chain(*columns)), index)
        parts += corpus.write(KEY_FEATURES, features.to_arrow())
    return parts


def _describe_alone(share: Share, max_arity: int) -> tuple[pl.DataFrame, list[Column]]:
    subjects = [Subject(*group) for group in share.changed_groups()]
    groups = pl.DataFrame(
        [(history.page_id, history.id, version.schema) for history, version in subjects],
        schema=GROUP,
        orient="row",
    )
    features, columns = describe_alone(subjects, max_arity)
    return groups[features["subject"]].hstack(features.drop("subject")), columns


def _cost_of_asking(described: tuple[pl.DataFrame, list[Column]]) -> int:
    return int(shard_costs(np.array([len(cells) for _, cells in described[1]])).sum())


def plan_predictions(job: Job) -> Iterator[Task]:
    return job.for_changed_histories(_predict, active_key_model(job.home), read_overrides(job.home))


def _predict(share: Share, model: KeyModel, overrides: Overrides) -> list[Part]:
    groups = _schema_groups(share)
    features = share.added.read(KEY_FEATURES)
    if features.is_empty():
        predictions = [Prediction(None, None, None, uncertainty=0.0)] * len(groups)
    else:
        numbered = groups.select(*GROUP).with_row_index("subject")
        features = features.join(numbered, on=list(GROUP), maintain_order="left")
        predictions = model.predict(features.drop(*GROUP, "wiki", "load"), len(groups))
    overrides = _under_current_ids(share, overrides)
    rows = []
    for (*group, is_newest, header, width), predicted in zip(
        groups.iter_rows(), predictions, strict=True
    ):
        names = Table([[""] * width], header).column_names
        label = overrides.get(Labelled.of(label_id(*group[1:]), names))
        source = "label" if label else model.id
        rows.append((*group, is_newest, names, *_fields(label or predicted, names), source))
    return share.write(KEY_PREDICTIONS, KEY_PREDICTIONS.table(rows))


def _schema_groups(share: Share) -> pl.DataFrame:
    """Each changed schema group with its header, in the order in which it was described."""
    versions = (
        share.added.read(TABLE_HISTORIES, ["page_id", "table_id", "versions"])
        .filter(pl.col("versions").list.len() > 0)
        .explode("versions")
        .unnest("versions")
        .with_columns(is_newest=pl.col("schema") == pl.col("schema").last().over("table_id"))
        .unique(list(GROUP), keep="last")
    )
    content = ["page_id", "content_id"]
    headers = share.stored.read(EXTRACTED_TABLES, [*content, "header"], set(versions["page_id"]))
    return (
        versions.join(headers.unique(content), on=content)
        .select(*GROUP, "is_newest", "header", pl.col("column_ids").list.len())
        .sort(*GROUP)
    )


def _under_current_ids(share: Share, overrides: Overrides) -> Overrides:
    if not overrides:
        return overrides
    replaced = share.stored.latest(TABLE_HISTORIES, ["replaced_by"]).drop_nulls("replaced_by")
    current = dict(replaced.select("table_id", "replaced_by").iter_rows())
    return {
        group._replace(table_id=current.get(group.table_id, group.table_id)): prediction
        for group, prediction in overrides.items()
    }


def _fields(prediction: Prediction, names: list[str]) -> Row:
    def stored(key: Key | None) -> Row:
        return (key.columns, key.probability) if key else (None, None)

    key = prediction.key
    return (
        *stored(key),
        key and [names[column] for column in key.columns],
        key and key.kind,
        *stored(prediction.global_key),
        *stored(prediction.local_key),
        prediction.uncertainty,
    )
