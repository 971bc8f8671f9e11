"""The datasets behind the key model: labels, header thresholds and features."""

import pyarrow as pa

from natkey_dagster.store.catalogue.dataset import Dataset, Field

_KEYS = pa.list_(pa.list_(pa.int32()))
_POSITION = Field("position", pa.int32(), "The column, from 0.")
_DIGEST = Field("digest", pa.int64(), "A hash of the labelled table's header and cells.")

KEY_FEATURES = Dataset(
    "key_features",
    "One row per column of each schema group, with its local and temporal features, and codes that "
    "say which of its cells are equal. The features of any key candidate follow from those.",
    (
        Field("page_id", pa.int64(), "The page."),
        Field("table_id", pa.string(), "The table history."),
        Field("schema", pa.int32(), "The schema group within the history."),
        _POSITION,
    ),
    key=("page_id", "table_id", "schema", "position"),
    open_ended=True,
)

KEY_LABELS = Dataset(
    "key_labels",
    "The tables whose natural keys are known: those behind the shipped model, then the user's.",
    (
        Field("id", pa.string(), "The label. A later one with the same id replaces it."),
        Field("source", pa.string(), "authors, tables, histories, varied, exports or user."),
        Field("wiki", pa.string(), "The wiki, if it is known."),
        Field("page", pa.int64(), "A hash of the page's title; a page is never split over folds."),
        Field("is_data", pa.bool_(), "False for an infobox or a layout table."),
        Field("header", pa.string(), "Its header cells, between tabs and line breaks."),
        _DIGEST,
        Field("global_keys", _KEYS, "The table's global natural keys, each a list of columns."),
        Field("local_keys", _KEYS, "The table's local natural keys."),
        Field("labelled_table", pa.string(), "For a user's label, the table as JSON.", True),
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
        Field("wanted_precision", pa.float64(), "What the thresholds were calibrated to."),
    ),
    key=("distance", "threshold"),
)

TRAINING_FEATURES = Dataset(
    "training_features",
    "One row per column of each labelled table, with the features of key_features and its "
    "reference counts.",
    (
        Field("id", pa.string(), "The label, as in key_labels."),
        _POSITION,
        _DIGEST,
        Field("is_key", pa.bool_(), "Whether it is labelled as a key by itself."),
        Field("is_part_of_key", pa.bool_(), "Whether it is in a labelled key of several columns."),
    ),
    key=("id", "position"),
    open_ended=True,
)
