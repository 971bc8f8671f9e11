"""The columns of each table that exists, indexed by their values."""

from natkey_dagster.corpus.index import index_columns
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.store.catalogue.corpus import CONTAINMENT_INDEX
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.histories import HISTORIES


def _index(tables: PageSlice) -> Results:
    return {CONTAINMENT_INDEX: index_columns(tables.histories(only_current=True))}


STAGE = Stage(
    "containment_index",
    "Indexing columns",
    lambda context: context.per_table(_index),
    inputs=(TABLE_HISTORIES,),
    lookups=HISTORIES,
    outputs=(CONTAINMENT_INDEX,),
    code=("corpus",),
)
