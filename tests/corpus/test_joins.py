import random
from collections import defaultdict

import polars as pl
import pytest

from natkey_dagster.corpus.index import LONG_COLUMN, KeyedTable, index_tables
from natkey_dagster.corpus.joins import MAX_JOINS, affected_pages, find_joins
from natkey_dagster.store.catalogue.corpus import TABLE_JOINS
from natkey_dagster.tables.table import Table

RIVERS = ["Elbe", "Oder", "Rhine", "Main", "Isar", "Lech"]
COUNTRIES = ["France", "Japan", "Brazil", "Canada", "Italy", "Spain", "Sweden", "Mexico"]
PARTIES = ["Greens", "Liberals", "Labour", "Farmers", "Pirates"]


def listing(page, cells, key=None, header="Name", name=None):
    """A table of one column, which is a "global" or "local" key or none."""
    table = Table([[cell] for cell in cells], [[header]])
    return KeyedTable(page, name or f"t{page}", table, 0 if key else None, key == "global")


def scan(rows, at_once=1000):
    def frames(columns=None, *, where=None):
        chosen = rows if where is None else rows.filter(where)
        return chosen.select(columns or pl.all()).iter_slices(at_once)

    return frames


def joins(*tables, language="en", at_once=1000):
    columns, keys = index_tables(tables, language)
    found = find_joins(columns, scan(keys, at_once))
    assert found.schema == TABLE_JOINS.types
    return found.select("table_id", "key_table_id", "containment", "shared_values").rows()


def test_a_column_refers_to_the_key_that_holds_it():
    bridges = listing(2, ["Elbe", "Elbe", "Oder", "Main", "Isar", "Nile"])
    too_few = listing(3, [*RIVERS[:4], "Po", "Don"])
    assert joins(listing(1, RIVERS, "global"), bridges, too_few) == [("t2", "t1", 0.8, 4)]


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2", "3", "4", "Total"],
        ["1990", "1991", "1992", "1993"],
        ["1990–91", "1991–92", "1992–93", "1993–94"],
        ["3 May", "May 4", "5 May 1990", "June 1990"],
        ["1st", "2nd", "3rd", "4th"],
        ["A", "B", "C", "D"],
        ["yes", "no", "maybe"],
    ],
)
def test_trivial_matches_are_left_out(cells):
    assert joins(listing(1, cells, "global"), listing(2, cells)) == []


@pytest.mark.parametrize(
    "cells", [["東京", "大阪", "津", "堺"], ["10115", "20095", "80331", "50667"]]
)
def test_other_scripts_and_codes_join(cells):
    assert joins(listing(1, cells, "global"), listing(2, cells)) == [("t2", "t1", 1.0, 4)]


def test_no_keys_or_no_tables_give_no_joins():
    assert joins(listing(1, RIVERS)) == joins() == []


@pytest.mark.parametrize("kind", ["global", "local"])
@pytest.mark.parametrize("chart_page", [1, 2])
def test_a_tours_countries_do_not_refer_to_a_charts_regions(kind, chart_page):
    tour = listing(1, COUNTRIES[:6], header="Country", name="tour")
    assert joins(tour, listing(chart_page, COUNTRIES, kind, "Region")) == []


def test_countries_are_known_in_the_wikis_language():
    names = ["Frankreich", "Brasilien", "Kanada", "Italien", "Spanien"]
    tables = listing(1, names, header="Land"), listing(2, names, "global", "Region")
    assert (len(joins(*tables)), len(joins(*tables, language="de"))) == (1, 0)


@pytest.mark.parametrize(("title", "count"), [("List of countries", 1), ("Visa rules of Ambry", 0)])
def test_they_do_refer_to_a_page_about_countries(title, count):
    others = [listing(page, COUNTRIES, "global", "Country") for page in (3, 4)]
    countries = listing(2, COUNTRIES, "global", "Country")._replace(page_title=title)
    tour = listing(1, COUNTRIES[:6], header="Country")
    assert joins(tour, countries) == [("t1", "t2", 1.0, 6)]
    from_tour = [join for join in joins(tour, countries, *others) if join[0] == "t1"]
    assert from_tour == [("t1", "t2", 1.0, 6)] * count


def test_the_local_keys_of_many_pages_share_only_a_vocabulary():
    members = listing(0, PARTIES[:4])
    elections = [listing(page, PARTIES, "local") for page in (1, 2, 3)]
    assert joins(members, elections[0]) == [("t0", "t1", 1.0, 4)]
    assert joins(members, *elections) == []


@pytest.mark.parametrize(("tables", "count"), [(2, 2), (7, 0)])
def test_the_lines_of_a_form_are_no_reference(tables, count):
    lines = ["For", "Against", "Blank", "Turnout"]
    assert len(joins(*(listing(1, lines, "local", name=f"t{n}") for n in range(tables)))) == count


@pytest.mark.parametrize("at_once", [2, 1000])
def test_the_closest_keys_are_kept_however_they_are_stored(at_once):
    keys = [
        listing(0, RIVERS + [f"brook {i}" for i in range(n)], "global", name=f"t{n}")
        for n in range(9, 0, -1)
    ]
    found = joins(listing(0, RIVERS), *keys, at_once=at_once)
    closest = [f"t{n}" for n in range(1, MAX_JOINS + 1)]
    assert [key for table, key, *_ in found if table == "t0"] == closest


def test_a_long_column_finds_its_key_through_the_ensemble(monkeypatch):
    monkeypatch.setattr("natkey_dagster.corpus.index.LONG_PROBES", 0)
    names = [f"Lake {n}" for n in range(3 * LONG_COLUMN)]
    tables = listing(1, names, "global"), listing(2, [*names[:450], *RIVERS])
    assert joins(*tables) == [("t2", "t1", 450 / 456, 450)]


@pytest.mark.parametrize("few_columns", [0, 1000])
def test_a_changed_key_changes_no_joins_but_those_of_the_affected_pages(few_columns, monkeypatch):
    monkeypatch.setattr("natkey_dagster.corpus.joins.FEW_COLUMNS", few_columns)
    for module in ("joins", "search"):
        monkeypatch.setattr(f"natkey_dagster.corpus.{module}.BUCKET_LIMIT", 2)
    dice, spared, changes = random.Random(0), 0, 0

    def drawn(page):
        cells = dice.sample([f"Lake {n}" for n in range(10)], dice.randint(4, 8))
        return listing(page, cells, dice.choice(["global", "local", None]))

    def state(tables):
        columns, keys = index_tables(tables, "en")
        by_page = defaultdict(list)
        for page, *join in find_joins(columns, scan(keys)).rows():
            by_page[page].append(join)
        return columns, keys, by_page

    tables = [drawn(page) for page in range(16)]
    _, old_keys, old = state(tables)
    for page in dice.choices(range(16), k=25):
        tables[page] = drawn(page)
        columns, keys, new = state(tables)
        changed = pl.concat([old_keys, keys]).filter(page_id=page)
        affected = {page, *affected_pages(changed, scan(columns), scan(keys))["page_id"]}
        differing = {each for each in range(16) if old[each] != new[each]}
        assert differing <= affected
        spared, changes = spared + 16 - len(affected), changes + len(differing - {page})
        old_keys, old = keys, new
    assert spared and changes
