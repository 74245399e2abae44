"""`compare` from two threads."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from projects import blobs
from threadpoolctl import threadpool_info, threadpool_limits

import synthtrial
from synthtrial.base.blas import one_thread


def blas_threads():
    return {found["num_threads"] for found in threadpool_info() if found["user_api"] == "blas"}


class GlobalNoise:
    def fit(self, X, y):
        self.X, self.y = np.asarray(X), np.asarray(y)

    def sample(self, counts, rng):
        time.sleep(0.005)  # in which the other thread would seed the stream anew
        labels = np.repeat(list(counts), list(counts.values()))
        return np.random.normal(size=(len(labels), self.X.shape[1])), labels  # noqa: NPY002


def test_the_limit_holds_until_the_last_caller_leaves():
    with one_thread():  # which loads SciPy's BLAS
        pass
    with threadpool_limits(2, "blas"):
        first, second = one_thread(), one_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == {2}


def test_two_threads_give_the_serial_tables_and_leave_blas_as_it_was():
    def trials(seed):
        keys = {"trials": 6 + seed, "per_class": 10, "generators": [GlobalNoise], "seed": seed}
        return synthtrial.compare(blobs(), "label", **keys).trials

    serial = list(map(trials, range(2)))
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(2) as threads:
        for found, expected in zip(threads.map(trials, range(2)), serial, strict=True):
            pd.testing.assert_frame_equal(found, expected, check_exact=True)
        assert blas_threads() == {2}
