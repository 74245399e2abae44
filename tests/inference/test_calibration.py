"""The interval against a known truth, on fresh datasets. The benchmarks have the full grid."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from projects import ROOT
from scipy import stats

from synthtrial import compare


def test_the_interval_covers_where_treating_trials_as_independent_does_not():
    rng, rows = np.random.default_rng(0), []
    keys = {"trials": 30, "per_class": 60, "metric": "accuracy", "independent": True}
    for _ in range(50):
        y = rng.random(100) < 0.4
        X = rng.normal(size=(100, 6)) + 0.5 * y[:, None]
        rows.append(compare(X, y, arms=["generated", "real"], curve=False, **keys).comparisons)
    table = pd.concat(rows)
    truth = table["difference"].mean()
    naive = stats.t.ppf(0.975, 29) * np.sqrt(table["trial_variance"] / 30)
    assert np.mean((truth < table["ci_low"]) | (truth > table["ci_high"])) <= 0.08
    assert np.mean(abs(table["difference"] - truth) > naive) > 0.15


@pytest.mark.full
@pytest.mark.parametrize(
    "words",
    [
        ["calibration", "--datasets=3", "--output=out"],
        ["calibration.one_holdout", "--tables=1"],
        ["answers", "--datasets=2", "--reruns=0", "--output=out"],
    ],
    ids=lambda words: words[0],
)
def test_the_benchmarks_run(words, tmp_path):
    (tmp_path / "benchmarks").symlink_to(ROOT / "benchmarks")
    command = [sys.executable, "-m", f"benchmarks.{words[0]}", *words[1:]]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).count("%") > 20
