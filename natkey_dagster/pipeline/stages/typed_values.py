"""The numbers and dates in the cells of every version. Only versions that are new are read."""

from collections import defaultdict
from functools import cache, partial
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any
from zlib import crc32

import polars as pl

from natkey_dagster.pipeline.engine.context import Pagewise, StageContext
from natkey_dagster.pipeline.engine.slices import PageSlice, Results
from natkey_dagster.pipeline.engine.stage import Stage
from natkey_dagster.pipeline.ingest.sites import language_of_wiki, language_versions
from natkey_dagster.store.catalogue.histories import TABLE_HISTORIES, TABLE_VERSIONS
from natkey_dagster.store.catalogue.values import COLUMN_FORMATS, TYPED_VALUES
from natkey_dagster.store.contents import read_tables
from natkey_dagster.store.histories import HISTORIES
from natkey_dagster.values.cells import readings_in
from natkey_dagster.values.columns import Format, settle
from natkey_dagster.values.formats import formats_of
from natkey_dagster.values.language import language_named
from natkey_dagster.values.value import UNTYPED

_CONTENT = ["page_id", "table_id", "content_id", "digest"]
_cells_of = attrgetter("kind", "header", "rows", "markup", "total_rows")
"""Many versions differ from the one before only in the text around them."""


def _plan(context: StageContext) -> Pagewise:
    language = language_of_wiki(context.ledger)
    return context.per_table(partial(_type, language, context.is_everything))


def _type(language: str, is_everything: bool, tables: PageSlice) -> Results:
    versions = tables.read(TABLE_VERSIONS, [*_CONTENT, "version"]).sort("table_id", "version")
    contents = versions.select(_CONTENT).unique(maintain_order=True)
    kept_formats, kept_values = COLUMN_FORMATS.frame(), TYPED_VALUES.frame()
    if not is_everything and len(stored := tables.read(COLUMN_FORMATS)):
        # A table that lost a version starts afresh, so that nothing stays of an erased one.
        outdated = stored.join(contents, _CONTENT, "anti")
        kept_formats = stored.join(outdated, "table_id", "anti")
        kept_values = tables.read(TYPED_VALUES).join(outdated, "table_id", "anti")
        contents = contents.join(kept_formats, _CONTENT, "anti", maintain_order="left")
    formats, values = _typed(tables, contents, language)
    values = pl.concat([kept_values, values]).unique(TYPED_VALUES.key).sort(TYPED_VALUES.key)
    return {TYPED_VALUES: values, COLUMN_FORMATS: pl.concat([kept_formats, formats])}


def _typed(tables: PageSlice, contents: pl.DataFrame, code: str) -> tuple[pl.DataFrame, ...]:
    grids, language = read_tables(tables.files, contents), language_named(code)
    readings = readings_in(language)
    formats: list[tuple[Any, ...]] = []
    values: list[tuple[Any, ...]] = []
    for table, versions in groupby(contents.iter_rows(), key=itemgetter(0, 1)):
        texts_in: dict[Format, set[str]] = defaultdict(set)
        before: set[tuple[Format, frozenset[str]]] = set()
        for _, (first, *alike) in groupby(versions, key=lambda own: _cells_of(grids[own[-1]])):
            by_row_from, own, texts = formats_of(grids[first[-1]], language)
            ids = list(map(_id_of, own))
            formats += [(*content, by_row_from, ids) for content in (first, *alike)]
            now = set(zip(own, texts, strict=True))
            for each, fresh in now - before:
                texts_in[each] |= fresh
            before = now
        for each, distinct in texts_in.items():
            start = (*table, _id_of(each))
            values += [
                (*start, text, *value)
                for text in distinct
                if text and (value := settle(readings[text], each)) is not UNTYPED
            ]
    return pl.DataFrame(COLUMN_FORMATS.table(formats)), pl.DataFrame(TYPED_VALUES.table(values))


@cache
def _id_of(own: Format) -> int:
    return crc32(ascii((sorted(own.untyped), sorted(own.swapped), *own[2:])).encode())


STAGE = Stage(
    "typed_values",
    "Typing values",
    _plan,
    inputs=(TABLE_HISTORIES,),
    lookups=HISTORIES,
    outputs=(TYPED_VALUES, COLUMN_FORMATS),
    code=("values", "tables/orientation"),
    settings=language_versions,
)
