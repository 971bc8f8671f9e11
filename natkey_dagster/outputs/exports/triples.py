"""Facts, and the tables and keyed rows that they are from, as N-Triples."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from natkey_dagster.outputs.selection import Selection
from natkey_dagster.outputs.standing import Standing
from natkey_dagster.pipeline.reading import KeyedHistory
from natkey_dagster.relations.facts.iris import row_iri
from natkey_dagster.store.queries import query
from natkey_dagster.store.warehouse import connect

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
NAME = NamedNode("http://xmlns.com/foaf/0.1/name")
_SUBJECTS_AT_ONCE = 1000


def write_triples(histories: Iterable[KeyedHistory], path: Path) -> int:
    """The tables that have a key or relations, as they last stood."""
    tables = (own for own in map(Standing, histories) if own.identified or own.relations)
    return _append(path, map(_triples, tables))


def write_facts(selection: Selection, path: Path, min_probability: float) -> int:
    """Each fact once, however many rows state it."""
    return _append(path, _facts(selection, min_probability))


@cache
def relation_iri(relation: str) -> str:
    """A graph in TSV may name its relations by bare words, which RDF does not allow."""
    try:
        return NamedNode(relation).value
    except ValueError:
        return f"urn:natkey:relation:{quote(relation, safe='')}"


def _append(path: Path, groups: Iterable[Iterable[Triple]]) -> int:
    count = 0
    with path.open("ab") as file:
        for triples in map(dict.fromkeys, groups):
            file.write(serialize(triples, format=RdfFormat.N_TRIPLES) or b"")
            count += len(triples)
    return count


def _facts(selection: Selection, min_probability: float) -> Iterator[list[Triple]]:
    with connect(selection.home) as database:
        for source in selection.sources():
            wanted = {"wiki": source.wiki, "pages": selection.page_ids(source.wiki)}
            database.execute(query("exported_facts"), wanted | {"min_probability": min_probability})
            while subjects := database.fetchmany(_SUBJECTS_AT_ONCE):
                for iri, revisions, name, is_row, facts in subjects:
                    subject = NamedNode(iri)
                    if not is_row:
                        stated_by = map(NamedNode, map(source.revision_iri, revisions))
                        yield [Triple(subject, DERIVED_FROM, revision) for revision in stated_by]
                        yield [Triple(subject, NAME, Literal(name))]
                    yield [Triple(subject, *_predicate_and_object(*fact)) for fact in facts]


def _predicate_and_object(
    relation: str, value: str, datatype: str | None
) -> tuple[NamedNode, NamedNode | Literal]:
    term = Literal(value, datatype=NamedNode(datatype)) if datatype else NamedNode(value)
    return NamedNode(relation_iri(relation)), term


def _triples(standing: Standing) -> Iterator[Triple]:
    source, names = standing.source, standing.table.column_names
    table = NamedNode(standing.iri)
    revision = NamedNode(source.revision_iri(standing.version.revision_id))
    yield Triple(table, TYPE, TABLE)
    yield Triple(table, TITLE, Literal(standing.title))
    yield Triple(table, DERIVED_FROM, revision)
    yield Triple(table, RIGHTS, Literal(source.attribution))
    if source.license:
        yield Triple(table, LICENSE, NamedNode(source.license))
    if standing.key:
        yield Triple(table, KEY_KIND, Literal(standing.prediction["key_kind"]))
    for column in standing.key:
        yield Triple(table, PRIMARY_KEY, Literal(names[column] or f"column {column}"))

    for position, key_value in standing.identified.items():
        row = NamedNode(row_iri(table.value, key_value))
        yield Triple(row, LABEL, Literal(", ".join(filter(None, key_value))))
        yield Triple(row, PART_OF, table)
        yield Triple(row, DERIVED_FROM, revision)
        if article := _article(standing, position):
            yield Triple(row, TOPIC_OF, NamedNode(article))


def _article(standing: Standing, position: int) -> str | None:
    """The page about a row's entity: the only link in its global key."""
    markup, key = standing.table.markup, standing.key
    if not markup or len(key) > 1 or standing.prediction["key_kind"] != "global":
        return None
    cell = markup[position][key[0]]
    return standing.source.page_url(cell.links[0]) if cell and len(cell.links) == 1 else None
