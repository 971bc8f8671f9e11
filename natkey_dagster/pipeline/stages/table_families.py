"""What sort each current table is of.

It stores what each table says of itself, so a load costs only what it changed. The view
`family_tables` compares the tables when it is asked.
"""

from dataclasses import replace
from functools import partial

import polars as pl

from natkey_dagster.pipeline.engine.context import Pagewise, StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.pipeline.ingest.sites import language_of_wiki, language_versions
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES, TABLE_VERSIONS
from natkey_dagster.store.catalogue.values import TABLE_FAMILIES
from natkey_dagster.store.contents import read_tables
from natkey_dagster.store.histories import HISTORIES
from natkey_dagster.values.language import language_named
from natkey_dagster.values.profiles import profile_of


def _plan(context: StageContext) -> Pagewise:
    return context.per_table(partial(_describe, language_of_wiki(context.ledger)))


def _describe(language: str, tables: PageSlice) -> Results:
    current = tables.read(TABLE_HISTORIES, ["table_id", "is_current"]).filter("is_current")
    newest = (
        tables.read(
            TABLE_VERSIONS, ["page_id", "table_id", "digest", "section", "kind", "valid_to"]
        )
        .filter(pl.col("valid_to").is_null(), kind="data")
        .join(current, "table_id", "semi")
    )
    grids, known = read_tables(tables.files, newest), language_named(language)
    rows = [
        (page_id, table_id, *profile)
        for page_id, table_id, digest, section, *_ in newest.iter_rows()
        if (profile := profile_of(replace(grids[digest], section=section), known))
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
