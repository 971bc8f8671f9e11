"""The buckets in which a long column meets the long keys that hold it.

This is the LSH Ensemble of Zhu et al. (PVLDB 9, 2016). datasketch makes the MinHash signatures and
tunes the bands for each ratio of sizes. The code departs from `MinHashLSHEnsemble.index` in two
ways, so that the index can be stored and changed one table at a time:

- A bucket is a number, a hash of its partition, its band and the signature's values there.
- The size partitions are fixed, not fitted to the keys at hand.
"""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from xxhash import xxh32_intdigest

if TYPE_CHECKING:
    from datasketch import MinHashLSHEnsemble

PERMUTATIONS = 64
"""The length of a signature. More find more columns inside far longer keys."""
PARTITIONS = (1024, 4096, 65536)
"""The upper bounds of the key sizes in each partition. The last one takes larger ones too."""


@cache
def tuned_ensemble() -> "MinHashLSHEnsemble":
    """A false candidate costs only a check, so the threshold is low and misses weigh most."""
    from datasketch import MinHashLSHEnsemble

    return MinHashLSHEnsemble(0.5, PERMUTATIONS, num_part=1, m=2, weights=(1 / 32, 31 / 32))


def signature_of(values: list[int]) -> np.ndarray:
    from datasketch import MinHash

    sketch = MinHash(PERMUTATIONS, seed=1, hashfunc=int, scheme="affine32")
    sketch.update_batch(values)
    return np.asarray(sketch.digest(), "<u4")


def key_buckets(values: list[int]) -> list[int]:
    """Those that a key goes into: all bands of each length, in its own partition."""
    signature = signature_of(values)
    upper = min(each for each in PARTITIONS if each >= min(len(values), PARTITIONS[-1]))
    lengths = sorted({int(rows) for _, rows in tuned_ensemble().params})
    return [
        each for rows in lengths for each in _bands(signature, upper, PERMUTATIONS // rows, rows)
    ]


def probed_buckets(values: list[int]) -> list[int]:
    """Those in which a column looks: in each partition, the bands tuned for its sizes."""
    ensemble, signature, buckets = tuned_ensemble(), signature_of(values), []
    for upper in PARTITIONS:
        ratio = upper / min(len(values), PARTITIONS[-1])
        if ratio >= ensemble.threshold:
            bands, rows = ensemble.params[np.searchsorted(ensemble.xqs[:-1], ratio)]
            buckets += _bands(signature, upper, int(bands), int(rows))
    return buckets


def _bands(signature: np.ndarray, upper: int, bands: int, rows: int) -> list[int]:
    """Hash the first `bands` runs of `rows` values."""
    return [
        xxh32_intdigest(signature[band * rows : (band + 1) * rows].tobytes(), upper + band)
        for band in range(bands)
    ]
