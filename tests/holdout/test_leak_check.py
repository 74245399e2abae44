"""Which synthetic tables are taken to have seen the holdout."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from sklearn.datasets import load_iris

from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.holdout.leak_check import LeakCheck

RNG = np.random.default_rng(0)
TRAIN, MADE, HELD = (100 + 20 * RNG.normal(size=(rows, 8)) for rows in (400, 1000, 100))


def leak(made, train=TRAIN, held=HELD):
    columns = tuple(map(str, range(train.shape[1])))
    dataset = Dataset("d", train, columns, np.arange(len(train)) % 2, ("a", "b"))
    return LeakCheck(TrainingRows(dataset, np.arange(len(train))), held).of(made)


@pytest.mark.parametrize(
    "disguise",
    [
        lambda rows: rows,
        lambda rows: rows.astype(np.float32),
        lambda rows: rows.round(0),
        lambda rows: rows + 0.03 * np.eye(8)[0],
        lambda rows: np.random.default_rng(1).normal(rows, 0.2),
    ],
    ids=["exact", "seven digits", "rounded", "cents", "noise"],
)
@pytest.mark.parametrize("base", [MADE, TRAIN], ids=["new rows", "training rows"])
def test_holdout_rows_are_found_with_their_count(base, disguise):
    found = leak(np.vstack([base, disguise(HELD[:20])]))
    assert found.is_shown
    assert found.found == 20
    assert not leak(disguise(base)).is_shown


def test_one_exact_copy_is_found_however_large_the_tables():
    train, made, held = np.split(
        np.random.default_rng(0).normal(size=(45_000, 6)), [20_000, 40_000]
    )
    assert not leak(made, train, held).is_shown
    assert leak(np.vstack([made, held[-1]]), train, held).is_shown


def test_interpolation_with_holdout_rows_is_found():
    def smoted(rows):
        labels = np.arange(len(rows)) % 2
        return SMOTE(sampling_strategy={0: 800, 1: 800}, random_state=0).fit_resample(rows, labels)[
            0
        ][len(rows) :]

    assert leak(smoted(np.vstack([TRAIN, HELD]))).is_shown
    assert not leak(smoted(TRAIN)).is_shown


def test_rows_that_the_training_table_shares_may_be_copied():
    assert not leak(np.vstack([MADE, HELD[:20]]), np.vstack([TRAIN, HELD[:20]])).is_shown


def test_honest_rows_rounded_like_iris_are_judged():
    (X, y), rng = load_iris(return_X_y=True), np.random.default_rng(0)
    for _ in range(30):
        held, train = np.split(rng.permutation(150), [30])
        classes = (X[train[y[train] == k]] for k in range(3))
        made = np.vstack(
            [rng.multivariate_normal(c.mean(axis=0), np.cov(c.T), 1000) for c in classes]
        )
        assert not leak(made.round(1), X[train], X[held]).is_shown


@pytest.mark.parametrize("columns", [3, 5, 10, 14])
def test_coarse_rows_may_coincide_by_chance(columns):
    rng = np.random.default_rng(0)
    for _ in range(20):
        shares = rng.uniform(0.2, 0.8, columns)
        train, made, held = (1.0 * (rng.random((n, columns)) < shares) for n in (300, 1000, 100))
        assert not leak(made, train, held).is_shown
