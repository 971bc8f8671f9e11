"""Sections 2.1 and 2.2 of the paper."""

import pytest

from natkey_dagster.errors import InputError
from natkey_dagster.relations import headers
from natkey_dagster.relations.contexts import ContextIndex, write_context_index
from natkey_dagster.relations.graph import load_graph
from natkey_dagster.relations.paragraphs import read_paragraphs
from natkey_dagster.relations.synthetic import ColumnPair, synthetic_tables
from natkey_dagster.tables.table import Table


@pytest.fixture(scope="module")
def graph(cellar):
    return load_graph(cellar.sources.graph)


def test_synthetic_tables_hold_five_to_ten_facts_that_no_other_holds(graph, cellar):
    tables = synthetic_tables(graph)
    assert all(5 <= len(own.left) == len(own.right) <= 10 for own in tables)
    makers = [own for own in tables if own.relation and own.relation.endswith("P1")]
    rows = [row for own in makers for row in zip(own.left, own.right, strict=True)]
    assert len(rows) == len(set(rows)) > 40
    assert set(rows) <= {cheese[:2] for cheese in cellar.cheeses}


def test_negative_tables_join_columns_of_different_relations(graph):
    tables = synthetic_tables(graph)
    negatives = [own for own in tables if own.relation is None]
    assert negatives
    for negative in negatives:
        size = len(negative.left)
        left = next(own for own in tables if own.left[:size] == negative.left)
        right = next(own for own in tables if own.right[:size] == negative.right)
        assert left.relation != right.relation


def test_the_seed_decides_the_tables(graph):
    assert synthetic_tables(graph, seed=1) == synthetic_tables(graph, seed=1)
    assert synthetic_tables(graph, seed=1) != synthetic_tables(graph, seed=2)


@pytest.mark.parametrize(
    ("paragraphs", "context"),
    [
        (
            ["Red Mill is old. J. Oye built Red Mill in Tarn. Red Mill still serves Tarn."],
            "J. Oye built Red Mill in Tarn.",
        ),
        (
            ["Tarn is a town. It is wet. Red Mill is there. Tarn likes it."],
            "Red Mill is there. Tarn is a town.",
        ),
        (
            ["Red Mill, Tarn", "The way to Tarn leads past Red Mill."],
            "The way to Tarn leads past Red Mill.",
        ),
        (["Red Mill is a long way from anywhere.", "Tarn is a long way from anywhere."], ""),
        (["The mill at Tarn has been red for years."], ""),
        (["Red Mill, Tarn"] * 10 + ["The way to Tarn leads past Red Mill."], ""),
    ],
    ids=["one sentence", "two sentences", "too short", "AND", "phrase", "top ten"],
)
def test_contexts_follow_the_papers_rules(tmp_path, paragraphs, context):
    write_context_index(paragraphs, tmp_path)
    assert ContextIndex(tmp_path).context("Red Mill (building)", "Tarn") == context


def test_a_cell_is_never_read_as_a_query(tmp_path):
    write_context_index(["Salt and not pepper is what the cook put in."], tmp_path)
    index = ContextIndex(tmp_path)
    assert index.context('salt" AND NOT', "pepper*").startswith("Salt")
    assert index.context("*", "pepper") == ""


def test_paragraphs_come_from_the_prose_of_a_dumps_last_revisions(tmp_path):
    text = "{{Box\n| a = b\n}}\n'''Tarn''' is on the [[River Oye|Oye]].\n== More ==\n* item"
    revisions = "".join(
        f"<revision><id>{day}</id><timestamp>2020-01-0{day}T00:00:00Z</timestamp>"
        f"<text>{own}</text></revision>"
        for day, own in [(1, "Old text."), (2, text)]
    )
    dump = tmp_path / "dump.xml"
    dump.write_text(
        f"<mediawiki><page><title>Tarn</title><ns>0</ns><id>1</id>{revisions}</page></mediawiki>"
    )
    assert list(read_paragraphs(dump)) == ["Tarn is on the Oye."]


def test_a_bad_paragraph_is_reported_with_its_line(tmp_path):
    path = tmp_path / "p.jsonl"
    path.write_text('{"text": "Fine."}\n{"title": "No text"}\n')
    with pytest.raises(InputError, match=r"p\.jsonl, line 2"):
        list(read_paragraphs(path))


def test_each_cell_casts_one_vote_for_its_commonest_header(tmp_path):
    counted = tmp_path / "counts.tsv"
    counted.write_text("cell\theader\ttables\ntarn\twinner\t100\noye\triver\t1\n")
    corpus = [Table([["Tarn"], ["Oye"], ["Vell"]], [["Town"]]), Table([["OYE"]], [["Town"]])]
    assert headers.is_header_counts(counted)
    header_map = headers.count_headers(corpus, [headers.read_header_counts(counted)])
    pair = ColumnPair(["Tarn", "Oye", "Vell"], ["x", "y", "z"])
    headers.add_headers([pair], header_map)
    assert (pair.left_header, pair.right_header) == ("town", "")


def test_a_tied_vote_is_drawn_by_lot():
    header_map = headers.count_headers([Table([["a", "b"]], [["First", "Second"]])])
    pairs = [ColumnPair(["a", "b"], ["a", "a"]) for _ in range(20)]
    headers.add_headers(pairs, header_map)
    assert {pair.left_header for pair in pairs} == {"first", "second"}
