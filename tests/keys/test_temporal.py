import random
from itertools import pairwise

import pytest

from natkey_dagster.keys.features import describe
from natkey_dagster.keys.measures import temporal
from natkey_dagster.keys.measures.temporal import TEMPORAL, distinct_versions

FIRST = [["Aster", "3"], ["Briar", "5"]], (0, 1)
SECOND = [["Aster", "5"], ["Briar", "5"], ["Clove", "8"]], (0, 1)
THIRD = [["x", "5", "Aster"], ["y", "5", "Briar"], ["z", "9", "Clove"]], (2, 1, 0)


def test_a_history_worked_out_by_hand(measure, evolving):
    found = measure(evolving(FIRST, SECOND, THIRD))
    assert dict(zip(TEMPORAL, [3, 2, 3, 8, 1, 0, 0, 1], strict=True)).items() <= found[2,].items()
    assert dict(zip(TEMPORAL, [3, 2, 1, 6, 2, 2, 1, 0], strict=True)).items() <= found[1,].items()
    assert (found[0, 1]["other_occurrences"], found[1, 2]["other_occurrences"]) == (0, 2)


def test_a_revert_counts_once_and_one_version_is_no_history(measure, evolving):
    assert measure(evolving(FIRST, SECOND, FIRST, SECOND))[0,]["versions"] == 2
    assert measure(evolving(FIRST, FIRST))[0,]["versions"] is None


def test_a_huge_history_is_thinned(evolving, monkeypatch):
    monkeypatch.setattr(temporal, "CELLS_OF_A_HISTORY", 5)
    subject = evolving(*[([[str(number)]], (0,)) for number in range(20)])
    kept = [version.table.rows[0][0] for version in distinct_versions(subject.history)]
    assert kept == ["0", "4", "8", "12", "16"]


@pytest.mark.parametrize("seed", range(6))
def test_many_histories_agree_with_plain_python(evolving, seed, monkeypatch):
    monkeypatch.setattr(temporal, "CELLS_AT_ONCE", 40)
    rng = random.Random(seed)
    subjects = [evolving(*random_states(rng)) for _ in range(4)]
    for row in describe(subjects).iter_rows(named=True):
        history, version = subjects[row["subject"]]
        wanted = [version.column_ids[column] for column in row["columns"]]
        assert [row[name] for name in TEMPORAL] == plainly(distinct_versions(history), wanted)


def random_states(rng):
    for _ in range(6):
        ids = rng.choice([(0, 1, 2), (0, 1, 2), (1, 0, 2), (0, 2, 3, 1), (3,)])
        yield [[rng.choice("abc") for _ in ids] for _ in range(rng.randint(1, 5))], ids


def plainly(versions, wanted):
    rows = [[dict(zip(v.column_ids, row, strict=True)) for row in v.table.rows] for v in versions]
    holding = [at for at, version in enumerate(versions) if set(wanted) <= set(version.column_ids)]
    values = [{tuple(row[each] for each in wanted) for row in rows[at]} for at in holding]
    places = [[versions[at].column_ids.index(each) for each in wanted] for at in holding]
    return [
        len(versions),
        len(holding) - 1,
        sum(len(each) == len(rows[at]) for each, at in zip(values, holding, strict=True)),
        sum(map(len, values)),
        sum(len(new - old) for old, new in pairwise(values)),
        sum(len(old - new) for old, new in pairwise(values)),
        sum(isolated(rows[at - 1], rows[at], each) for at in holding if at for each in wanted),
        sum(old != new for old, new in pairwise(places)),
    ]


def isolated(old, new, column):
    gone = [{**row, column: None} for row in old if row not in new and column in row]
    return sum(len(row) > 1 and {**row, column: None} in gone for row in new if row not in old)
