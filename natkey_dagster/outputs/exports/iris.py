"""The names of tables, rows and relations, the same in CSVW and in triples."""

from collections.abc import Iterable
from functools import cache
from urllib.parse import quote

from pyoxigraph import NamedNode

from natkey_dagster.outputs.standing import Standing


def table_iri(standing: Standing) -> str:
    """It outlasts edits to the table and moves of its page."""
    return f"{standing.source.page_iri(standing.keyed.history.page_id)}#{standing.id}"


def row_iri(table: str, key_parts: Iterable[str]) -> str:
    """`key_parts` are percent-encoded key values, or URI template variables for them."""
    return f"{table}/{','.join(key_parts)}"


@cache
def relation_iri(relation: str) -> str:
    """A graph in TSV may name its relations by bare words, which RDF does not allow."""
    try:
        return NamedNode(relation).value
    except ValueError:
        return f"urn:natkey:relation:{quote(relation, safe='')}"
