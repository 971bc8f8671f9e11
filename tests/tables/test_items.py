import pytest

from natkey_dagster.tables.html import read_html
from natkey_dagster.tables.table import Item

OAK, ELM = Item("Oak", "Red oak"), Item("elm")
LINK = '<a href="/wiki/Red_oak">Oak</a>'


@pytest.fixture
def cell(table):
    def read(source, is_html=False):
        if is_html:
            found = next(read_html(f"<table><tr><th>A<th>B<tr><td>x<td>{source}</table>"))
        else:
            found = table(f"! A !! B\n|-\n| x\n|{source}")
        return found.rows[0][1], found.markup[0][1]

    return read


@pytest.mark.parametrize(
    "source",
    [
        "[[red oak|Oak]]<br />elm",
        "'''[[red oak|Oak]],<br>elm'''<br>",
        "\n* [[red oak|Oak]]\n* elm",
        "[[red oak|Oak]]\nelm",
        "<ul><li>[[red oak|Oak]]</li><li>elm</li></ul>",
        "{{ubl|[[red oak|Oak]]|elm}}",
        "{{hlist|[[red oak|Oak]]|elm}}",
        "{{plainlist|\n* [[red oak|Oak]]\n* elm\n}}",
    ],
)
def test_lines_and_list_items_are_kept_with_their_links(cell, source):
    assert cell(source)[1].items == (OAK, ELM)


@pytest.mark.parametrize("source", [f"{LINK}<br>elm", f"<ul><li>{LINK}<li>elm</ul>"])
def test_html_has_the_same_items(cell, source):
    text, markup = cell(source, is_html=True)
    assert (text, markup.items) == ("Oak elm", (OAK, ELM))


@pytest.mark.parametrize(
    "source", ["[[Oak|red<br>oak]]", "[[File:a.png]]<br>[[Oak]]", "\n[[Oak]] and\nelm"]
)
def test_one_line_has_no_items(cell, source):
    assert cell(source)[1].items == ()


@pytest.mark.parametrize(
    ("source", "linked"),
    [
        ("[[red oak|Oak]]", [OAK]),
        ("''[[oak]]s''", [Item("oaks", "Oak")]),
        ("An [[red oak|Oak]] tree", [OAK]),
        ("[[Trees#Red_oak|''Oak'']]", [Item("Oak", "Trees#Red oak")]),
        ('<a href="./Trees#Red_oak">Oak</a> tree', [Item("Oak", "Trees#Red oak")]),
    ],
)
def test_a_link_has_its_words_and_its_section(cell, source, linked):
    text, markup = cell(source, is_html="href" in source)
    assert list(markup.linked(text)) == linked
    assert list(markup.links) == [link.page for link in linked]
