"""The names of tables, rows and relations, the same in CSVW and in triples."""

from collections.abc import Iterable
from functools import cache
from urllib.parse import quote

from pyoxigraph import NamedNode


def table_iri(table_id: str) -> str:
    return f"urn:natkey:table:{quote(table_id, safe=':')}"


def row_iri(table_id: str, key_parts: Iterable[str]) -> str:
    """`key_parts` are percent-encoded key values, or URI template variables for them."""
    return f"{table_iri(table_id)}#{','.join(key_parts)}"


@cache
def relation_iri(relation: str) -> str:
    """A graph in TSV may name its relations by bare words, which RDF does not allow."""
    try:
        return NamedNode(relation).value
    except ValueError:
        return f"urn:natkey:relation:{quote(relation, safe='')}"
