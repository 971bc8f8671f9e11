import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from rapidfuzz.distance.Levenshtein import distance as lvst

from natkey_dagster.keys.described import Described
from natkey_dagster.keys.evaluation.header_distances import UNITS, Headers
from natkey_dagster.keys.evaluation.neighbours import SPATIAL, Neighbours, choose_thresholds
from natkey_dagster.keys.evaluation.table_one import paper_candidates
from natkey_dagster.keys.features import PredictionTarget, describe
from natkey_dagster.keys.labels import Label, label_frame
from natkey_dagster.keys.measures.context import header_text
from natkey_dagster.tables.table import Table


def unrelated(one, other):
    return not (one == other or (one and other and (one in other or other in one)))


TABLE_2 = [
    (lambda one, other: one != other, lambda text: 2),
    (unrelated, lambda text: 2),
    (lvst, lambda text: 8 * len(text)),
    (lvst, lambda text: 0.25 * len(text)),
]


def equation_1(one, other, between, missing):
    a, b = ({(i, j): t for i, row in enumerate(h) for j, t in enumerate(row)} for h in (one, other))
    return sum(
        between(a[at], b[at]) if at in a and at in b else missing((a | b)[at]) for at in a | b
    )


def test_header_distances_are_those_of_equation_1():
    rng, texts = random.Random(0), ["", "Name", "Names", "Nam e", "Year", "Jahr", "N"]
    shapes = [(rng.randint(1, 2), rng.randint(1, 4)) for _ in range(25)]
    headers = [[rng.choices([*texts[j == 0 :]], k=w) for j in range(h)] for h, w in shapes]
    arranged = Headers([header_text(Table([], header)) for header in headers])
    found = arranged.distances_to(arranged) * UNITS[:, None, None]
    expected = [equation_1(a, b, *row) for row in TABLE_2 for a, b in product(headers, repeat=2)]
    assert found.ravel().tolist() == expected


def headed(name, *header):
    return PredictionTarget.of(Table([["a", "b"]], [list(header)] if header else [], id=name))


@pytest.fixture
def neighbours():
    keyed = [
        (headed("one", "Year", "Film"), 1),
        (headed("two", "Year", "Film"), 1),
        (headed("three", "Year", "Films"), 0),
        (headed("four", "Town", "Size"), 0),
        (headed("bare"), 0),
    ]
    labels = [Label(each.history.id, "user", "", each, [[key]], []) for each, key in keyed]
    return Neighbours.of(label_frame(labels))


def spatial(neighbours, target, distance):
    labels = label_frame([Label("asked", "user", "", target, [], [])])
    candidates = paper_candidates(Described(describe([target])))
    found = neighbours.features(candidates, labels["header"], labels["page"].to_numpy())
    return {name: found[f"{name}_{distance}"].tolist() for name in SPATIAL}


def test_spatial_features_by_hand(neighbours):
    neighbours = replace(neighbours, thresholds=np.array([1, 1, 3, 3]))
    assert spatial(neighbours, headed("new", "Year", "Fill"), "levenshtein_low") == {
        "nn_dist": [1, 1, 1],
        "nn_key": [0, 1, 0],
        "matches": [3, 3, 3],
        "spatial_keyness": [1, 2, 0],
    }
    assert spatial(neighbours, headed("new", "Year", "Fill"), "equality")["matches"] == [0, 0, 0]
    assert np.isnan(spatial(neighbours, headed("new"), "equality")["nn_dist"]).all()


def test_a_page_is_not_its_own_neighbour(neighbours):
    assert spatial(neighbours, headed("new", "Town", "Size"), "equality")["nn_dist"][0] == 0
    own = spatial(neighbours, headed("four", "Town", "Size"), "equality")
    assert (own["nn_dist"][0], own["matches"][0]) == (2, 0)


def test_a_threshold_is_the_highest_that_reaches_the_precision(neighbours):
    curve = neighbours.precision_curve()
    first = curve.filter(distance="equality").head(3)
    assert first["pairs"].to_list() == [1, 3, 6]
    assert first["precision"].to_list() == pytest.approx([1, 1 / 3, 2 / 6])
    assert choose_thresholds(curve, 0.9).tolist() == [1, 1, 1, 1]
    assert choose_thresholds(curve, 0.3)[0] == 64
