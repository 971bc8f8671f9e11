"""What sort each current table is of.

It stores what each table says of itself, so a load costs only what it changed. The view
`family_tables` compares the tables when it is asked.
"""

from functools import partial

from natkey_dagster.pipeline.engine.context import Pagewise, StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.pipeline.ingest.sites import language_of_wiki, language_versions
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES
from natkey_dagster.store.catalogue.values import TABLE_FAMILIES
from natkey_dagster.store.histories import HISTORIES
from natkey_dagster.values.language import language_named
from natkey_dagster.values.profiles import profile_of


def _plan(context: StageContext) -> Pagewise:
    return context.per_table(partial(_describe, language_of_wiki(context.ledger)))


def _describe(language: str, tables: PageSlice) -> Results:
    known = language_named(language)
    rows = [
        (history.page_id, history.id, *profile)
        for history in tables.histories(only_current=True)
        if (table := history.versions[-1].table).kind == "data"
        and (profile := profile_of(table, known))
    ]
    return {TABLE_FAMILIES: TABLE_FAMILIES.table(rows)}


STAGE = Stage(
    "table_families",
    "Sorting tables into families",
    _plan,
    inputs=(TABLE_HISTORIES,),
    lookups=HISTORIES,
    outputs=(TABLE_FAMILIES,),
    code=("values", "tables/orientation"),
    settings=language_versions,
)
