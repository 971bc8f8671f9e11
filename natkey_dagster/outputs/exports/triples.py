"""Keyed rows and their relations as N-Triples."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from natkey_dagster.outputs.exports.iris import relation_iri, row_iri, table_iri
from natkey_dagster.outputs.standing import Standing
from natkey_dagster.pipeline.reading import KeyedHistory

TYPE = NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")
LABEL = NamedNode("http://www.w3.org/2000/01/rdf-schema#label")
TABLE = NamedNode("http://www.w3.org/ns/csvw#Table")
PRIMARY_KEY = NamedNode("http://www.w3.org/ns/csvw#primaryKey")
DERIVED_FROM = NamedNode("http://www.w3.org/ns/prov#wasDerivedFrom")
TITLE = NamedNode("http://purl.org/dc/terms/title")
RIGHTS = NamedNode("http://purl.org/dc/terms/rights")
LICENSE = NamedNode("http://purl.org/dc/terms/license")
PART_OF = NamedNode("http://purl.org/dc/terms/isPartOf")
TOPIC_OF = NamedNode("http://xmlns.com/foaf/0.1/isPrimaryTopicOf")
KEY_KIND = NamedNode("urn:natkey:keyKind")


def write_triples(histories: Iterable[KeyedHistory], path: Path) -> int:
    """The tables that have a key, as they last stood."""
    count = 0
    with path.open("wb") as file:
        for standing in map(Standing, histories):
            if standing.identified:
                triples = dict.fromkeys(_triples(standing))
                file.write(serialize(triples, format=RdfFormat.N_TRIPLES) or b"")
                count += len(triples)
    return count


def _triples(standing: Standing) -> Iterator[Triple]:
    source, names = standing.source, standing.table.column_names
    table = NamedNode(table_iri(standing))
    revision = NamedNode(source.revision_iri(standing.version.revision_id))
    yield Triple(table, TYPE, TABLE)
    yield Triple(table, TITLE, Literal(standing.title))
    yield Triple(table, DERIVED_FROM, revision)
    yield Triple(table, RIGHTS, Literal(source.attribution))
    if source.license:
        yield Triple(table, LICENSE, NamedNode(source.license))
    yield Triple(table, KEY_KIND, Literal(standing.prediction["key_kind"]))
    for column in standing.key:
        yield Triple(table, PRIMARY_KEY, Literal(names[column] or f"column {column}"))

    relations = [
        (NamedNode(relation_iri(each["relation"])), each["object"])
        for each in standing.key_relations
    ]
    for position, key_value in standing.identified.items():
        row = NamedNode(row_iri(table.value, [quote(text, safe="") for text in key_value]))
        yield Triple(row, LABEL, Literal(", ".join(filter(None, key_value))))
        yield Triple(row, PART_OF, table)
        yield Triple(row, DERIVED_FROM, revision)
        if article := _article(standing, position):
            yield Triple(row, TOPIC_OF, NamedNode(article))
        for relation, column in relations:
            if text := standing.table.rows[position][column]:
                yield Triple(row, relation, Literal(text))


def _article(standing: Standing, position: int) -> str | None:
    """The page about a row's entity: the only link in its global key."""
    markup, key = standing.table.markup, standing.key
    if not markup or len(key) > 1 or standing.prediction["key_kind"] != "global":
        return None
    cell = markup[position][key[0]]
    return standing.source.page_url(cell.links[0]) if cell and len(cell.links) == 1 else None
