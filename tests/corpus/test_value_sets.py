import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from natkey_dagster.corpus.value_sets import ValueSets, value_set

SETS = st.lists(st.sets(st.integers(0, 400).map(str), min_size=1), min_size=1, max_size=5)


def test_case_outer_spaces_and_quotes_are_ignored():
    assert value_set([" Oslo", "OSLO", '"Oslo"', "", "Łódź"]) == {"oslo", "łódź"}


@given(SETS, SETS)
def test_shared_values_are_counted_exactly_and_bounded_from_above(keys, queries):
    held, asked = ValueSets.from_lists(ValueSets.of(keys).to_lists()), ValueSets.of(queries)
    row, query = np.indices((len(keys), len(queries))).reshape(2, -1)
    shared = held.shared(row, asked, query)
    assert shared.tolist() == [len(key & values) for key in keys for values in queries]
    assert (held.most_shared(row, asked, query) >= shared).all()
