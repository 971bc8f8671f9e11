from dataclasses import replace

from natkey_dagster.histories.history import History
from natkey_dagster.keys.explain import Duplicate, explain_newest
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.tables.table import Table

MORE = [[str(2005 + n // 2), f"Harbour Story {n}", "Ida", ""] for n in range(12)]


def explained(table, model=None):
    history = History.of(table) if isinstance(table, Table) else table
    return explain_newest([history], model or KeyModel.shipped())[0]


def test_an_explanation_names_the_rows_that_break_uniqueness(films):
    explanation = explained(replace(films, rows=[*films.rows, films.rows[1], *MORE]))
    assert explanation.key.columns == (1,)
    assert explanation.duplicates == [Duplicate(("Winter Orchard",), (1, 4))]
    assert "It has 16 different values in 17 rows." in explanation.reasons


def test_reasons_are_about_the_newest_version_though_a_longer_one_was_judged(films, evolving):
    newest = [*films.rows, ["2009", *films.rows[1][1:]]]
    explanation = explained(
        evolving((films.rows + MORE, (0, 1, 2, 3)), (newest, (0, 1, 2, 3))).history
    )
    said = " ".join(explanation.reasons)
    assert explanation.duplicates == [Duplicate(("Winter Orchard",), (1, 4))]
    assert "apart" not in said
    assert all(
        each in said for each in ("4 different values in 5", "1 of the 2 versions", "longest")
    )


def test_only_a_table_with_a_header_is_said_to_have_a_telling_one(films):
    assert "such a header" in " ".join(explained(films).reasons)
    bare = explained(replace(films, header=[]))
    assert bare.key and "header" not in " ".join(bare.reasons)


def test_a_carried_label_is_given_as_the_reason_and_a_local_key_has_its_context(films):
    explanation = explained(
        films, KeyModel.shipped().following([replace(films, local_keys=[[0, 2]])])
    )
    assert explanation.reasons[0] == "A table with these headers was labelled so."
    assert explanation.runners_up[0].columns == (1,)
    assert explanation.context == {"page_title": "An actor", "section": "Filmography"}


def test_explanations_in_a_batch_agree_with_the_predictions(films):
    tables = [replace(films, kind="layout"), Table([["4", "4"], ["4", "7"]] * 4), films]
    model = KeyModel.shipped()
    explanations = explain_newest(list(map(History.of, tables)), model)
    predictions = model.predict(describe(list(map(PredictionTarget.of, tables))), 3)
    assert [each.prediction for each in explanations] == predictions
    assert "layout" in explanations[0].reasons[0]
    assert "No set of columns" in explanations[1].reasons[0]
