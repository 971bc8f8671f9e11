import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from natkey_dagster.corpus.value_sets import ValueSets

SETS = st.lists(st.frozensets(st.integers(0, 80).map(str), min_size=1), min_size=1, max_size=6)


@given(SETS, SETS)
def test_shared_values_are_those_of_python_sets_and_within_their_bound(held, asked):
    rows, queries = np.indices((len(held), len(asked))).reshape(2, -1)
    expected = [len(held[row] & asked[query]) for row, query in zip(rows, queries, strict=True)]
    ours, theirs = ValueSets.of(held), ValueSets.of(asked)
    assert ours.shared_with(rows, theirs.take(queries)).tolist() == expected
    assert (ours.most_shared_with(rows, theirs, queries) >= expected).all()
