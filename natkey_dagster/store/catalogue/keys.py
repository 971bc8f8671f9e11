"""The datasets behind the key model: labels, header thresholds and features."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field

_KEYS = pa.list_(pa.list_(pa.int32()))
_CANDIDATE = Field("columns", pa.list_(pa.int32()), "The key candidate's columns, from 0.")

KEY_FEATURES = Dataset(
    "key_features",
    "One row per key candidate of each schema group, with its local, temporal and corpus features. "
    "A column's own features stand in the row of its one-column candidate.",
    (
        Field("page_id", pa.int64(), "The page."),
        Field("table_id", pa.string(), "The table history."),
        Field("schema", pa.int32(), "The schema group within the history."),
        _CANDIDATE,
    ),
    key=("page_id", "table_id", "schema", "columns"),
    open_ended=True,
)

KEY_LABELS = Dataset(
    "key_labels",
    "The tables whose natural keys are known: those behind the shipped model, then the user's.",
    (
        Field("id", pa.string(), "The label. A later one with the same id replaces it."),
        Field("source", pa.string(), "authors, tables, histories, exports or user."),
        Field("wiki", pa.string(), "The wiki, if it is known."),
        Field("page", pa.int64(), "A hash of the page's title; a page is never split over folds."),
        Field("is_data", pa.bool_(), "False for an infobox or a layout table."),
        Field("global_keys", _KEYS, "The table's global natural keys, each a list of columns."),
        Field("local_keys", _KEYS, "The table's local natural keys."),
    ),
    key=("id",),
)

HEADER_THRESHOLDS = Dataset(
    "header_thresholds",
    "For each header distance, how often labelled tables closer than a threshold share a key.",
    (
        Field("distance", pa.string(), "The header distance, from Table 2 of the paper."),
        Field("threshold", pa.float64(), "Headers match if their distance is below this."),
        Field("pairs", pa.int64(), "Pairs of tables from different pages that match."),
        Field("precision", pa.float64(), "The share of those pairs with a key in common."),
        Field("is_chosen", pa.bool_(), "Whether this is the distance's calibrated threshold."),
    ),
    key=("distance", "threshold"),
)

TRAINING_FEATURES = Dataset(
    "training_features",
    "One row per key candidate of each labelled table, with its features, spatial ones included.",
    (
        Field("id", pa.string(), "The label, as in key_labels."),
        _CANDIDATE,
        Field("is_global_key", pa.bool_(), "Whether it is labelled as a global key."),
        Field("is_local_key", pa.bool_(), "Whether it is labelled as a local key."),
    ),
    key=("id", "columns"),
    open_ended=True,
)
