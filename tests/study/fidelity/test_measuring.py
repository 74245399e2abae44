"""Fidelity names each planted fault, and finds none in fresh rows from the same source."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from synthtrial.config.components import GeneratorConfig
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.splits import partition
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.generators.generated import GeneratedRows
from synthtrial.study.fidelity.measuring import measure_fidelity
from synthtrial.study.fidelity.shares import SHARES
from synthtrial.study.trial import Trial

COLUMNS = ("age", "height", "weight", "town", "visits", "income")
TOWNS = ("a", "b", "c", "d", "e")


def drawn(rows, seed, rare=0.2):
    rng = np.random.default_rng(seed)
    labels = (rng.random(rows) < rare).astype(int)
    age, height, weight, income = rng.normal(size=(4, rows))
    town = rng.choice(5, rows, p=[0.4, 0.3, 0.15, 0.1, 0.05])
    income = np.where(rng.random(rows) < 0.2, np.nan, np.exp(income))
    cells = [age + 3 * labels, height, height + weight / 2, town, rng.poisson(2, rows), income]
    return np.column_stack(cells), labels


VALUES, LABELS = drawn(2000, 0)
DATASET = Dataset("data", VALUES, COLUMNS, LABELS, ("no", "yes"), {3: TOWNS}, label_name="ill")


def measured(values, labels, dataset=DATASET):
    training = TrainingRows(dataset, np.arange(1500))
    return measure_fidelity(training, np.arange(1500, 2000), GeneratedRows(values, labels), 0)


def planted(column, change):
    values, labels = drawn(2000, 1)
    values[:, column] = change(values[:, column])
    return measured(values, labels)


def shuffled(cells):
    return np.random.default_rng(0).permutation(cells)


@pytest.mark.parametrize("rare", [0.2, 0.6, 1.0])
def test_fresh_rows_score_as_real_ones_whatever_their_class_mix(rare):
    found = measured(*drawn(2000, 1, rare))
    assert found.distinguish_auc == pytest.approx(0.5, abs=0.1)
    assert found.near_copy_share < 0.13
    assert found.shares.query("kind == 'column'")["distance"].max() < 0.11


@pytest.mark.parametrize(
    ("column", "change", "least_auc"),
    [
        ("height", lambda cells: cells + 0.5, 0.6),
        ("visits", lambda cells: cells + 2, 0.7),
        ("income", lambda cells: np.nan_to_num(cells, nan=1), 0.6),
        ("town", lambda cells: np.where(cells == 4, 0, cells), 0.45),
    ],
)
def test_a_faulty_column_is_named_first(column, change, least_auc):
    found = planted(COLUMNS.index(column), change)
    assert found.worst_columns[0] == column
    assert found.distinguish_auc > least_auc


@pytest.mark.parametrize(("column", "pair"), [(2, "height & weight"), (0, "age & ill")])
def test_a_broken_pair_is_named_first(column, pair):
    found = planted(column, shuffled)
    assert found.row()["worst_pairs"].startswith(pair)
    assert found.distinguish_auc > 0.65


def test_fractions_in_a_column_of_counts_give_generated_rows_away():
    assert planted(4, lambda cells: cells + np.linspace(-0.3, 0.3, 2000)).distinguish_auc > 0.95


def test_a_shifted_column_does_not_hide_a_broken_pair():
    values, labels = drawn(2000, 1)
    values[:, 5], values[:, 2] = 20 * values[:, 5], shuffled(values[:, 2])
    found = measured(values, labels)
    assert (found.worst_columns[0], found.worst_pairs[0]) == ("income", ("height", "weight"))


def test_the_shares_of_a_lost_category_stand_beside_the_real_ones():
    shares = planted(3, lambda cells: np.where(cells == 4, 0, cells)).shares
    assert list(shares) == list(SHARES)
    sums = shares.groupby(["kind", "rank"])[["real", "generated", "holdout"]].sum()
    np.testing.assert_allclose(sums, np.ones((6, 3)))
    town = shares.query("kind == 'column' and rank == 1").set_index("bin_name")
    assert tuple(town.index) == TOWNS
    assert town.loc["e", "generated"] == 0
    np.testing.assert_allclose(town["real"], np.bincount(VALUES[:1500, 3].astype(int)) / 1500)
    overlap = np.sqrt(town["real"] * town["generated"]).sum()
    np.testing.assert_allclose(town["distance"], np.sqrt(1 - overlap))
    assert (town["distance"] > 2 * town["holdout_distance"]).all()


@pytest.mark.parametrize("copies", [450, 1500])
def test_near_copies_are_counted_although_no_classifier_tells_them_apart(copies):
    values, labels = drawn(1500, 1)
    values[:copies], labels[:copies] = VALUES[:copies], LABELS[:copies]
    values[:, 0] += 0.01
    found, share = measured(values, labels), copies / 1500
    assert found.near_copy_share == pytest.approx(share + 0.05 * (1 - share), abs=0.04)
    assert found.distinguish_auc < 0.56


def test_the_near_copy_share_is_the_definitions():
    values, labels = np.random.default_rng(0).normal(size=(3000, 3)) * [1, 10, 100], np.zeros(3000)
    dataset = Dataset("data", values[:2000], COLUMNS[:3], labels[:2000].astype(int), ("a",))
    variance = values[:1500].var(axis=0)
    gaps = cdist(values[1500:], values[:1500], "seuclidean", V=variance).min(axis=1)
    expected = np.mean([(gap < gaps[:500]).mean() >= 0.95 for gap in gaps[500:]])
    found = measured(values[2000:], labels[2000:].astype(int), dataset)
    assert found.near_copy_share == pytest.approx(expected)


def test_where_every_real_row_repeats_honest_rows_are_no_near_copies():
    values = np.random.default_rng(0).integers(2, size=(4000, 3)).astype(float)
    dataset = Dataset("data", values[:2000], COLUMNS[:3], LABELS, ("no", "yes"))
    assert measured(values[2000:], LABELS, dataset).near_copy_share == pytest.approx(0.05)


def test_holdout_rows_decide_no_bin_and_no_rank():
    made, moved = drawn(2000, 1), VALUES.copy()
    moved[1500:, :3] += 100
    first, second = measured(*made).shares, measured(*made, replace(DATASET, values=moved)).shares
    kept = [name for name in SHARES if not name.startswith("holdout")]
    assert first[kept].equals(second[kept])


def test_no_generated_rows_give_no_measures():
    found = measured(VALUES[:0], LABELS[:0])
    assert np.isnan([found.distinguish_auc, found.near_copy_share]).all()
    assert found.shares.dtypes.equals(measured(VALUES, LABELS).shares.dtypes)


def test_wide_gaussian_draws_are_measured_on_a_sample_of_columns():
    values = np.random.default_rng(0).lognormal(0, 2, size=(100, 5000))
    dataset = Dataset("data", values, tuple(map(str, range(5000))), np.arange(100) % 2, ("a", "b"))
    trial = Trial(dataset, partition(dataset, 0, 0, 0.2), 0)
    draws = trial.generate(GeneratorConfig(name="gaussian"), "1000").rows
    found = measure_fidelity(trial.training, trial.split.holdout, draws, 0)
    assert found.columns_used == 128
    assert found.distinguish_auc > 0.9


def test_it_imports_neither_scikit_learn_nor_scipy_stats():
    script = "import sys, synthtrial.study.fidelity.measuring\n"
    script += "print({'sklearn', 'scipy.stats'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
