import gzip

import pytest

from natkey_dagster.errors import InputError
from natkey_dagster.relations.graph import load_graph

XSD = "http://www.w3.org/2001/XMLSchema#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"


def load(tmp_path, name, text, ontology=None):
    (tmp_path / name).write_text(text)
    return load_graph(tmp_path / name, ontology)


def facts(graph):
    names, labels = graph.entities["labels"], graph.relations["labels"]
    return {(names[s][0], labels[r][0], value) for s, r, value in graph.facts.iter_rows()}


def classes(graph):
    rows = graph.entities.select("labels", "class").iter_rows()
    return {labels[0]: graph.classes["labels"][own][0] for labels, own in rows}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.nt", "<http://x/Red_Mill> <http://x/standsOn> <http://x/River_Oy%C3%A9> .\n"),
        ("g.ttl", "@prefix : <http://x/> . :Red_Mill :standsOn :River_Oyé ."),
        ("g.tsv", "subject\trelation\tobject\nRed_Mill\tstands_on\tRiver_Oyé\r\n\n"),
        ("g.tsv", "<http://x/Red_Mill>\t<http://x/standsOn>\t<http://x/River_Oyé>"),
        ("g.tsv", "e1\tr\te2\ne1\tlabel\tRed Mill\ne2\tlabel\tRiver Oyé\nr\tlabel\tstands on"),
    ],
)
def test_every_format_gives_the_same_facts(tmp_path, name, text):
    assert facts(load(tmp_path, name, text)) == {("Red Mill", "stands on", "River Oyé")}


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        (f'"3.6e+08"^^<{XSD}double>', "360000000"),
        (f'"12.3456789"^^<{XSD}double>', "12.3457"),
        (f'"0987-01-01T00:00:00+02:00"^^<{XSD}gYear>', "987"),
        (f'"2001-02-03T04:05:06Z"^^<{XSD}dateTime>', "2001-02-03"),
        (f'"soon"^^<{XSD}date>', "soon"),
        ('"007"', "007"),
    ],
)
def test_literals_are_spelled_as_in_a_table(tmp_path, literal, value):
    graph = load(tmp_path, "g.nt", f"<http://x/a> <http://x/b> {literal} .")
    assert graph.facts["value"].to_list() == [value]


def test_subjects_without_types_get_a_class_from_the_ontology_or_their_relations(tmp_path):
    ontology = tmp_path / "o.owl.gz"
    ontology.write_bytes(
        gzip.compress(
            f"""<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{RDFS}">
            <r:Description r:about="http://x/sails"><s:domain r:resource="http://x/Mill"/>
            </r:Description></r:RDF>""".encode()
        )
    )
    text = "@prefix : <http://x/> . :A a :Barn ; :sails 2 . :B :sails 4 . :C :depth 3 ."
    assert classes(load(tmp_path, "g.ttl", text, ontology)) == {
        "A": "barn",
        "B": "mill",
        "C": "depth",
    }


def test_english_labels_come_first_and_nameless_blank_nodes_are_left_out(tmp_path):
    text = f"""@prefix : <http://x/> . @prefix s: <{RDFS}> .
        :q s:label "Mühle"@de, "Mill"@en ; :owner [ s:label "Ona" ], [ :age 3 ] ."""
    graph = load(tmp_path, "g.ttl", text)
    assert facts(graph) == {("Mill", "owner", "Ona")}
    assert graph.entities["labels"].to_list() == [["Mill", "Mühle"]]


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("g.nt", "<http://x/a> <http://x/b> ."),
        ("g.nt", '<http://x/a> <http://x/b> "open .'),
        ("g.nt", "<http://x/a> <http://x/b> <http://x/c ."),
        ("g.nt", "<http://x/a> <http://x/b> <http://x/c>"),
        ("g.ttl", "<http://x/a> nowhere:b 1 ."),
        ("g.tsv", "a\tb"),
    ],
)
def test_a_malformed_line_is_skipped_and_counted(tmp_path, capsys, name, line):
    good = "a\tb\t{}" if name == "g.tsv" else "<http://x/a> <http://x/b> <http://x/{}> ."
    graph = load(
        tmp_path, name, "\n".join([*map(good.format, "pq"), line, *map(good.format, "rs")])
    )
    assert sorted(graph.facts["value"]) == list("pqrs")
    assert "skipped 1 malformed line, starting at line 3:" in capsys.readouterr().err
    with pytest.raises(InputError, match=rf"{name} is mostly malformed, starting at line 2\b"):
        load(tmp_path, name, "\n".join([good.format("p"), line, line, line]))


def test_wikidatas_bookkeeping_is_no_fact_and_mul_labels_hold_for_english(tmp_path):
    text = f"""@prefix wd: <http://www.wikidata.org/entity/> . @prefix s: <{RDFS}> .
        @prefix wdt: <http://www.wikidata.org/prop/direct/> . @prefix o: <http://schema.org/> .
        @prefix base: <http://wikiba.se/ontology#> .
        wd:Q5 s:label "Она Велл"@ru, "Ona Vell"@mul . wd:Q7 s:label "mill"@en .
        wd:Q6 a base:Item ; s:label "Red Mill"@en ; wdt:P31 wd:Q7 ; wdt:P84 wd:Q5 ;
            o:description "a mill"@en ; base:sitelinks 3 ;
            wdt:P127 <http://www.wikidata.org/.well-known/genid/77> .
        <https://en.wikipedia.org/wiki/Red_Mill> o:about wd:Q6 ; o:inLanguage "en" .
        <https://www.wikidata.org/wiki/Special:EntityData/Q6> o:version 4 ; o:license "CC0" .
        wd:P84 s:label "architect"@en ; base:directClaim wdt:P84 ; base:claim wd:x ."""
    graph = load(tmp_path, "g.ttl", text)
    assert facts(graph) == {("Red Mill", "architect", "Ona Vell")}
    assert classes(graph) == {"Red Mill": "mill"}


def test_a_large_graph_keeps_whole_subjects_and_its_rare_relations(tmp_path, monkeypatch):
    lines = [f"m{n}\t{name}\t{n}" for name in ("height", "sails") for n in range(500)]
    lines += [f"m{n}\tghost\tg{n}\ng{n}\tlabel\tGhost {n}" for n in range(3)]
    whole = facts(load(tmp_path, "g.tsv", "\n".join(lines)))
    monkeypatch.setattr("natkey_dagster.relations.excerpt.MAX_FACTS", 100)
    monkeypatch.setattr("natkey_dagster.relations.triples._BATCH", 300)
    graph = load_graph(tmp_path / "g.tsv")
    subjects = set(classes(graph))
    assert 90 < graph.facts.height <= 100
    assert facts(graph) == {fact for fact in whole if fact[0] in subjects}
    assert graph.relations.filter("is_whole")["iri"].to_list() == ["ghost"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [("g.nt", "", "no facts"), ("g.tsv", "a\tlabel\tA", "no facts"), ("g.csv", "a,b,c", "named")],
)
def test_what_is_no_graph_is_refused(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, name, text)
