"""A home reads its stored sources with whatever templates it has, whenever they come."""

from natkey_dagster import connect
from tests.wikis import Edit

PAGE = "Text.\n{{tarns top}}\n{{tarn|Blea|4}}\n{{tarn|Red|%d}}\n|}\nMore text."


def template(revision_id, name, text):
    return Edit(len(name) + 100, revision_id, text, f"Template:{name}", namespace=10)


def rows(home, query):
    with connect(home) as database:
        return database.sql(query).fetchall()


def test_later_templates_make_and_remake_tables_but_edit_no_rows(deliver, home):
    cells = 'SELECT DISTINCT "text" FROM table_cells WHERE "text" LIKE \'%4%\''
    changes = "SELECT revision_id FROM row_changes WHERE change = 'cell_changed'"
    deliver(1, Edit(1, 1, PAGE % 7), Edit(1, 2, PAGE % 8))
    assert rows(home, cells) == []

    top = template(3, "Tarns top", "{|\n! Tarn !! Depth")
    deliver(2, top, template(4, "Tarn", "|-\n| {{{1}}} || {{deep|{{{2}}}}}"))
    assert rows(home, cells) == [("{{Deep|4}}",)]
    assert rows(home, "SELECT template, reason FROM template_fallbacks") == [
        ("Template:Deep", "missing")
    ]

    deliver(3, Edit(200, 5, "{{{1}}} m", "Template:Deep", namespace=10))
    assert rows(home, cells) == [("4 m",)]
    assert rows(home, changes) == [(2,)]
    assert rows(home, "SELECT * FROM template_fallbacks") == []
