import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_info, threadpool_limits

from natkey_dagster.keys import fitting
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.learning.hyperparameters import QUICK
from natkey_dagster.keys.learning.linear import Linear, TrainingData, Wording
from natkey_dagster.keys.learning.network import Network
from natkey_dagster.keys.learning.priors import Priors
from natkey_dagster.keys.learning.thresholds import NEVER, Thresholds
from natkey_dagster.keys.learning.tokens import Tokens
from natkey_dagster.keys.learning.trees import LEAVES, Trees
from natkey_dagster.keys.scoring import KINDS, Picks
from natkey_dagster.tables.table import Table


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
    trees, held_out = Trees.cross_fit(
        inputs, TrainingData(is_true, weights, np.arange(1500) % 2), 20
    )
    assert ((held_out > 0) == is_true).mean() > 0.97
    assert ((trees.log_odds(inputs) > 0) == is_true).mean() > 0.97


def test_a_network_finds_its_inputs_by_name(problem):
    inputs, _, weights = problem
    named, is_true = dict(zip("abcde", inputs.T, strict=True)), inputs[:, 0] > 0.3
    network, held_out = Network.cross_fit(
        named, TrainingData(is_true, weights, np.arange(1500) % 2), 5
    )
    assert ((held_out > 0) == is_true).mean() > 0.9
    reordered = dict(reversed(named.items())) | {"unused": weights}
    assert ((network.log_odds(reordered) > 0) == is_true).mean() > 0.9


def test_a_held_out_score_knows_nothing_of_its_own_fold():
    tokens, folds = np.arange(200)[:, None] // 10 + 1, np.arange(200) // 10 % 2
    data = TrainingData(tokens[:, 0] % 4 < 2, np.ones(200), folds)
    linear, held_out = Linear.cross_fit(Wording.of(tokens), data, 10)
    assert ((linear.log_odds(Wording.of(tokens)) > 0) == data.is_true).all()
    assert abs(held_out).max() < 0.5


def test_priors_learn_from_tables_without_labels_what_repeats_and_what_lasts(evolving):
    def described(targets):
        return Described(describe(targets))

    header = [["Term", "Prize", "Sum"]]
    rows = [[f"t{at // 3}", f"p{at % 3}", f"s{at}"] for at in range(9)]
    long_tables = [PredictionTarget.of(Table(rows, header))] * 30
    history = evolving((rows[::4], (0, 1, 2)), (rows, (0, 1, 2)))
    history.history.versions[0].table.header = header
    short = history._replace(version=history.history.versions[0])
    priors = Priors.fit(described(long_tables), described([short] * 30))
    scores = priors.scores(Tokens(described([PredictionTarget.of(Table(rows[::4], header))])))
    assert (scores["priors_unique"] > 0).tolist() == [False, False, True]
    assert (scores["priors_together"] > 0).tolist() == [True, True, False]
    assert (scores["priors_lasting"] > 0).tolist() == [False, False, True]


@pytest.mark.parametrize(("right", "threshold"), [(18, 0.9), (12, NEVER)])
def test_a_few_sure_answers_are_believed_unless_they_prove_wrong(right, threshold):
    chances = np.repeat([0.92, 0.6], [20, 200])
    is_right = np.r_[np.arange(20) < right, np.arange(200) < 120]
    picks = Picks([(0,)] * 220, chances, is_right, np.ones(220, dtype=bool))
    thresholds = Thresholds.fit(
        dict.fromkeys(KINDS, picks), np.full(220, "user"), np.ones(220, dtype=bool)
    )
    assert thresholds.of("global", 0.9) == threshold


def test_fitting_holds_the_libraries_to_one_thread(small_base, monkeypatch):
    def threads(*arguments):
        return {each["num_threads"] for each in threadpool_info()}

    monkeypatch.setattr(fitting, "_fit", threads)
    with threadpool_limits(2):
        assert fitting.fit_model(small_base, QUICK) == {1}
        assert threads() == {2}
