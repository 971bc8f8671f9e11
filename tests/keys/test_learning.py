import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from natkey_dagster.keys.learning.network import Network, Scale
from natkey_dagster.keys.learning.trees import LEAVES, Trees


@pytest.fixture(scope="module")
def problem():
    random = np.random.RandomState(0)
    inputs = random.normal(size=(1500, 5)).astype(np.float32)
    inputs[random.random_sample(inputs.shape) < 0.1] = np.nan
    return inputs, (inputs[:, 0] > 0.3) | np.isnan(inputs[:, 1]), np.ones(len(inputs))


def test_trees_as_arrays_answer_as_scikit_learn_does(problem):
    inputs, is_true, _ = problem
    noisy = is_true ^ (np.arange(len(inputs)) % 5 == 0)
    booster = HistGradientBoostingClassifier(max_iter=20, max_leaf_nodes=LEAVES).fit(inputs, noisy)
    expected = booster.decision_function(inputs)
    assert Trees.of(booster).log_odds(inputs) == pytest.approx(expected, abs=1e-5)


def test_trees_learn_thresholds_and_missing_values_through_their_own_bins(problem):
    inputs, is_true, weights = problem
    trees = Trees.fit(inputs[:1000], is_true[:1000], weights[:1000], 30, 0.3, seed=0)
    assert ((trees.log_odds(inputs[1000:]) > 0) == is_true[1000:]).mean() > 0.97


def test_an_average_of_members_is_the_mean_of_their_log_odds(problem):
    inputs, is_true, weights = problem
    scaled = Scale.fit(inputs)(inputs)
    forests = [Trees.fit(inputs, is_true, weights, 3 + seed, 0.3, seed) for seed in range(2)]
    networks = [Network.fit(scaled, is_true, weights, 2, 0.1, seed) for seed in range(2)]
    for members, rows in ((forests, inputs), (networks, scaled)):
        expected = np.mean([member.log_odds(rows) for member in members], axis=0)
        assert members[0].average(members).log_odds(rows) == pytest.approx(expected, abs=1e-5)
