from itertools import combinations

import pytest

from natkey_dagster.keys.candidates import candidates_of
from natkey_dagster.tables.table import Table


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


def test_only_in_long_form_does_the_first_column_pair_with_far_ones(measure):
    rows = [[f"pier {row // 4}", "a", "b", "c", str(row % 4)] for row in range(12)]
    assert measure(Table(rows))[0, 4]["distinct"] == 12
    assert (0, 4) not in measure(Table(rows[::4] * 2))
    assert (0, 4) not in measure(Table([[str(at), *row] for at, row in enumerate(rows)]))
