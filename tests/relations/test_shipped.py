"""The shipped model, on made-up tables of the kinds that Wikipedia has."""

import subprocess
import sys
import tomllib
from dataclasses import replace

import pytest

from natkey_dagster import Table, find_relations
from natkey_dagster.errors import InputError
from natkey_dagster.relations.pairs import SHIPPED
from natkey_dagster.relations.pairs.model import shipped_model
from natkey_dagster.relations.relation import JUDGED_COLUMNS, Relation, decide


def table(text, **more):
    header, *rows = (
        [cell.strip() for cell in line.split("|")] for line in text.strip().split("\n")
    )
    return Table(rows, [header], **more)


MEMBERS = table("""
    Constituency | Member       | Party        | Notes
    Ashby North  | Helen Marsh  | Labour       | Resigned in May
    Bexmoor      | Peter Oakley | Conservative |
    Carden       | Susan Pike   | Liberal      | Elected at a by-election
    Dunwell      | John Tranter | Labour       |
""")
CLUBS = table("""
    Team            | Stadium       | Capacity | City       | Country
    Ashby United    | Mill Lane     | 12,400   | Leeds      | England
    Real Carden     | Estadio Norte | 31,000   | Valencia   | Spain
    Dunwell Rovers  | Harbour Park  | 8,250    | Glasgow    | Scotland
    Bexmoor Wanderers | Vale Stadium | 15,000  | Manchester | England
""")
FILMS = table(
    """
    Year | Title             | Role
    1998 | The Long Harvest  | Anna
    2001 | A Winter in Leeds | Dr. Pike
    2004 | Last Train Home   | Mother
    """,
    page_title="Helen Marsh",
    section="Filmography",
)


def found(table, **options):
    (relations,) = find_relations(table, **options)
    return {own[:2]: own.relation.rpartition("/")[2] for own in relations}


def test_the_key_need_not_be_the_subject_and_notes_are_none():
    assert found(MEMBERS) == {(1, 2): "party"}


def test_a_table_may_have_several_subjects():
    relations = found(CLUBS)
    assert relations.items() >= {(0, 1): "ground", (1, 2): "seatingCapacity"}.items()
    assert relations[3, 4] == "country"


def test_a_stated_subject_is_the_only_one():
    assert {subject for subject, _ in found(replace(CLUBS, subject_column=0))} == {0}
    with pytest.raises(InputError, match="no column 9"):
        found(replace(CLUBS, subject_column=9))


def test_the_page_takes_part_only_when_asked_for():
    assert found(FILMS) == {(1, 0): "releaseDate"}
    assert found(FILMS, with_page=True) == {(1, 0): "releaseDate", (1, None): "starring"}


@pytest.mark.parametrize(
    "text",
    [
        """Title | Album details
        Blue Hour | Released: May 4, 1999 Label: Harbour Records Formats: CD
        Old Roads | Released: June 17, 2004 Label: Harbour Records Formats: CD, LP""",
        """漢字 | 拼音
        山 | san
        水 | sui
        人 | nin""",
        """Resort | Runs | Snowfall
        Alder Peak | 42 | 310
        Bear Mountain | 18 | 250
        Cedar Ridge | 77 | 400""",
    ],
)
def test_a_column_that_only_resembles_a_relation_has_none(text):
    assert found(table(text)) == {}


def test_a_batch_changes_nothing_and_odd_tables_have_no_relations():
    wide = Table([[*row, *[""] * JUDGED_COLUMNS] for row in MEMBERS.rows], subject_column=503)
    odd = [Table([]), Table([["a"]]), Table([["", ""]]), replace(MEMBERS, kind="layout")]
    together = find_relations([*odd, MEMBERS, wide, CLUBS])
    assert together[:4] == [[], [], [], []]
    assert [together[4], together[6]] == [*find_relations(MEMBERS), *find_relations(CLUBS)]


def test_two_columns_are_not_each_others_subjects():
    options = [Relation(0, 1, "a", 0.6), Relation(1, 0, "b", 0.9), Relation(1, 2, "b", 0.5)]
    assert decide(options, ["x", "y", "z"]) == [options[1]]


def test_it_is_small_credited_and_light_to_load():
    assert SHIPPED.stat().st_size < 20e6
    about = tomllib.loads(SHIPPED.with_suffix(".toml").read_text())
    assert about["id"] == shipped_model().id
    assert "DBpedia" in about["credit"]
    script = (
        "import sys, natkey_dagster as n; n.find_relations(n.Table([['Ann Lee', 'Peru']]));"
        "print(sys.modules.keys() & {'torch', 'sklearn', 'scipy', 'polars'})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
