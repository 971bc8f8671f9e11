"""The datasets that the warehouse serves, in its schema `stored`."""

import pyarrow as pa

from natkey_dagster.store.catalogue.changes import ROW_CHANGES, VERSION_ENTITIES
from natkey_dagster.store.catalogue.corpus import TABLE_JOINS
from natkey_dagster.store.catalogue.dataset import Dataset, Field
from natkey_dagster.store.catalogue.facts import FACTS
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES, TABLE_VERSIONS
from natkey_dagster.store.catalogue.pages import PAGES, WIKI_TEMPLATES
from natkey_dagster.store.catalogue.predictions import KEY_PREDICTIONS, RELATION_PREDICTIONS
from natkey_dagster.store.catalogue.sources import REVISIONS
from natkey_dagster.store.catalogue.tables import (
    EXTRACTED_TABLES,
    FAILURES,
    READINGS,
    REJECTED,
    TABLE_ROWS,
)
from natkey_dagster.store.catalogue.values import COLUMN_FORMATS, TABLE_FAMILIES, TYPED_VALUES

LOADS = Dataset(
    "loads",
    "Each published load: one delivery of files for a partition, or one recomputation.",
    (
        Field("wiki", pa.string(), "The wiki."),
        Field("load", pa.int64(), "The load's number within the wiki, in order of arrival."),
        Field("date", pa.date32(), "The partition's dump date."),
        Field("files", pa.list_(pa.string()), "The names of the files that it added."),
        Field("fingerprints", pa.list_(pa.string()), "What each of those files is known by."),
        Field("complete", pa.bool_(), "Whether the date's files hold every page of the wiki."),
        Field("newest", pa.int64(), "The time of the newest revision in its files.", True),
    ),
    key=("wiki", "load"),
)

PUBLISHED = (
    REVISIONS,
    EXTRACTED_TABLES,
    TABLE_ROWS,
    READINGS,
    REJECTED,
    FAILURES,
    PAGES,
    WIKI_TEMPLATES,
    TABLE_HISTORIES,
    TABLE_VERSIONS,
    TYPED_VALUES,
    COLUMN_FORMATS,
    TABLE_FAMILIES,
    KEY_PREDICTIONS,
    ROW_CHANGES,
    VERSION_ENTITIES,
    TABLE_JOINS,
    RELATION_PREDICTIONS,
    FACTS,
)
