import random
from itertools import pairwise

import pytest

from natkey_dagster.keys import candidates
from natkey_dagster.keys.candidates import Candidates
from natkey_dagster.keys.described import Described
from natkey_dagster.keys.evaluation.table_one import paper_candidates
from natkey_dagster.keys.features import describe
from natkey_dagster.keys.measures import temporal
from natkey_dagster.keys.measures.rows import without_strays
from natkey_dagster.keys.measures.temporal import sampled_versions

FIRST = [["Aster", "3"], ["Briar", "5"]], (0, 1)
SECOND = [["Aster", "5"], ["Briar", "5"], ["Clove", "8"]], (0, 1)
THIRD = [["x", "5", "Aster"], ["y", "5", "Briar"], ["z", "9", "Clove"]], (2, 1, 0)


def test_a_history_worked_out_by_hand(measure, evolving):
    target = evolving(FIRST, SECOND, THIRD)
    found = measure(target)
    assert [each["position_changes"] for each in found] == [0, 0, 1]
    assert [each["isolated_updates"] for each in found] == [0, 1, 0]
    sets = Candidates.listed(Described(describe([target])), [[(2,), (1,), (0, 1)]])
    assert list(zip(*sets.over_time(), strict=True)) == [
        (3, 3, 3, 8, 8, 1, 0),
        (3, 3, 1, 8, 6, 2, 2),
        (3, 1, 1, 3, 3, 0, 0),
    ]


def test_a_revert_counts_once_and_one_version_is_no_history(measure, evolving):
    assert measure(evolving(FIRST, SECOND, FIRST, SECOND))[0]["version_rows"] == [2, 3]
    assert measure(evolving(FIRST, FIRST))[0]["version_rows"] is None


def test_a_long_history_is_sampled_from_its_first_version_to_its_last(evolving, monkeypatch):
    monkeypatch.setattr(temporal, "CELLS_OF_A_HISTORY", 5)
    target = evolving(*[([[str(number)]], (0,)) for number in range(21)])
    kept = [version.table.rows[0][0] for version in sampled_versions(target.history)]
    assert kept == ["0", "5", "10", "15", "20"]


@pytest.mark.parametrize("seed", range(6))
def test_many_histories_agree_with_plain_python(evolving, seed, monkeypatch):
    monkeypatch.setattr(candidates, "CELLS_AT_ONCE", 40)
    rng = random.Random(seed)
    targets = [evolving(*random_states(rng)) for _ in range(4)]
    sets = paper_candidates(Described(describe([evolving(FIRST), *targets])))
    for at, measured in enumerate(zip(*sets.over_time(), strict=True)):
        if table := sets.tables.run[at]:
            history, version = targets[table - 1]
            wanted = [version.column_ids[column] for column in sets.columns_of(at)]
            assert list(measured) == plainly(sampled_versions(history), wanted)


def random_states(rng):
    for _ in range(6):
        ids = rng.choice([(0, 1, 2), (0, 1, 2), (1, 0, 2), (0, 2, 3, 1), (3,)])
        yield [[rng.choice("abc") for _ in ids] for _ in range(rng.randint(1, 5))], ids


def plainly(versions, wanted):
    values = [
        [tuple(row[v.column_ids.index(c)] for c in wanted) for row in without_strays(v.table).rows]
        for v in versions
        if set(wanted) <= set(v.column_ids)
    ]
    sets = list(map(set, values))
    return [
        len(versions),
        len(values),
        sum(len(set(each)) == len(each) for each in values),
        sum(map(len, values)),
        sum(map(len, sets)),
        sum(len(new - old) for old, new in pairwise(sets)),
        sum(len(old - new) for old, new in pairwise(sets)),
    ]
