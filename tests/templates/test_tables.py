import json

import pytest
from typer.testing import CliRunner

import natkey_dagster as natkey
from benchmarks.templates.mediawiki import write_dump
from natkey_dagster.cli.main import app
from natkey_dagster.errors import InputError
from natkey_dagster.histories import dump
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.page import read_wikitext
from natkey_dagster.tables.wikitext.sources import read_source
from natkey_dagster.templates.pages import WikiTemplates

HEAD = '{| class="wikitable"\n! Tree !! Height'
LIST = """return {main = function(frame)
    local root = mw.html.create('table')
    root:tag('tr'):tag('th'):wikitext('Tree'):done():tag('th'):wikitext('Height')
    for _, name in ipairs(frame:getParent().args) do
        root:tag('tr'):tag('td'):wikitext(name):done():tag('td'):wikitext(#name)
    end
    return '<div>' .. tostring(root) .. '</div>'
end}"""
PAGES = {
    "Template:Top": HEAD,
    "Template:Row": "|-\n| {{{1}}} || {{metres|{{{2}}}}}",
    "Template:Metres": "{{{1}}} m",
    "Template:Stop": "|}",
    "Template:Trees footer": "|-\n| yew || 9 m\n|}",
    "Template:Trees": "{{#invoke:Trees|main}}",
    "Module:Trees": LIST,
    "Template:Tall": 'style="color:red" | tall',
    "Template:Steckbrief": '{| class="infobox"\n| {{#invoke:Trees|main}}\n|}',
    "Template:Links": "{{Navbox|{{trees}}}}",
    "Template:Motto": "{{#invoke:Motto|main}}",
    "Module:Motto": "error('never run')",
    "Oaks": "Text.\n<onlyinclude>{{trees|oak}}</onlyinclude>",
}
OAK, ELM, YEW = ["oak", "30 m"], ["elm", "25 m"], ["yew", "9 m"]
TABLES = {
    "{{top}}\n{{row|oak|30}}\n\n{{row|elm|25}}\n{{stop}}": [(1, [OAK, ELM])],
    "{{top}}\n{{row|oak|30}}\n|-\n| elm || 25 m\n|}": [(1, [OAK, ELM])],
    "{{top}}\n|-\n| oak || {{metres|30}}\n{{stop}}\nText.": [(1, [OAK])],
    HEAD + "\n{{row|oak|30}}\n{{trees footer}}\nText.": [(1, [OAK, YEW])],
    HEAD + "\n{{row|oak|30}}\n{{stop}}\nText.\n" + HEAD + "\n{{row|elm|25}}\n|}": [
        (1, [OAK]),
        (6, [ELM]),
    ],
    HEAD + "\n|-\n| oak || {{tall}}\n|}": [(1, [["oak", "tall"]])],
    "{{motto}}\n{{trees|oak<!--\n-->}}\n{{trees|lime}}": [
        (2, [["oak", "3"]]),
        (4, [["lime", "4"]]),
    ],
    "{|\n|\n{{trees|lime}}\n|\n" + HEAD + "\n{{row|oak|30}}\n|}\n|}": [
        (3, [["lime", "4"]]),
        (5, [OAK]),
    ],
    "Text.\n{{:Oaks}}": [(2, [["oak", "3"]])],
}


@pytest.mark.parametrize(("page", "expected"), TABLES.items())
def test_the_tables_that_templates_make(page, expected):
    found = read_wikitext(page, Dialect.of("xx"), WikiTemplates(PAGES))
    assert [(table.line, table.rows) for table in found if table.kind == "data"] == expected


def test_boxes_and_calls_without_tables_are_not_run():
    reading = read_source(
        "{{motto}}\n{{steckbrief}}\n{{links}}", Dialect.of(), WikiTemplates(PAGES)
    )
    assert (reading.tables, reading.fallbacks) == ([], {})
    assert "Module:Motto" in reading.templates
    assert "Module:Trees" not in reading.templates


def test_rows_by_rule_get_a_table_by_rule():
    templates = WikiTemplates({"Template:Episode table": "<table>{{{episodes}}}</table>"})
    source = "{{Episode table|overall=|title=|episodes={{Episode list|EpisodeNumber=1|Title=Up}}}}"
    reading = read_source(source, Dialect.of(), templates)
    assert reading.tables[0].rows == [["1", '"Up"']]
    assert ("Template:Episode table", "missing Template:Episode list") in reading.fallbacks


@pytest.mark.parametrize("window", [0, dump.WINDOW])
@pytest.mark.parametrize("order", [1, -1])
def test_templates_may_stand_anywhere_in_a_dump(tmp_path, monkeypatch, window, order):
    monkeypatch.setattr(dump, "WINDOW", window)
    pages = dict([("Limes", "{{trees|lime}}"), ("Elms", "{{:Oaks}}"), *PAGES.items()][::order])
    tables = natkey.read_tables(write_dump(tmp_path / "dump.xml", pages))
    found = {table.page_title: table.rows[0][0] for table in tables}
    assert found == {"Limes": "lime", "Elms": "oak", "Oaks": "oak"}


@pytest.mark.parametrize("command", ["tables", "keys"])
@pytest.mark.parametrize("name", ["page.wiki", "page.xml"])
def test_templates_may_come_from_another_dump(tmp_path, command, name):
    templates, page = write_dump(tmp_path / "templates.xml", PAGES), tmp_path / name
    text = "{{trees|lime|ash|poplar}}"
    page.write_text(text) if name == "page.wiki" else write_dump(page, {"Page": text})
    arguments = [command, str(page), "--templates", str(templates), "--format", "jsonl"]
    (line,) = CliRunner().invoke(app, arguments).stdout.splitlines()
    assert "Tree" in json.dumps(json.loads(line))
    assert natkey.read_tables(page) == []
    assert len(natkey.read_tables(page, templates=templates)) == 1


def test_templates_that_are_no_dump_are_refused(tmp_path):
    (page := tmp_path / "page.wiki").write_text("Text.")
    with pytest.raises(InputError, match=r"page\.wiki: templates must come as a MediaWiki dump"):
        natkey.read_tables(page, templates=page)
