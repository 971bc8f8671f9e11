"""The stored buckets against datasketch's own index."""

import copy
import random

from datasketch import MinHash, MinHashLSH

from natkey_dagster.corpus import ensemble
from natkey_dagster.corpus.value_sets import ValueSets


def test_candidates_are_those_of_a_datasketch_ensemble_with_the_same_partitions():
    dice = random.Random(0)
    sizes = [round(400 * 2 ** dice.uniform(0, 4)) for _ in range(30)]
    sets = [dice.sample(range(9 * size), size) for size in sizes]
    sketches = MinHash.bulk(sets, num_perm=ensemble.PERMUTATIONS, hashfunc=int)
    theirs = copy.copy(ensemble.tuned_ensemble())
    theirs.uppers = ensemble.PARTITIONS
    theirs.indexes = [
        {rows: MinHashLSH(num_perm=theirs.h, params=(theirs.h // rows, rows)) for rows in (1, 2)}
        for _ in theirs.uppers
    ]
    uppers = [min(upper for upper in theirs.uppers if upper >= size) for size in sizes]
    for key, sketch in enumerate(sketches):
        for tables in theirs.indexes[theirs.uppers.index(uppers[key])].values():
            tables.insert(key, sketch)
    expected = {
        (query, key)
        for query, size in enumerate(sizes)
        for key in theirs.query(sketches[query], size)
        if 2 * uppers[key] >= size
    }

    buckets = [set(ensemble.key_buckets(values)) for values in sets]
    assert expected == {
        (query, key)
        for query, probed in enumerate(map(ensemble.probed_buckets, sets))
        for key, own in enumerate(buckets)
        if own.intersection(probed)
    }
    assert 2 * len(sets) < len(expected) < len(sets) ** 2


def test_stored_hashes_never_change():
    """If a new library version breaks this, indexes in existing homes would stop matching."""
    values = ValueSets.of([{"oslo", "łódź"}]).values.tolist()
    assert values == [812340305, 2499528358]
    assert ensemble.key_buckets(values)[::90] == [2259683306, 2666121550]
