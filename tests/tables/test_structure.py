"""Grids before furniture is removed. The expected ones are what MediaWiki and a browser make."""

import json

import pytest

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.parse import parse_grid

GRIDS = {
    "| a !! b || c": "a !! b,c",
    "! a !! b || c": "a,b,c",
    "| a\nb || c\n| d": "a b || c,d",
    "|a|||b||||c": "a,b,,c",
    "  | a\n\t| b\n |-----\n| c": "a,b/c,",
    "| a\n|-\n|-\nstray text\n| b": "a/b",
    "| align=left | a | b || [[x|y]] | z": "a | b,y | z",
    '| <span title="x|y">a</span> || b': "a,b",
    "| <nowiki>a||b</nowiki> || c": "a||b,c",
    "| a<!--\n|-\n| x --> || b<ref>x || y\n|-</ref>": "a,b",
    "| a {{!}}{{!}} b\n{{!}}-\n{{!}} align=left {{!}} c || d": "a,b/c,d",
    "| [[a || b]] || {{c || d": "[[a,b]],{{c,d",
    "| a\r\n|-\r\n| b\r": "a/b",
    '| ROWSPAN = "2px" | a || colspan=0 | b || colspan=x | c\n|-\n| d': "a,b,c/a,d,",
    "| rowspan=0 | a || b\n|-\n| c\n|-\n| d": "a,b/a,c/a,d",
    "| a || b || rowspan=2 | c\n|-\n| d": "a,b,c/d,,c",
    '| colspan="2 | a || b': "a,a,b",
    "| colspan=2 {{yes}} || b": "Yes,Yes,b",
    "| colspan=99 | a\n|-\n| b || c": "a,a/b,c",
    "| colspan=100 | a || colspan=100 | b": "a,b",
    '| style="display:none" | a || b\n|- style="display: none"\n| c': "b",
    "| a</td><td>b</td></tr><tr><td>c<td colspan=1>d": "a,b/c,d",
    "| a\n{|\n| x || y\n|-\n| z\n|} b\n| c": "a x y z b,c",
    "| a\n|-\n{|\n| x\n|}\n|-\n| lost": "a",
}


def grid(source):
    return "/".join(",".join(row.texts) for row in parse_grid(source, Dialect.of()).rows)


@pytest.mark.parametrize(("body", "expected"), GRIDS.items())
def test_wikitext_grid(body, expected):
    assert grid(f"{{|\n{body}\n|}}") == expected


def test_in_an_html_table_pipes_are_text():
    source = "<TABLE><tr><th rowspan=2\n>a<td>b || c\n| d<tr><td>[[x|e]]</td>lost</TABLE>"
    assert grid(source) == "a,b || c | d/a,e"


def test_the_shared_cases(shared, tables):
    for line in (shared / "cases/wikitext-tables.jsonl").read_text().splitlines():
        case = json.loads(line)
        pairs = zip(tables(case["wikitext"]), case["tables"], strict=True)
        found = [{name: getattr(table, name) for name in wanted} for table, wanted in pairs]
        assert found == case["tables"], case["id"]


def test_versions_share_their_unchanged_rows_even_under_a_span(table):
    old, new = (table(f"| rowspan=2 | a || 1\n|-\n| 2\n|-\n| b || {n}") for n in (3, 4))
    assert [a is b for a, b in zip(old.rows, new.rows, strict=True)] == [True, True, False]


def test_a_repeated_row_reads_by_its_place():
    assert (
        grid("{|\n|-\n| b\n|-\n| a\n{|\n|-\n| b\n|-\n| c\n|}\n|-\n| b\n|-\n| d\n|}")
        == "b/a b c/b/d"
    )
    assert grid("{|\n| rowspan=2 | a\n|-\n| b\n|-\n| b\n|-\n| c\n|}") == "a,/a,b/b,/c,"
