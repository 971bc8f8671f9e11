"""From cells to facts, and what a graph says of them."""

import pytest

from natkey_dagster.relations.facts.extraction import facts_of
from natkey_dagster.relations.facts.mentions import mentions
from natkey_dagster.relations.ranges import XSD, Range
from natkey_dagster.relations.relation import Relation
from natkey_dagster.store.relation_models import active_relation_model
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.table import Table
from natkey_dagster.tables.wikitext.page import read_wikitext
from tests.wikis import wikitable


def table(header, rows):
    (found,) = read_wikitext(wikitable(header, rows), Dialect.of())
    return found


def objects(header, cells, wanted):
    rows = [(f"Thing {at}", cell) for at, cell in enumerate(cells)]
    facts = facts_of(table(["Name", header], rows), [Relation(0, 1, "r", 0.9)], {"r": wanted})
    return [
        (own.literal.text, own.literal.datatype.removeprefix(XSD)) if own.literal else own.object
        for own in facts
    ]


@pytest.mark.parametrize(
    ("wikitext", "named"),
    [
        ("[[Ann Lee (actor)|Ann Lee]], Bo Ray", [("Ann Lee", "Ann Lee (actor)"), ("Bo Ray", None)]),
        ("[[Ann Lee]]<br>[[Cast#Bo|Bo]]", [("Ann Lee", "Ann Lee"), ("Bo", "Cast#Bo")]),
        ("[[Earth, Wind]] featuring [[Bo]]", [("Earth, Wind", "Earth, Wind"), ("Bo", "Bo")]),
        ('"[[Blue Hour]]" (with [[Bo]])', [("Blue Hour", "Blue Hour")]),
        ("Ann Lee, Jr., and Bo Ray", [("Ann Lee, Jr.", None), ("Bo Ray", None)]),
        ("[[Peru at the 2008 Summer Olympics|Peru]]", [("Peru", None)]),
        ("twenty miles northeast of [[Lima]]", []),
        *[(mark, []) for mark in ("?", "N/A", "—", "TBA", "Non-album single", "not held")],
    ],
)
def test_a_cell_names_each_item_of_its_list(wikitext, named):
    read = table(["A", "B"], [("a", wikitext), ("[[b]]", "c")])
    assert list(mentions(read.rows[0][1], read.markup[0][1], at_commas=True)) == named


def test_a_comma_may_be_part_of_a_name_and_a_repeat_follows_its_link():
    cells = ["[[Albany, New York]]", "Albany, New York", "Troy, Ohio"]
    assert objects("City", cells, Range("")) == [
        *[("Albany, New York", "Albany, New York")] * 2,
        ("Troy, Ohio", None),
    ]


def test_numbers_are_in_the_relations_unit_or_no_facts():
    metres = Range(f"{XSD}double", "m")
    assert objects("Height", ["10 ft", "2 km", "5 kg", "7", "?"], metres) == [
        ("3.048", "double"),
        ("2000", "double"),
    ]
    assert objects("Area (km²)", ["1.5"], Range(f"{XSD}double", "m2")) == [("1500000", "double")]
    count = Range(f"{XSD}nonNegativeInteger")
    assert objects("Population", ["1,200", "2.5", "−3", "many"], count) == [
        ("1200", "nonNegativeInteger")
    ]


def test_dates_keep_their_precision():
    cells = ["4 May 1999", "June 2004", "[[1978 in film|1978]]", "soon"]
    assert objects("Date", cells, Range(f"{XSD}date")) == [
        ("1999-05-04", "date"),
        ("2004-06", "gYearMonth"),
        ("1978", "gYear"),
    ]
    assert objects("Date", cells[:1], Range(f"{XSD}gYear")) == [("1999", "gYear")]


def test_totals_and_notes_across_a_row_state_nothing():
    rows = [["Ann", "Peru", "x"], ["Second round"] * 3, ["Total", "Chile", "y"]]
    facts = facts_of(Table(rows, total_rows=[2]), [Relation(0, 1, "r", 0.9)], {})
    assert [(own.subject.text, own.object.text) for own in facts] == [("Ann", "Peru")]


def test_a_graph_says_which_facts_are_known_new_or_in_conflict(trained_home, cellar):
    model = active_relation_model(trained_home)
    known, changed = cellar.cheeses[:2]
    day = changed[4][:-2] + "01"
    rows = [known, (changed[0], "Far Creamery", "yak", changed[3] + 1, day), ("Nova", *known[1:])]
    relations = [Relation(0, at, f"https://cellar.example/property/P{at}", 1) for at in range(1, 5)]
    read = table(["Cheese", "Maker", "Milk", "Weight", "Sold"], rows)
    facts = facts_of(read, relations, model.ranges, "en", model.checker)
    assert len(facts) == 12
    assert {(own.row, own.status) for own in facts} == {(0, "known"), (1, "conflict"), (2, "new")}
