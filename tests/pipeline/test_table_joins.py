import pytest

from natkey_dagster import run
from natkey_dagster.pipeline.stages import table_joins
from tests.wikis import LAKES, Edit, sql, wikitable, write_dump

JOINS = "SELECT page_title, section, caption, key_page_title, key_section FROM table_joins"


def listed(names):
    rows = [(f"[[{name}]]", 10 + at % 2, "fresh") for at, name in enumerate(names)]
    return "== All ==\n" + wikitable(["Lake", "Depth", "Water"], rows)


def regattas(names, first_year=1990):
    rows = [(first_year + at, name) for at, name in enumerate(names * 2)]
    return "== Races ==\n" + wikitable(["Year", "Lake"], rows).replace("\n", "\n|+ Regattas\n", 1)


@pytest.fixture
def load(tmp_path):
    days = iter(range(1, 9))

    def load(*edits):
        day = next(days)
        dump = write_dump(tmp_path / f"testwiki-2026010{day}-pages-meta-hist-incr.xml", edits)
        run(dump, home=tmp_path / "home", workers=1)
        return tmp_path / "home"

    return load


def test_joins_follow_changes_on_either_side_at_the_cost_of_the_change(load, monkeypatch):
    asked, find = [], table_joins.find_joins

    def find_joins(columns, keys):
        asked.append(set(columns["page_id"]))
        return find(columns, keys)

    monkeypatch.setattr(table_joins, "find_joins", find_joins)
    others = [f"Pond {letter * 3}" for letter in "abcdef"]
    home = load(
        Edit(1, 1, listed(LAKES)), Edit(2, 2, regattas(LAKES[:5])), Edit(3, 3, listed(others))
    )
    assert sql(home, JOINS) == [("Page 2", "Races", "Regattas", "Page 1", "All")]
    load(Edit(2, 4, regattas(LAKES[:5], first_year=1991)))
    assert asked == [{1, 2, 3}]
    load(Edit(1, 5, listed(LAKES[3:])))
    assert (asked[1:], sql(home, JOINS)) == ([{1, 2}], [])
    load(Edit(3, 6, listed(others + LAKES[:5])))
    assert sql(home, JOINS) == [("Page 2", "Races", "Regattas", "Page 3", "All")]
    load(Edit(3, 7, "No table."))
    assert sql(home, JOINS) == []
