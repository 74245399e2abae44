"""Small versions of benchmarks/calibration, through the product's own trials."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from benchmarks.calibration.methods import studies

from benchmarks.calibration.cells import Cell
from benchmarks.calibration.measure import coverage
from benchmarks.calibration.populations import shifted
from benchmarks.calibration.simulate import simulate


def misses(cell, datasets):
    records = [simulate(cell, number) for number in range(datasets)]
    table = pd.DataFrame(coverage(studies(records, [cell.trials])))
    return table.groupby(["metric", "method"]).misses.mean()


def test_the_default_covers_where_treating_trials_as_independent_does_not():
    found = misses(Cell("uneven", shifted((0.7, 0.3), 4, 1), 100, trials=30, per_class=60), 70)
    assert found[:, "default"].max() <= 8
    assert found[:, "independent trials"].min() > 8


@pytest.mark.full
def test_the_default_covers_a_rare_class_where_the_corrected_t_does_not():
    found = misses(Cell("rare", shifted((0.97, 0.03), 4, 2), 600, trials=15, per_class=500), 400)
    assert found["accuracy", "default"] <= 8 < found["accuracy", "corrected t"]


@pytest.mark.full
def test_the_benchmark_runs(tmp_path):
    command = [sys.executable, "-m", "benchmarks.calibration", "--datasets=3", "--output", tmp_path]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True, capture_output=True)
    assert pd.read_csv(tmp_path / "coverage.csv").cell.nunique() >= 20
    assert (tmp_path / "calibration.svg").stat().st_size
