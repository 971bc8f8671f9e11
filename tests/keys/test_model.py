from dataclasses import replace
from itertools import permutations

import pytest

from natkey_dagster.errors import InputError
from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.evaluation.references import FROM_CORPUS
from natkey_dagster.keys.examples import Examples
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.fitting import fit_model
from natkey_dagster.keys.learning.hyperparameters import QUICK
from natkey_dagster.keys.learning.variation import HIDDEN_SHARES, without
from natkey_dagster.keys.model import KeyModel
from natkey_dagster.keys.prediction import Prediction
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
    features = describe([PredictionTarget.of(table) for table in tables])
    return KeyModel.shipped().predict(features, len(tables), min_precision)


def test_figure_1_has_the_local_key_season():
    (prediction,) = predict(GAME_OF_THRONES)
    assert (prediction.key.columns, prediction.key.kind) == ((0,), "local")
    assert (prediction.local_key.columns, prediction.global_key) == ((0,), None)


def test_keys_of_one_column_of_two_and_none(films):
    film, career, numbers, empty = predict(films, CAREER, NUMBERS, Table([]))
    assert (film.key.columns, film.key.kind, career.key.columns) == ((1,), "global", (0, 1))
    assert film.uncertainty == pytest.approx(1 - film.key.probability)
    assert (numbers[:3], empty) == ((None, None, None), Prediction())


def test_a_short_table_gets_the_key_that_longer_ones_like_it_need(key_of):
    rows = [
        ["2011", "Harbour Film Awards", "Best Actress", "Won"],
        ["2013", "Tessel Critics Awards", "Best Supporting Actress", "Nominated"],
        ["2016", "Orrin Screen Awards", "Best Performance", "Won"],
    ]
    assert key_of(Table(rows, [["Year", "Award", "Category", "Result"]])) == (0, 1, 2)


def test_the_order_of_the_columns_does_not_matter_to_an_obvious_key(films, key_of):
    for order in permutations(range(4)):
        header, rows = (
            [[row[at] for at in order] for row in each] for each in (films.header, films.rows)
        )
        assert key_of(replace(films, header=header, rows=rows)) == (order.index(1),)


def test_columns_that_leave_many_rows_alike_are_never_the_key(small_base):
    described = small_base.described
    predictions = KeyModel.shipped().predict(small_base.features, len(small_base))
    keys = [predictions[target].key for target in described.targets]
    sets = Candidates.listed(described, [[key.columns if key else (0,)] for key in keys])
    repeats = (sets.rows - sets.distinct)[[key is not None for key in keys]]
    assert ((repeats <= 1) | (repeats <= 0.15 * sets.rows[[key is not None for key in keys]])).all()


def test_things_with_names_are_global():
    planets = [["Mercury", "4,879", "0"], ["Venus", "12,104", "0"], ["Mars", "6,779", "2"]]
    programs = [["Emacs", "GPL", "1985"], ["Vim", "Vim", "1991"], ["Kate", "GPL", "2000"]]
    tables = (
        Table(planets, [["Name", "Diameter", "Moons"]]),
        Table(programs, [["Name", "Licence", "Year"]]),
    )
    assert [each.key.kind for each in predict(*tables)] == ["global", "global"]


def test_a_transposed_table_gets_its_key_row():
    rows = [
        ["Founded", "1871", "1902", "1899"],
        ["Ground", "Mill Lane", "Fen Park", "The Oval"],
        ["Capacity", "12,400", "8,150", "21,000"],
        ["Win rate", "41%", "38%", "55%"],
    ]
    turned, upright = predict(Table(rows, [["", "Northfield", "Easton", "Orrin"]]), CAREER)
    assert (turned[-2:], upright[-2:]) == (("transposed", -1), ("upright", None))


def test_a_prediction_depends_on_neither_the_batch_nor_the_order_of_rows(films):
    tables = [films, CAREER, GAME_OF_THRONES]
    shuffled = describe([PredictionTarget.of(table) for table in tables]).sample(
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
    features = describe([PredictionTarget.of(marked)])
    for part in HIDDEN_SHARES:
        features = without(features, part)
    bare = describe([PredictionTarget.of(Table(films.rows, films.header))])
    assert features.equals(bare)


def test_the_shipped_model_is_that_of_the_shipped_features(films):
    examples = Examples.shipped()
    assert KeyModel.shipped().about["data_version"] == examples.version
    assert (
        examples.features.drop(FROM_CORPUS).schema == describe([PredictionTarget.of(films)]).schema
    )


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
