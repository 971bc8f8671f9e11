from dataclasses import replace

import pytest

from natkey_dagster.errors import InputError
from natkey_dagster.histories.history import History
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.explain import Duplicate, explain, explain_all
from natkey_dagster.keys.features import Subject, describe
from natkey_dagster.keys.fitting import QUICK, fit_model
from natkey_dagster.keys.learning.hiding import HIDDEN_SHARES, without
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.prediction import Prediction
from natkey_dagster.pipeline.find_keys import find
from natkey_dagster.tables.table import Table

GAME_OF_THRONES = Table(
    [
        ["Season 1", "March 2, 2010", "Second half of 2010", "April 17, 2011"],
        ["Season 2", "April 19, 2011", "Second half of 2011", "April 1, 2012"],
        ["Season 3", "April 10, 2012", "July – November 2012", "March 31, 2013"],
        ["Season 4", "April 2, 2013", "July – November 2013", "April 6, 2014"],
    ],
    [["Season", "Ordered", "Filming", "First aired"]],
    page_title="Game of Thrones",
)
CAREER = Table(
    [
        ["Northfield", "2010–11", "12", "1"],
        ["Northfield", "2011–12", "30", "4"],
        ["Easton Rovers", "2011–12", "12", "1"],
        ["Easton Rovers", "2012–13", "30", "0"],
    ],
    [["Club", "Season", "Apps", "Goals"]],
)
NUMBERS = Table([["4", "4"], ["4", "7"], ["4", "4"], ["4", "7"], ["4", "4"], ["4", "4"]])


def predict(*tables, min_precision=None):
    features = describe([Subject.of(table) for table in tables])
    return KeyModel.shipped().predict(features, len(tables), min_precision)


def explained(table):
    return explain(Subject.of(table), describe([Subject.of(table)]), KeyModel.shipped())


def test_figure_1_has_the_local_key_season():
    (prediction,) = predict(GAME_OF_THRONES)
    assert (prediction.key.columns, prediction.key.kind) == ((0,), "local")
    assert (prediction.local_key.columns, prediction.global_key) == ((0,), None)
    assert explained(GAME_OF_THRONES).context == {"page_title": "Game of Thrones"}


def test_keys_of_one_column_of_two_and_none(films):
    film, career, numbers, empty = predict(films, CAREER, NUMBERS, Table([]))
    assert (film.key.columns, film.key.kind, career.key.columns) == ((1,), "global", (0, 1))
    assert film.uncertainty == pytest.approx(1 - film.key.probability)
    assert (numbers[:3], empty) == ((None, None, None), Prediction())


def test_a_prediction_depends_on_neither_the_batch_nor_the_order_of_rows(films):
    tables = [films, CAREER, GAME_OF_THRONES]
    shuffled = describe([Subject.of(table) for table in tables]).sample(
        fraction=1, shuffle=True, seed=0
    )
    assert KeyModel.shipped().predict(shuffled, 3) == [predict(table)[0] for table in tables]


def test_a_higher_precision_only_takes_keys_away(small_base):
    usual, careful = (
        KeyModel.shipped().predict(small_base.features, len(small_base), precision)
        for precision in (None, 0.95)
    )
    assert all(new.key in (None, old.key) for old, new in zip(usual, careful, strict=True))
    assert 0 < sum(bool(each.key) for each in careful) < sum(bool(each.key) for each in usual)
    with pytest.raises(InputError, match="between 0 and 1"):
        predict(CAREER, min_precision=90)


def test_a_precision_of_90_percent_leaves_keys_of_each_kind(small_base):
    careful = KeyModel.shipped().predict(small_base.features, len(small_base), 0.9)
    assert any(each.global_key for each in careful) and any(each.local_key for each in careful)


def test_hiding_every_part_gives_the_features_of_the_bare_table(films, evolving):
    marked = replace(films, markup=[[None] * 4] * 4, text_before="Her roles:")
    features = describe([Subject.of(marked)])
    for part in HIDDEN_SHARES:
        features = without(features, part)
    bare = describe([Subject.of(Table(films.rows, films.header))])
    assert features.drop("history").equals(bare.drop("history"))


def test_the_shipped_model_is_that_of_the_shipped_features(films):
    examples = Examples.shipped()
    assert KeyModel.shipped().about["data_version"] == examples.version
    assert examples.features.schema == describe([Subject.of(films)]).schema


def test_fitting_is_repeatable_and_a_saved_model_is_the_same(small_base, tmp_path):
    model = fit_model(small_base, QUICK)
    fit_model(small_base, QUICK).save(tmp_path)
    loaded = KeyModel.load(tmp_path)
    assert loaded.id == model.id != KeyModel.shipped().id
    arguments = small_base.features, len(small_base)
    assert loaded.predict(*arguments) == model.predict(*arguments)


def test_a_damaged_or_later_model_is_refused_by_name(tmp_path):
    model = KeyModel.shipped()
    replace(model, about=model.about | {"format": 99}).save(tmp_path)
    with pytest.raises(InputError, match=r"model\.npz.*Upgrade natkey"):
        KeyModel.load(tmp_path)
    (tmp_path / "model.npz").write_bytes(b"PK not an archive")
    with pytest.raises(InputError, match=r"model\.npz: cannot be read"):
        KeyModel.load(tmp_path)


def test_an_explanation_names_the_rows_that_break_uniqueness(films):
    more = [[str(2005 + n), f"Harbour Story {n}", "Ida", ""] for n in range(12)]
    explanation = explained(replace(films, rows=[*films.rows, films.rows[1], *more]))
    assert explanation.key.columns == (1,)
    assert explanation.duplicates == [Duplicate(("Winter Orchard",), (1, 4))]
    assert "It has 16 different values in 17 rows." in explanation.reasons


def test_explanations_in_a_batch_agree_with_the_predictions(films):
    tables = [replace(films, kind="layout"), NUMBERS, CAREER, GAME_OF_THRONES]
    subjects = [Subject.of(table) for table in tables]
    explanations = explain_all(subjects, describe(subjects), KeyModel.shipped())
    assert [each.prediction for each in explanations] == predict(*tables)
    assert "layout" in explanations[0].reasons[0]
    assert "No candidate is likely enough" in explanations[1].reasons[0]
    chances = [key.probability for key in (explanations[3].key, *explanations[3].runners_up)]
    assert len(chances) > 1 and chances == sorted(chances, reverse=True)


def test_explaining_scores_each_table_once(films, monkeypatch):
    calls, chances = [], KeyModel.chances
    monkeypatch.setattr(
        KeyModel, "chances", lambda *given, **named: calls.append(1) or chances(*given, **named)
    )
    (finding,) = find([(films, History.of(films))], KeyModel.shipped(), explain=True)
    assert (finding.prediction.key.columns, len(calls)) == ((1,), 1)
