import csv
import json

import pyarrow.parquet as pq
import pytest
from csvw import CSVW
from hypothesis import given
from hypothesis import strategies as st
from rdflib import DCTERMS, FOAF, PROV, RDFS, Graph, Literal, URIRef

from natkey_dagster import read_tables
from natkey_dagster.dumps.source import Source
from natkey_dagster.errors import HomeError, InputError
from natkey_dagster.outputs.exports.triples import relation_iri
from natkey_dagster.tables.inert import inert
from tests.outputs.wiki import DEPTH, FORMULAS, ODD_CELLS

LAKES, ODD, SCORES = "testwiki-1-1-0", "testwiki-2-40-0", "testwiki-3-42-0"
REVISION = "https://test.wikipedia.org/w/index.php?oldid=32"


def export_all(natkey, folder):
    for form in ("parquet", "jsonl", "csvw", "ntriples"):
        natkey("export", folder, "--format", form)
    return folder


@pytest.fixture(scope="module")
def exported(natkey, tmp_path_factory):
    return export_all(natkey, tmp_path_factory.mktemp("export"))


def metadata(exported, table_id):
    return json.loads((exported / f"csv/{table_id}.csv-metadata.json").read_bytes())


def cells(exported, table_id):
    with (exported / f"csv/{table_id}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_the_corpus_holds_every_version_with_its_key(exported):
    versions = pq.read_table(exported / "tables.parquet").to_pylist()
    assert len(versions) == 10
    lakes = [each for each in versions if each["table_id"] == LAKES]
    assert [(len(each["rows"]), each["is_current"]) for each in lakes] == [
        (3, False),
        (4, False),
        (4, False),
        (4, True),
    ]
    last = lakes[-1]
    assert last["key"] == {"columns": [0], "names": ["Lake"], "probability": 1, "kind": "global"}
    assert last["relations"] == [{"subject": 0, "object": 1, "relation": DEPTH, "probability": 0.9}]
    assert last["source"] == REVISION
    assert "CC BY-SA" in last["attribution"]
    assert "CC BY-SA" in (exported / "ATTRIBUTION.txt").read_text()


def test_json_lines_say_the_same_and_read_back_as_tables(exported):
    parquet = pq.read_table(exported / "tables.parquet").drop(["valid_from", "valid_to"])
    records = list(map(json.loads, (exported / "tables.jsonl").read_bytes().splitlines()))
    assert records[0]["valid_from"] == "2026-01-01T01:00:00Z"
    assert [{name: each[name] for name in parquet.column_names} for each in records] == (
        parquet.to_pylist()
    )
    tables = read_tables(exported / "tables.jsonl")
    assert [table.rows for table in tables] == parquet["rows"].to_pylist()


def test_an_independent_validator_accepts_the_csvw_and_reads_every_row(exported):
    paths = sorted(exported.glob("csv/*.json"))
    assert len(paths) == 5
    for path in paths:
        described = CSVW(str(path), validate=True)
        assert described.is_valid, described.warnings
        assert len(list(described.tables[0])) == len(cells(exported, path.name.split(".")[0])) - 1


def test_csvw_declares_key_relation_and_source(exported):
    about = metadata(exported, LAKES)
    assert about["tableSchema"]["primaryKey"] == ["lake"]
    assert about["tableSchema"]["columns"][1]["propertyUrl"] == DEPTH
    assert [each["datatype"] for each in about["tableSchema"]["columns"][:2]] == [
        "string",
        "integer",
    ]
    assert about["prov:wasDerivedFrom"] == {"@id": REVISION}
    assert "creativecommons.org/licenses/by-sa" in about["dc:license"]["@id"]


def test_a_key_that_repeats_is_no_primary_key_and_totals_are_left_out(exported):
    assert "primaryKey" not in metadata(exported, SCORES)["tableSchema"]
    assert "Team" in metadata(exported, SCORES)["rdfs:comment"]
    assert [row[0] for row in cells(exported, SCORES)] == ["Team", "Owls", "Larks", "Owls"]


def test_headers_that_repeat_are_told_apart(exported):
    assert cells(exported, "testwiki-5-44-0")[0] == ["Bird", "Bird (column 1)"]


def test_no_cell_runs_as_a_formula(exported):
    header, *rows = cells(exported, ODD)
    assert header[1] == "'=A1"
    assert [row[0] for row in rows] == [f"'{c}" if c in FORMULAS else c for c in ODD_CELLS]


@given(st.sets(st.text("'=-+@\t 1a", max_size=4)))
def test_guarded_cells_stay_distinct(texts):
    assert len(set(map(inert, texts))) == len(texts)


def test_an_independent_parser_loads_the_triples(exported):
    graph = Graph().parse(exported / "triples.nt")
    mere = graph.value(predicate=RDFS.label, object=Literal("Mere"), any=False)
    assert graph.value(graph.value(mere, FOAF.isPrimaryTopicOf), URIRef(DEPTH)) == Literal(10)
    assert graph.value(mere, PROV.wasDerivedFrom) == URIRef(REVISION)
    assert graph.value(mere, FOAF.isPrimaryTopicOf) == URIRef(
        "https://test.wikipedia.org/wiki/Mere"
    )
    assert "CC BY-SA" in graph.value(graph.value(mere, DCTERMS.isPartOf), DCTERMS.rights)
    labels = set(map(str, graph.objects(predicate=RDFS.label)))
    assert labels >= {*ODD_CELLS, "Larks"}
    assert "Total" not in labels


@pytest.mark.parametrize("table_id", [LAKES, ODD])
def test_csvw_and_triples_name_rows_alike(exported, table_id):
    graph = Graph().parse(exported / "triples.nt")
    rows = CSVW(str(exported / f"csv/{table_id}.csv-metadata.json")).to_json(minimal=True)
    parts = set(graph.subjects(DCTERMS.isPartOf, URIRef(metadata(exported, table_id)["@id"])))
    assert {row["@id"] for row in rows} == set(map(str, parts))
    assert rows[2]["@id"].endswith((f"?curid=1#{LAKES}/Loch%20Ard", f"#{ODD}/%27-2%2B3"))


def test_a_relation_without_an_iri_gets_one():
    assert relation_iri("born in") == "urn:natkey:relation:born%20in"


def test_exports_are_the_same_every_time(natkey, exported, tmp_path):
    def contents(folder):
        return {path.name: path.read_bytes() for path in folder.rglob("*.*")}

    assert contents(export_all(natkey, tmp_path)) == contents(exported)


def test_a_later_export_replaces_an_earlier_one_but_nothing_of_the_users(natkey, tmp_path):
    (tmp_path / "tables.jsonl").write_text("mine")
    natkey("export", tmp_path, "--format", "csvw")
    natkey("export", tmp_path, "--format", "csvw", "--pages", "Lakes")
    assert [path.name for path in tmp_path.glob("csv/*.csv")] == [f"{LAKES}.csv"]
    with pytest.raises(InputError, match="natkey did not write it"):
        natkey("export", tmp_path, "--format", "jsonl")
    assert (tmp_path / "tables.jsonl").read_text() == "mine"


def test_an_unknown_wiki_is_refused_before_anything_is_written(natkey, tmp_path):
    with pytest.raises(HomeError, match="It has: testwiki"):
        natkey("export", tmp_path / "out", "--wiki", "enwiki")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("base_url", "revision"),
    [
        (
            "https://wiki.example.org/index.php?title=A",
            "https://wiki.example.org/index.php?oldid=7",
        ),
        ('http://example.org/a "b"%', "http://example.org/a%20%22b%22%25?oldid=7"),
        ("javascript:alert(1)", "urn:natkey:revision:somewiki:7"),
        ("", "urn:natkey:revision:somewiki:7"),
    ],
)
def test_other_wikis_get_safe_addresses_and_no_claimed_license(base_url, revision):
    source = Source.of("somewiki", base_url)
    assert (source.revision_iri(7), source.license) == (revision, None)
