import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from natkey_dagster.keys.learning.classifier import Lesson
from natkey_dagster.keys.learning.kinds import Regression
from natkey_dagster.keys.learning.lexicon import Lexicon, distil
from natkey_dagster.keys.learning.network import Network, Scale
from natkey_dagster.keys.learning.thresholds import NEVER, Thresholds
from natkey_dagster.keys.learning.trees import LEAVES, Trees
from natkey_dagster.keys.measures.context import word_mark
from natkey_dagster.keys.ragged import Ragged
from natkey_dagster.keys.scoring import KINDS, Picks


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


def meanings(lexicon, *words):
    return lexicon.meanings(np.array(list(map(word_mark, words))), Ragged([1] * len(words)))


def test_the_shipped_lexicon_knows_which_words_are_alike():
    film, movie, river, unknown = meanings(Lexicon.shipped(), "film", "movie", "river", "qzxv")
    assert film @ movie > 0.7 > 0.3 > film @ river
    assert not unknown.any()


def test_distilling_keeps_the_first_of_a_singular_and_its_plural():
    encoded = np.array([[1, 0, 0], [0, 0, 1], [1, 0.1, 0], [0, 0, 1]])
    lexicon = distil(["pier", "piers", "jetty", "apple"], encoded)
    pier, jetty, apple = meanings(lexicon, "pier", "jetty", "apple")
    assert len(lexicon.marks) == 3 and pier @ jetty > 0.9 > 0 > pier @ apple


@pytest.mark.parametrize("trusted_say_global", [True, False])
def test_where_labels_of_a_kind_disagree_the_trusted_ones_win(trusted_say_global):
    points, tokens = np.zeros((20, 2), dtype=np.float32), np.ones((20, 1), dtype=np.int32)
    is_trusted = np.arange(20) < 8
    lesson = Lesson(points, is_trusted == trusted_say_global, np.ones(20), np.zeros(20))
    scores = Regression.fit(lesson, tokens, is_trusted).scores(points, tokens)
    assert (scores > 0).tolist() == [[trusted_say_global]] * 20


@pytest.mark.parametrize(("right", "threshold"), [(18, 0.9), (12, NEVER)])
def test_a_few_sure_answers_are_believed_unless_they_prove_wrong(right, threshold):
    chances = np.repeat([0.92, 0.6], [20, 200])
    is_right = np.r_[np.arange(20) < right, np.arange(200) < 120]
    picks = Picks([(0,)] * 220, chances, is_right, np.ones(220, dtype=bool))
    thresholds = Thresholds.fit(dict.fromkeys(KINDS, picks), np.full(220, "user"))
    assert thresholds.of("global", 0.9) == threshold
