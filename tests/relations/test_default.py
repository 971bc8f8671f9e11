"""The default model on a graph that shares nothing with DBpedia."""

import lzma
from dataclasses import replace
from pathlib import Path

import pytest

from natkey_dagster.errors import InputError
from natkey_dagster.relations import storage
from natkey_dagster.relations.combined import CombinedModel
from natkey_dagster.relations.default.model import RelationModel
from natkey_dagster.relations.default.study import Study
from natkey_dagster.relations.default.training import train_model
from natkey_dagster.relations.graph import load_graph
from natkey_dagster.relations.pairs.model import shipped_model
from natkey_dagster.relations.relation import JUDGED_COLUMNS
from natkey_dagster.store.relation_models import trained_relation_model
from natkey_dagster.tables.table import Markup, Table

NEW_CHEESES = [
    ["1", "Ashgrove Blue", "Hill Top Creamery", "goat", "4 May 1999", "tasted twice"],
    ["2", "Winter Tomme", "Brook Creamery", "cow", "17 June 2004", ""],
    ["3", "Old Harbour Reserve", "Quay Creamery", "sheep", "2 March 1978", "sold out by noon"],
    ["4", "Little Fen Blue", "Fen Creamery", "cow", "30 July 2011", ""],
]


@pytest.fixture(scope="module")
def model(trained_home):
    return trained_relation_model(trained_home)


def found(model, rows, header=(), subject=0, **more):
    table = Table([list(map(str, row)) for row in rows], [list(header)] if header else [], **more)
    (relations,) = model.predict([table], [subject])
    assert all(own.subject == subject and 0 < own.probability <= 1 for own in relations)
    return {own.object: own.relation.rpartition("/")[2] for own in relations}


def test_facts_name_the_columns_of_a_table_without_headers(model, cellar):
    assert found(model, cellar.cheeses[:10]) == {1: "P1", 2: "P2", 3: "P3", 4: "P4"}
    assert found(model, cellar.dairies[:10]) == {1: "P5", 2: "P6", 3: "P7"}


def test_facts_are_recognised_in_another_unit(model, cellar):
    rows = [(own[0].upper(), f"{own[3] / 1000:.2f} kg") for own in cellar.cheeses[:10]]
    assert found(model, rows) == {1: "P3"}
    assert found(replace(model, looks_up=False), rows) == {}


def test_a_link_names_the_entity_where_the_text_does_not(model, cellar):
    rows = [(f"no. {at}", own[3] / 1000) for at, own in enumerate(cellar.cheeses[:10])]
    markup = [[Markup(links=(own[0],)), None] for own in cellar.cheeses[:10]]
    assert found(model, rows, markup=markup) == {1: "P3"}


def test_entities_that_the_graph_lacks_get_relations_but_ranks_and_notes_do_not(model):
    header = ["Rank", "Cheese", "Hersteller", "Milk", "First sold", "Notes"]
    assert found(model, NEW_CHEESES, header, subject=1) == {2: "P1", 3: "P2", 4: "P4"}


def test_a_header_that_no_label_has_is_learned_from_the_corpus(model):
    scores = model.knowledge.of_header("Affineurs", "Cheese")
    assert scores["label"].max() == 0
    assert model.iris[scores["header"].argmax()].endswith("P1")
    assert scores["header"].max() > 0.8


def test_a_relation_goes_to_the_column_that_fits_it_best(model, cellar):
    rows = [(own[0], cellar.dairies[at][0], own[1]) for at, own in enumerate(cellar.cheeses[:12])]
    assert found(model, rows, ["Cheese", "Maker", "Hersteller"]) == {2: "P1"}


def test_a_series_of_columns_shares_a_relation(model, cellar):
    rows = [(own[0], own[3], own[3] / 1000) for own in cellar.cheeses[:12]]
    assert found(model, rows, ["Cheese", "Weight (g)", "Weight (kg)"]) == {1: "P3", 2: "P3"}


def test_one_text_in_every_row_is_no_relation(model, cellar):
    rows = [(own[0], "See the maker") for own in cellar.cheeses[:12]]
    assert found(model, rows, ["Cheese", "Maker"]) == {}


