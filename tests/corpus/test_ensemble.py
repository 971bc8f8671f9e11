"""The array code against datasketch's own, which works one set at a time."""

import copy
import random

import numpy as np
from datasketch import MinHash, MinHashLSH

from natkey_dagster.corpus import ensemble
from natkey_dagster.corpus.search import sample_levels
from natkey_dagster.corpus.value_sets import ValueSets


def random_sets(count):
    rng = random.Random(0)
    sizes = [round(17 * 2 ** rng.uniform(0, 6)) for _ in range(count)]
    return ValueSets.of([frozenset(map(str, rng.sample(range(3 * n), n))) for n in sizes])


def unmixed(value):
    """The inverse of the MurmurHash3 finalizer that `MinHash.update` applies first."""
    value %= 2**32
    value = (value ^ value >> 16) * pow(0xC2B2AE35, -1, 2**32) % 2**32
    value = (value ^ value >> 13 ^ value >> 26) * pow(0x85EBCA6B, -1, 2**32) % 2**32
    return value ^ value >> 16


def minhashes(sets):
    values = [part.tolist() for part in np.split(sets.values, sets.offsets[1:-1])]
    return MinHash.bulk(values, num_perm=ensemble.PERMUTATIONS, hashfunc=unmixed)


def test_signatures_are_datasketch_minhashes():
    sets = random_sets(20)
    assert np.array_equal(ensemble.signatures(sets), [each.digest() for each in minhashes(sets)])


def test_candidates_are_those_of_a_datasketch_ensemble_with_the_same_partitions():
    sets = random_sets(60)
    sketches = minhashes(sets)
    theirs = copy.copy(ensemble.tuned_ensemble())
    theirs.uppers = ensemble.PARTITIONS
    theirs.indexes = [
        {rows: MinHashLSH(num_perm=theirs.h, params=(theirs.h // rows, rows)) for rows in (1, 2)}
        for _ in theirs.uppers
    ]
    uppers = [min(upper for upper in theirs.uppers if upper >= size) for size in sets.sizes]
    for index, sketch in enumerate(sketches):
        for tables in theirs.indexes[list(theirs.uppers).index(uppers[index])].values():
            tables.insert(index, sketch)
    expected = {
        (query, found)
        for query, size in enumerate(sets.sizes)
        for found in theirs.query(sketches[query], size)
        if 2 * uppers[found] >= size
    }

    members = {}
    for indexes, buckets in ensemble.band_entries(sets.sizes, ensemble.signatures(sets)):
        for index, bucket in zip(indexes, buckets, strict=True):
            members.setdefault(bucket, []).append(index)
    assert expected == {
        (query, found)
        for queries, buckets in ensemble.band_probes(sets, np.arange(len(sets)))
        for query, bucket in zip(queries, buckets, strict=True)
        for found in members.get(bucket, ())
    }
    assert 2 * len(sets) < len(expected) < len(sets) ** 2


def test_stored_hashes_never_change():
    """If a new library version breaks this, indexes in existing homes would stop matching."""
    sets = ValueSets.of([frozenset({"oslo", "łódź"})])
    assert sets.values.tolist() == [5419513219394305, 4100175329270708225]
    assert ensemble.signatures(sets)[0, [0, -1]].tolist() == [688177376, 856983053]
    assert sample_levels(f"t/{n}" for n in range(8)).tolist() == [0, 0, 1, 0, 1, 0, 0, 0]
