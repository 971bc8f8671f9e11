from itertools import combinations

import pytest

from natkey_dagster.keys.candidates import candidates_of


@pytest.mark.parametrize("width", range(8))
@pytest.mark.parametrize("max_arity", range(1, 5))
def test_candidates_are_the_adjacent_sets_and_the_pairs_with_a_gap(width, max_arity):
    expected = [
        columns
        for arity in range(1, max_arity + 1)
        for columns in combinations(range(width), arity)
        if columns[-1] - columns[0] in ((1, 2) if arity == 2 else (arity - 1,))
    ]
    assert sorted(candidates_of(width, max_arity)) == sorted(expected)