def test_the_corpus_tells_what_a_header_does_not_mean(cellar):
    graph = load_graph(cellar.sources.graph, cellar.sources.ontology)
    rows = [[own[0], str(own[2]), str(own[2] + 60)] for own in cellar.dairies[:8]]
    corpus = [Table(rows, [["Dairy", "Since", "Year"]])] * 3
    knowledge = Study(graph, corpus, []).knowledge(with_held_out=True)
    opening = graph.relations["iri"].str.ends_with("P6").arg_max()
    confirmed = [
        knowledge.of_header(header, "Dairy")["confirmed"][opening]
        for header in ("Since", "Unseen", "Year")
    ]
    assert confirmed == pytest.approx([0.8, 0.5, 0.2])


def test_tables_with_nothing_to_relate_have_no_relations(model):
    tables = [Table([]), Table([["a"]]), Table([["", ""]]), Table([["a", "cow"]])]
    assert model.predict(tables, [0, 0, 0, None]) == [[], [], [], []]
    with pytest.raises(InputError, match="no column 2"):
        model.predict([Table([["a", "b"]])], [2])


def test_a_bare_tsv_graph_is_enough_and_training_repeats_exactly(cellar, tmp_path):
    path = tmp_path / "graph.tsv"
    lines = [f"{own[0]}\tmade_by\t{own[1]}\n{own[0]}\tmilk\t{own[2]}\n" for own in cellar.cheeses]
    path.write_text("".join(lines))
    one, other = (train_model(Study(load_graph(path), [], []), tables=120) for _ in range(2))
    assert one.id == other.id
    assert found(one, [own[:3] for own in cellar.cheeses[:8]]) == {1: "made_by", 2: "milk"}


def test_a_graph_of_one_subject_is_refused(tmp_path):
    (tmp_path / "graph.tsv").write_text("a\tb\tc\n")
    with pytest.raises(InputError, match="too small"):
        Study(load_graph(tmp_path / "graph.tsv"), [], [])


def test_a_model_saved_in_format_1_still_predicts(cellar, tmp_path):
    saved = Path(__file__).with_name("format-1.arrow.xz").read_bytes()
    (tmp_path / "model.arrow").write_bytes(lzma.decompress(saved))
    model = RelationModel.load(tmp_path / "model.arrow")
    for predictor in model, CombinedModel(model, shipped_model()):
        assert found(predictor, cellar.dairies[:10]) == {1: "P5", 2: "P6", 3: "P7"}


def test_a_column_that_the_graph_knows_is_a_further_subject(model, cellar):
    dairies = {own[0]: own for own in cellar.dairies}
    rows = [[*own[:3], dairies[own[1]][1]] for own in cellar.cheeses[:12]]
    table = Table(rows, [["Cheese", "Maker", "Milk", "Valley"]])
    (relations,) = CombinedModel(model, shipped_model()).predict([table], [0])
    assert [(*own[:2], own.relation[-2:]) for own in relations] == [
        (0, 1, "P1"),
        (0, 2, "P2"),
        (1, 3, "P5"),
    ]


def test_a_table_may_be_wider_than_what_is_judged(model, cellar):
    rows = [[own[1], *[""] * JUDGED_COLUMNS, own[2], own[0]] for own in cellar.cheeses[:8]]
    relations = found(model, rows, subject=JUDGED_COLUMNS + 2)
    assert relations[0] == "P1"
    assert max(relations) < JUDGED_COLUMNS


def test_a_model_file_keeps_everything_and_a_bad_one_is_named(model, tmp_path, monkeypatch):
    path = tmp_path / "model.arrow"
    model.save(path)
    assert storage.content_id(replace(RelationModel.load(path), id="")) == model.id
    monkeypatch.setattr(storage, "FORMAT_VERSION", 0)
    with pytest.raises(InputError, match="later natkey"):
        RelationModel.load(path)
    (tmp_path / "cut.arrow").write_bytes(path.read_bytes()[:1000])
    with pytest.raises(InputError, match=r"cut\.arrow is damaged"):
        RelationModel.load(tmp_path / "cut.arrow")
