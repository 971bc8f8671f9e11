import random

import pytest

from benchmarks.tables.fuzz import is_scanned_as_if_alone, random_history
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext import stretches
from natkey_dagster.tables.wikitext.marks import Marks
from natkey_dagster.tables.wikitext.page import read_wikitext
from natkey_dagster.tables.wikitext.scan import Scanner, scan

TABLE = "{|\n| oak\n|}"


def sources(page):
    return [span.source for span in scan(page, Dialect.of())]


def test_spans_know_their_line_and_section():
    page = (
        f"{TABLE}\n== [[Tree|Trees]] ==\n<!--\n== Hidden ==\n-->\n{TABLE}\n=== ''Old'' ===\n{TABLE}"
    )
    tables = read_wikitext(page, Dialect.of())
    assert [(each.line, each.section) for each in tables] == [(1, ""), (8, "Trees"), (12, "Old")]
    assert sources(page) == [TABLE] * 3


@pytest.mark.parametrize("lead", ["  ", "::", ": ", "<!-- a\nb -->", "<onlyinclude>"])
def test_a_table_opens_after_indentation(lead):
    assert sources(f"Text.\n{lead}{TABLE}") == [TABLE]


@pytest.mark.parametrize(
    "page",
    ["x %s", "<!--\n%s\n-->", "<!-- unclosed\n%s", "<nowiki>\n%s</nowiki>", "<PRE>\n%s\n</pre>"],
)
def test_what_mediawiki_shows_as_no_table_is_none(page):
    assert sources(page % TABLE) == []


def test_an_unclosed_nowiki_hides_nothing():
    assert sources(f"<nowiki>\n{TABLE}") == [TABLE]


def test_nested_tables_follow_their_parent():
    outer = f"{{|\n|\n{TABLE}\n| <table><tr><td>elm</table>\n|}}"
    assert sources(outer) == [outer, TABLE, "<table><tr><td>elm</table>"]


def test_the_end_of_a_template_does_not_end_the_table():
    page = "{|\n| {{cite web\n|title=a\n|}}\n|-\n| b\n|}"
    assert sources(page + "\nText.") == [page]


def test_a_table_can_end_together_with_its_template():
    assert sources(f"{{{{box|x=\n{TABLE}}}}}\nText.") == [TABLE]


def test_an_unknown_closer_ends_a_table_that_would_stay_open(tables):
    first, second = tables(f"{{|\n| ash\n{{{{Tree list end|a}}}}\nText.\n{TABLE}")
    assert (first.rows, second.rows) == ([["ash"]], [["oak"]])


RUN = "{{trees start}}\n{{tree|\n{{oak}}}}\n\n|-\n| elm\nand ash\n{{trees stop}}"


def test_a_run_of_calls_and_rows_is_one_source():
    assert sources(f"Text.\n<center>{RUN}\n\nText.\n{TABLE}") == [RUN, TABLE]


@pytest.mark.parametrize(
    "page",
    [
        "{{Infobox tree\n| leaves =\n{{leaf}}\n}}",
        "{{cite web|title=a}}\n{{Tree-stub}}\n{{DEFAULTSORT:Oak}}",
        "{{Overgrown|section|date=May 2020}}",
        "{{tree}} begins a sentence, and {{tree}}",
        "== External links ==\n{{Trees of Europe}}",
    ],
)
def test_calls_that_make_no_table_are_not_kept(page):
    assert sources(page) == []


def test_an_unknown_opener_begins_the_rows_before_a_stray_closer(tables):
    (found,) = tables("Text.\n{{Tree header|wide=yes}}\n|-\n| oak || 30\n|-\n| elm || 25\n|}")
    assert (found.line, found.rows) == (2, [["oak", "30"], ["elm", "25"]])


def test_neighbours_are_the_visible_paragraphs():
    page = (
        f"Far.\n\nSee [[Oak|oaks]].<ref>No.</ref>\n\n{TABLE}\nThey ''grow''.\n== Next ==\n{TABLE}"
    )
    first, second = read_wikitext(page, Dialect.of())
    assert (first.text_before, first.text_after) == ("See oaks.", "They grow.")
    assert (second.text_before, second.text_after) == ("", "")


@pytest.mark.parametrize("lead", ["", "{|", "{| ", '{| class="wide" ', "{| {{prettytable}} "])
def test_an_opener_on_the_line_of_a_table_is_its_header(tables, lead):
    inner = lead + "{{MedalistTable|type=Race}}\n|-\n| Mile || Ola || Nils || Ute\n|}"
    first, second = tables(f"{inner}\nText.\n{TABLE}")
    assert (first.column_names, len(first.rows)) == (["Race", "Gold", "Silver", "Bronze"], 1)
    assert second.rows == [["oak"]]
    outer, _ = tables(f"{{|\n|\n{inner}\n| elm\n|}}")
    assert outer.rows[0][1:] == ["elm"]


@pytest.mark.parametrize("prose_length", [1, 1000])
def test_the_revision_before_never_changes_a_scan(monkeypatch, prose_length):
    monkeypatch.setattr(stretches, "_PROSE_LENGTH", prose_length)
    generator = random.Random(0)
    for _ in range(2000):
        history = list(random_history(generator))
        assert all(map(is_scanned_as_if_alone, history)), history


def test_only_the_changed_lines_are_scanned_again(monkeypatch):
    scanner, page = Scanner(Dialect.of()), f"{TABLE}\n%s\n{TABLE}\nEnd."
    scanner.scan(page % "== Old ==")
    read, find = [], Marks.find
    monkeypatch.setattr(Marks, "find", lambda marks, text: read.append(text) or find(marks, text))
    _, (_, second) = scanner.scan(page % "== New ==\nText.")
    assert (read, second.line, second.heading) == (["== New ==\nText.\n"], 6, " New ")
