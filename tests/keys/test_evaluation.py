from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone

from natkey_dagster.errors import InputError
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.evaluation.baselines import BASELINES
from natkey_dagster.keys.evaluation.estimators import KeyEstimator
from natkey_dagster.keys.evaluation.neighbours import Neighbours
from natkey_dagster.keys.evaluation.plan import Plan
from natkey_dagster.keys.evaluation.protocols import PROTOCOLS, assign_folds, cross_validate
from natkey_dagster.keys.evaluation.statistics import arity_distribution, gain_ratio
from natkey_dagster.keys.evaluation.table_one import (
    FAMILIES,
    families_of,
    paper_candidates,
    table_one,
)
from natkey_dagster.keys.examples import AUTHORS, HISTORIES, Examples
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.labels import Label, LabelSet
from natkey_dagster.keys.learning.hyperparameters import QUICK
from natkey_dagster.keys.scoring import Picks, f1_of
from natkey_dagster.tables.table import Table

PICKS = Picks.judged(
    [(0,), (1,), (0,), (0,), (0,), ()],
    np.array([0.9, 0.8, 0.7, 0.6, 0.2, 0.0]),
    [{(0,), (2,)}, {(0,)}, {(0,)}, set(), {(0,)}, set()],
)


def test_a_wrong_pick_is_also_a_miss_only_in_strict_scoring():
    assert PICKS.outcomes(0.5, strict=False).sum(axis=1).tolist() == [2, 2, 1]
    assert PICKS.outcomes(0.5, strict=True).sum(axis=1).tolist() == [2, 2, 2]


@pytest.mark.parametrize("strict", [True, False])
def test_the_curve_has_the_score_of_each_threshold(strict):
    curve = PICKS.curve(strict)
    assert curve.threshold.tolist() == [0.9, 0.8, 0.7, 0.6, 0.2]
    assert curve.f1 == pytest.approx([f1_of(PICKS.outcomes(t, strict)) for t in curve.threshold])
    assert (PICKS.best_threshold(strict), PICKS.recall_at(0.9, strict)) == (0.2, 0.25)


def test_each_baseline_follows_its_own_rule():
    table = Table(
        [
            ["1", "north", "Alder", "Ash"],
            ["2", "north", "Beech", "Ash"],
            ["3", "south", "Cork", "Box"],
        ],
        [["No.", "Shore", "Tree", "Name"]],
        page_title="Shores",
    )
    described = Described(describe([PredictionTarget.of(table)]))
    chosen = {name: baseline(described).argmax() for name, baseline in BASELINES.items()}
    assert chosen == {"U": 0, "UNM": 2, "LE": 3, "ZH": 1}


def test_table_1_is_per_column_in_schema_order_and_padded(films):
    examples = LabelSet(
        [Label("films", "user", "", PredictionTarget.of(films), [[1]], [])]
    ).examples()
    candidates = paper_candidates(examples.described)
    features = table_one(examples, candidates, Neighbours.of(examples.labels))
    sets = list(map(candidates.columns_of, range(len(candidates))))
    assert sorted(sets[4:]) == [(0, 1), (0, 1, 2), (0, 2), (1, 2), (1, 2, 3), (1, 3), (2, 3)]
    pair = sets.index((0, 2))
    row = {name: values[pair] for _, name, values in features}
    assert [row[f"characters_{place}"] for place in (1, 2, 3)] == [16, 21, -1]
    assert [row[f"characters_share_{place}"] for place in (1, 2, 3)] == [4, 5.25, -1]
    assert (row["distinct_share"], row["unique_columns_share"], row["inserts"]) == (1, 0.25, -1)
    assert len(row) == len(features)
    assert {feature.family for feature in features} == set(FAMILIES)


def test_feature_sets_and_plans_are_checked():
    assert {each.name for each in set(families_of("LS")) - set(families_of("LS-header"))} == {
        "header"
    }
    for wrong in ("LX", "L-colour", "natkey-luck"):
        with pytest.raises(InputError, match=wrong.rpartition("-")[2]):
            Plan(methods=(wrong,))
    with pytest.raises(InputError, match="no protocol"):
        Plan(protocols=("best",))


def test_an_ablated_estimator_sees_nothing_of_the_parts_left_out(small_base):
    estimator = clone(KeyEstimator(2, 2, 1)).set_params(without=("priors", "words", "history"))
    model = estimator.fit(small_base).model_
    names = " ".join(model.promise.network.scale.names + model.choice.network.scale.names)
    assert "uniqueness" in names
    assert not any(part in names for part in ("priors_", "words_", "history_"))


def test_gain_ratios_and_arities():
    halves, quarters = np.repeat([0, 1], 4), np.repeat([0, 1, 2, 3], 2)
    assert [gain_ratio(each, halves == 1) for each in (halves, quarters, quarters % 2)] == [
        1,
        0.5,
        0,
    ]
    shares = arity_distribution({"global": [(0,), (0, 1)], "local": [(1,), (0, 1, 2, 3)]})
    assert shares.rows() == [("1", 0.25, 0.25), ("2", 0.25, 0), (">2", 0, 0.25)]


@pytest.mark.parametrize(("protocol", "source"), [("unseen", AUTHORS), ("histories", HISTORIES)])
def test_no_scored_page_or_wiki_is_split_over_folds(protocol, source):
    examples = Examples.shipped()
    labels = examples.labels.with_columns(fold=assign_folds(examples, PROTOCOLS[protocol], 10))
    groups = labels.filter(source=source).group_by(PROTOCOLS[protocol].together)
    assert groups.agg(pl.col("fold").n_unique())["fold"].max() == 1
    assert labels.filter(source=source)["fold"].n_unique() >= 10


def test_nothing_leaks_from_shuffled_labels(small_base):
    """Each table comes three times with one random key: only a leak can find that key again."""
    widths = small_base.described.columns.sizes
    wide = np.isin(np.arange(len(small_base)), small_base.described.targets[widths >= 5][:150])
    tables, random = small_base.where(wide), np.random.RandomState(0)
    keys = [[[column]] for column in random.randint(5, size=len(tables)).tolist()]
    labels = tables.labels.with_columns(
        source=pl.lit(AUTHORS),
        global_keys=pl.Series([key * (at % 2) for at, key in enumerate(keys)]),
        local_keys=pl.Series([key * (1 - at % 2) for at, key in enumerate(keys)]),
    ).cast(tables.labels.schema)
    copies = [replace(tables, labels=labels.with_columns(pl.col("id") + each)) for each in "abc"]
    examples = sum(copies[1:], copies[0])

    def right(protocol, *methods):
        results = cross_validate(examples, PROTOCOLS[protocol], methods, 3, QUICK, 10)
        return [result.picks["any"].is_right.mean() for result in results.values()]

    assert max(right("unseen", "LTS", "natkey")) < 0.3
    assert min(right("paper", "LTS")) > 0.7  # Folds by table do leak, and this test sees it.


@pytest.mark.parametrize(("method", "published"), [("U", (0.48, 0.59)), ("LE", (0.47, 0.58))])
def test_a_baseline_scores_as_in_table_4(method, published):
    results = cross_validate(Examples.shipped(), PROTOCOLS["paper"], [method], 2, QUICK, 1)
    metrics = results[method].metrics()
    assert (metrics["global_f1"], metrics["local_f1"]) == pytest.approx(published, abs=0.03)
    assert metrics["any_f1_low"] < metrics["any_f1"] < metrics["any_f1_high"]
