from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.tables.fuzz import FRAMES, MARKS
from natkey_dagster.errors import LimitError
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.html import read_html
from natkey_dagster.tables.memo import Memo
from natkey_dagster.tables.wikitext.cells import render_cell
from natkey_dagster.tables.wikitext.lines import split_cells, split_data_lines
from natkey_dagster.tables.wikitext.page import read_wikitext
from natkey_dagster.tables.wikitext.parse import parse_grid
from natkey_dagster.tables.wikitext.preprocess import escape


def joined(marks):
    return st.lists(st.sampled_from(marks), max_size=30).map("".join)


@settings(max_examples=400)
@given(st.sampled_from([*FRAMES, "<table><tr><td>%s"]), joined(MARKS))
def test_any_page_gives_rectangular_tables(frame, text):
    with suppress(LimitError):
        for table in [*read_wikitext(frame % text, Dialect.of()), *read_html(frame % text)]:
            assert {len(row) for row in table.header + table.rows + table.markup} <= {table.width}
            assert len(table.markup) == len(table.rows) > max(table.total_rows, default=-1)


@given(st.lists(st.lists(joined(list("a|!{}[]<>'=-")), min_size=2, max_size=2), max_size=4))
def test_escaped_text_comes_back_from_wikitext_and_html_tags(rows):
    wikitext = "".join(f"\n|-\n| {escape(a)} || {escape(b)}" for a, b in rows)
    tags = "".join(f"<tr><td>{escape(a)}<td>{escape(b)}" for a, b in rows)
    for source in (f"{{|{wikitext}\n|}}", f"<table>{tags}</table>"):
        assert [row.texts for row in parse_grid(source, Dialect.of()).rows] == rows


@settings(max_examples=500)
@given(joined(["a", "B c", " ", "'", "''", "'''", "[[a]]", "[[b c|d]]", "[[ e]]", "[[f'|g']]"]))
def test_the_short_cut_for_simple_cells_changes_nothing(text):
    assert render_cell(text, Dialect.of()) == render_cell(f"<span>{text}", Dialect.of())


@given(joined(["a", "|", "||", "\n|", "\n", " ", "!"]))
def test_the_short_cut_for_data_lines_changes_nothing(text):
    one_by_one = [cell for line in text.split("\n|") for cell in split_cells(line, False)]
    at_once = split_data_lines(text) or one_by_one
    assert list(map(str.strip, at_once)) == list(map(str.strip, one_by_one))


def test_a_memo_stays_within_its_capacity():
    memo = Memo(str.upper, capacity=1000)
    assert [memo[f"a{n}"] for n in range(100)] == [f"A{n}" for n in range(100)]
    assert len(memo) <= 10


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("{|\n|\n" * 101, "nested tables"),
        ("{|\n" + "|colspan=1000|b\n" * 2001, "cells in a table"),
        ("{|\n" + "|a\n" * 2000 + "|-\n|a\n" * 2000, "cells in a table"),
        ("{|\n|colspan=1000|" + "a" * 300_000, "characters in a table"),
        ("{|\n|" + "{{" * 500 + "a" + "}}" * 500, "templates open at once"),
        ("{|\n|" + "{{flag|" * 60 + "a" + "}}" * 60, "characters from a template"),
        (" " * 20_000_001, "characters in a page"),
    ],
    ids=range(7),
)
def test_pathological_pages_are_refused(tables, page, cause):
    with pytest.raises(LimitError, match=cause):
        tables(page)


def test_templates_may_nest_up_to_the_limit():
    assert render_cell("{{nowrap|" * 100 + "a" + "}}" * 100, Dialect.of())[0] == "a"
