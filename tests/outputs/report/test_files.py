import json
from dataclasses import replace

import polars as pl
import pytest
from lxml import html

from natkey_dagster.errors import InputError
from natkey_dagster.histories.changes import Change, Edit
from natkey_dagster.histories.history import History, Version
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.outputs.report import terms
from natkey_dagster.outputs.report.steps import steps_of
from natkey_dagster.outputs.report.terms import Terms, words_of
from natkey_dagster.tables.table import Table
from tests.outputs.report.wiki import TOWNS

TEXTS = ["Łódź", "İstanbul, Straße", "ΟΔΟΣ", "東京タワー 2", "#", "ﬁ ²", "서울", "𠮷 﨎", ""]


def reasons(report, page_id):
    page = html.fromstring((report / f"pages/testwiki-{page_id}.html").read_bytes())
    return page.find(".//aside").text_content()


def test_reasons_are_the_models_or_the_label(report):
    assert "3 rows" in reasons(report, 5)
    assert "A label" in reasons(report, 1)


def test_keys_of_an_earlier_model_are_explained_too(natkey, tmp_path, monkeypatch):
    later = replace(KeyModel.shipped(), about=KeyModel.shipped().about | {"id": "later"})
    assert later.id != KeyModel.shipped().id
    monkeypatch.setattr("natkey_dagster.outputs.report.site.active_key_model", lambda _: later)
    natkey("report", tmp_path, "--pages", "Cups")
    assert "4 rows" in reasons(tmp_path, 4)


def test_only_logged_rows_count_as_edited_where_the_reader_changes():
    old = Version(Table([["Mere", "{{n|3}}"], ["Tarn", "4"]]), (0, 1), end_revision_id=2)
    new = Version(Table([["Mere", "3"], ["Tarn", "5"]]), (0, 1), 1, revision_id=2, reader=2)
    edits = [Edit(2, 0, "", [Change("cell_changed", 1, entity=1)])]
    steps = steps_of(History("lakes", [old, new]), edits)
    assert [(step.kind, step.edited) for step in steps] == [("edit", None), ("edit", [1])]


def test_the_scripts_mark_only_those_rows(page, visit):
    visit(TOWNS)
    names = {"cells": [["names", ["Lake", "Depth"]], [0, ["Mere", "{{n|3}}"]], [1, ["Tarn", "4"]]]}
    first = names | {"columns": [0, 1], "order": [0, 1]}
    second = {"edited": [1], "cells": [["names", {1: "Deep"}], [0, {1: "3"}], [1, {1: "5"}]]}
    changes = """deltas => {
        const [before, after] = statesOf(JSON.parse(deltas));
        return [...changesOf(compared(asReadNow(before, after), after))].map(each => each.cell);
    }"""
    assert page.evaluate(changes, json.dumps([first, second])) == ["5"]


def test_the_scripts_fold_words_as_the_index_does(page, visit):
    visit()
    words = pl.select(words_of(pl.lit(pl.Series(TEXTS)))).to_series().to_list()
    assert words[:2] == [["lodz"], ["istanbul", "strasse"]]
    assert page.evaluate("texts => texts.map(wordsOf)", TEXTS) == words


def test_terms_are_split_into_pieces_in_the_order_of_javascript(tmp_path, monkeypatch):
    monkeypatch.setattr(terms, "PIECE_CHARACTERS", 40)
    monkeypatch.setattr(terms, "TEXTS_AT_ONCE", 4)
    index = Terms()
    for table in (3, 4, 9):
        index.add(table, TEXTS)
    firsts = index.write(tmp_path, "field")
    files = [tmp_path / f"field-{number}.js" for number in range(len(firsts))]
    pieces = [json.loads(file.read_bytes()[len("piece(") : -len(");\n")]) for file in files]
    assert len(pieces) > 3
    assert [piece[0][0] for piece in pieces] == firsts
    gaps = {term: gaps for piece in pieces for term, gaps in piece}
    assert list(gaps) == sorted(gaps, key=lambda term: term.encode("utf-16-be"))
    assert gaps["istanbul strasse"] == gaps["strasse"] == [3, 1, 5]


def test_the_report_is_the_same_every_time(natkey, wide_home, report, tmp_path):
    natkey("report", tmp_path, home=wide_home)
    for path in report.rglob("*.*"):
        assert (tmp_path / path.relative_to(report)).read_bytes() == path.read_bytes()


def test_a_report_on_a_page_without_tables_is_empty(natkey, tmp_path):
    assert "tables: 0" in natkey("report", tmp_path, "--pages", "Prose").stderr
    assert (tmp_path / "index.html").exists()


def test_someone_elses_index_is_left_alone(natkey, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="natkey did not write it"):
        natkey("report", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
