from itertools import pairwise

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from natkey_dagster.pipeline.engine.context import MAX_SLICE, MIN_SLICE, slice_ends
from natkey_dagster.pipeline.engine.workers import Workers


@pytest.mark.parametrize("workers", [2, 32])
def test_workers_that_take_the_next_slice_finish_together(workers):
    total = 20 * MAX_SLICE
    sizes, busy = [b - a for a, b in pairwise([0, *slice_ends(total, workers)])], np.zeros(workers)
    for size in sizes:
        busy[busy.argmin()] += size
    assert busy.sum() == pytest.approx(total)
    assert max(sizes) <= MAX_SLICE
    assert np.ptp(busy) <= 1.5 * MIN_SLICE


def test_one_worker_takes_as_few_slices_as_memory_allows():
    assert slice_ends(1.5 * MAX_SLICE, 1) == [MAX_SLICE, 1.5 * MAX_SLICE]


def test_a_callers_blas_threads_rest_during_a_task():
    def threads():
        return min(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")

    with threadpool_limits(2):
        assert list(Workers(1).run([threads])) == [1]
        assert threads() == 2
