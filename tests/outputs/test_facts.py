"""Facts from the shipped model, through the view and into another library's triple store."""

import pytest
from rdflib import PROV, Graph, Literal, Namespace, URIRef

from natkey_dagster import run
from natkey_dagster.relations.ranges import XSD
from natkey_dagster.store.home import Home
from tests.wikis import Edit, sql, wikitable, write_dump

DBO, DBR = Namespace("http://dbpedia.org/ontology/"), Namespace("http://dbpedia.org/resource/")
FILMS = wikitable(
    ["Title", "Director", "Release date", "Cast"],
    [
        ("[[The Long Harvest]]", "[[A. Lee|Ann Lee]]", "4 May 1999", "[[Bo Ray]], [[Cy Dunn]]"),
        ('[[Why "Not"?]]', "[[Lee family#Tom|Tom Lee]]", "17 June 2004", "N/A"),
        ("Last Train Home", "[[Sue Lee]]", "?", "[[Bo Ray]]"),
    ],
)
PEOPLE = wikitable(
    ["Name", "Nationality", "Height (cm)"],
    [("[[Ann Lee]]", "[[Peru]]", 171), ("[[Bo Ray]]", "[[Chile]]", 183), ("Cy Dunn", "Peru", 178)],
)
EDITS = [
    Edit(1, 1, FILMS, "List of films"),
    Edit(2, 2, PEOPLE, "List of people"),
    Edit(3, 3, "#REDIRECT [[Ann Lee]]", "A. Lee", redirect="Ann Lee"),
    Edit(4, 4, "#REDIRECT [[Lee family#Sue]]", "Sue Lee", redirect="Lee family"),
]


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("facts")
    dump = write_dump(folder / "dump.xml", EDITS, "enwiki")
    base = "<base>https://en.wikipedia.org/wiki/Main_Page</base>"
    dump.write_text(dump.read_text().replace("<dbname>", f"{base}<dbname>"))
    run(dump, home=folder / "home", workers=1)
    return Home.at(folder / "home")


@pytest.fixture(scope="module")
def graph(natkey, films, tmp_path_factory):
    folder = tmp_path_factory.mktemp("triples")
    natkey("export", folder, "--format", "ntriples", home=films)
    return Graph().parse(folder / "triples.nt")


def test_a_query_joins_two_pages_through_an_entity_that_one_names_by_a_redirect(graph):
    query = "SELECT ?film ?land { ?film dbo:director ?one . ?one dbo:nationality ?land }"
    assert list(graph.query(query, initNs={"dbo": DBO})) == [(DBR.The_Long_Harvest, DBR.Peru)]


def test_sections_are_entities_of_their_own(graph):
    directors = {DBR.Ann_Lee, DBR["Lee_family#Tom"], DBR["Lee_family#Sue"]}
    assert set(graph.objects(predicate=DBO.director)) == directors


def test_lists_give_a_fact_for_each_item_and_marks_give_none(graph):
    assert set(graph.objects(DBR.The_Long_Harvest, DBO.starring)) == {DBR.Bo_Ray, DBR.Cy_Dunn}
    assert not set(graph.objects(DBR["Why_%22Not%22%3F"], DBO.starring))
    assert len(list(graph.objects(predicate=DBO.releaseDate))) == 2


def test_literals_are_typed_and_in_the_relations_unit(graph):
    assert graph.value(DBR.Bo_Ray, DBO.height) == Literal("1.83", datatype=f"{XSD}double")
    released = graph.value(DBR["Why_%22Not%22%3F"], DBO.releaseDate)
    assert released == Literal("2004-06-17", datatype=f"{XSD}date")


def test_every_subject_names_its_source(graph):
    subjects = set(graph.subjects(DBO.director))
    assert len(subjects) == 3
    sources = {graph.value(subject, PROV.wasDerivedFrom) for subject in subjects}
    assert sources == {URIRef("https://en.wikipedia.org/w/index.php?oldid=1")}


def test_the_view_has_each_fact_with_its_revision_and_probability(films):
    query = "SELECT revision_id, probability > 0.75, status FROM facts WHERE object = '1.71'"
    assert sql(films.root, query) == [(2, True, None)]


def test_a_title_is_escaped_for_a_query_string_after_two_redirects(tmp_path):
    edits = [*EDITS[:3], Edit(5, 5, "#REDIRECT [[A]]", "Ann Lee", redirect="Lee & Ré+ 5%")]
    dump = write_dump(tmp_path / "dump.xml", edits)
    base = "<base>https://example.org/index.php</base>"
    dump.write_text(dump.read_text("utf-8").replace("<dbname>", f"{base}<dbname>"), "utf-8")
    run(dump, home=tmp_path / "home", workers=1)
    query = (
        "SELECT object FROM facts WHERE page_title = 'List of films' AND object_text = 'Ann Lee'"
    )
    escaped = "https://example.org/index.php?title=Lee_%26_Ré%2B_5%25"
    assert sql(tmp_path / "home", query) == [(escaped,)]


def test_less_likely_facts_and_other_pages_can_be_left_out(natkey, films, tmp_path):
    def relations(*options):
        natkey("export", tmp_path, "--format", "ntriples", *options, home=films)
        return {own for own in Graph().parse(tmp_path / "triples.nt").predicates() if own in DBO}

    assert relations("--pages", "List of people") == {DBO.nationality, DBO.height}
    assert relations("--min-probability", 1) == set()


def test_an_older_schema_has_the_relations_of_its_columns_where_they_stood(tmp_path):
    rows = [("Ann Lee", "Peru", 171), ("Bo Ray", "Chile", 183), ("Cy Dunn", "Peru", 178)]
    old = wikitable(["Nationality", "Name"], [(land, name) for name, land, _ in rows])
    new = wikitable(["Name", "Nationality", "Height (cm)"], rows)
    run(
        write_dump(tmp_path / "dump.xml", [Edit(1, 1, old), Edit(1, 2, new)]),
        home=tmp_path / "home",
        workers=1,
    )
    query = "SELECT schema, subject, object FROM stored.relation_predictions ORDER BY ALL"
    assert [own[1:] for own in sql(tmp_path / "home", query)] == [(1, 0), (0, 1), (0, 2)]
