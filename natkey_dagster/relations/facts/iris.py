"""The names of tables, rows and entities, the same in facts, in triples and in CSVW."""

from collections.abc import Iterable, Sequence
from functools import partial
from urllib.parse import quote

from natkey_dagster.dumps.source import Source
from natkey_dagster.relations.characters import Translation
from natkey_dagster.tables.inert import inert

_DBPEDIA = "http://dbpedia.org/resource/"
_ESCAPES = Translation(partial(quote, safe=""))


def table_iri(source: Source, page_id: int, table_id: str) -> str:
    """It outlasts edits to the table and moves of its page."""
    return f"{source.page_iri(page_id)}#{table_id}"


def row_template(table: str, key_parts: Iterable[str]) -> str:
    """`key_parts` are percent-encoded key values, or URI template variables for them."""
    return f"{table}/{','.join(key_parts)}"


def row_iri(table: str, key_value: Sequence[str]) -> str:
    """What CSVW makes of the template, from cells that are guarded against spreadsheets."""
    return row_template(table, [inert(text).translate(_ESCAPES) for text in key_value])


def unlinked_iri(table: str, column: int, name: str) -> str:
    """For what a table names without a link. No row has this name, since a row's has no colon."""
    return f"{table}/{column}:{name.translate(_ESCAPES)}"


def entity_namespace(source: Source) -> str:
    """What stands before a page's title in the IRI of what the page is about."""
    if source.site.partition("//")[2] == "en.wikipedia.org":
        return _DBPEDIA
    return source.page_url("") or f"urn:natkey:entity:{source.wiki}:"
