"""That a cell is empty is information, for generators and classifiers alike."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE

from synthtrial import compare
from synthtrial.config.components import GeneratorConfig
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.frames import to_frame
from synthtrial.datasets.load import dataset_from_memory
from synthtrial.datasets.splits import partition
from synthtrial.datasets.training_rows import TrainingRows
from synthtrial.study.trial import Trial


class Jitter:
    """The manual's example, which adds noise to every column."""

    def fit(self, X, y):
        self.rows = {label: X[y == label].to_numpy() for label in set(y)}

    def sample(self, counts, rng):
        parts = [rng.choice(self.rows[label], n) for label, n in counts.items()]
        spreads = [0.3 * self.rows[label].std(axis=0) for label in counts]
        noisy = [rng.normal(part, spread) for part, spread in zip(parts, spreads, strict=True)]
        return np.vstack(noisy), np.repeat(list(counts), list(counts.values()))


def telling_gaps(kind, rows=400):
    """Only emptiness tells the classes apart: 6% of one class's cells, and 94% of the other's."""
    rng, labels = np.random.default_rng(0), np.arange(rows) % 2
    cells = rng.normal(size=rows) if kind == "numeric" else rng.choice(["a", "b", "c"], rows)
    empty = (np.arange(rows) // 2 % 50 < 3) != labels
    return pd.DataFrame(
        {"age": rng.normal(size=rows), "ward": pd.Series(cells).mask(empty), "label": labels}
    )


def trial_of(table):
    dataset = dataset_from_memory("data", table, "label")
    return Trial(dataset, partition(dataset, 0, 1, 0.2), 0)


@pytest.mark.parametrize(("kind", "own"), [("numeric", Jitter), ("categorical", SMOTE)])
def test_every_arm_learns_from_empty_cells(kind, own):
    keys = {"generators": ["gaussian", own], "classifiers": ["svm", "logistic"]}
    study = compare(telling_gaps(kind), "label", trials=6, per_class=200, **keys)
    accuracy = study.trials.groupby(["generator", "classifier", "arm"])["accuracy"].mean()
    assert accuracy.between(0.91, 0.97).all()


@pytest.mark.parametrize("kind", ["numeric", "categorical"])
@pytest.mark.parametrize("name", GeneratorConfig.BUILT_IN)
def test_a_built_in_keeps_each_classs_rate_of_empty_cells(name, kind):
    trial = trial_of(telling_gaps(kind))
    training, dataset = trial.training, trial.training.dataset
    rows = trial.generate(GeneratorConfig(name=name), "4000").rows.in_full(training)
    made = to_frame(rows.values, dataset.columns, dataset.categories).isna().groupby(rows.labels)
    real = pd.DataFrame(training.values).isna().groupby(training.labels)
    np.testing.assert_allclose(made.mean(), real.mean(), atol=0.025)


def test_flags_come_from_training_rows_only():
    nan = np.nan
    values = np.array([[1, 0, 1], [nan, 1, 1], [4, nan, 0], [nan, nan, nan], [9, 2, 0]])
    categories = {1: ("p", "q", "r"), 2: ("no", "yes")}
    dataset = Dataset("data", values, ("x", "k", "m"), np.arange(5) % 2, ("a", "b"), categories)
    training = TrainingRows(dataset, np.arange(3))
    #            x  k=p k=q no yes x? k?
    expected = [[2.5, 0, 0, 0, 1, 1, 1], [9, 0, 0, 1, 0, 0, 0]]
    assert training.encoded(np.array([3, 4])).tolist() == expected
    restored = training.encoding.collapse(training.encoded(training.positions))
    np.testing.assert_array_equal(restored, values[:3])


def test_a_users_generator_gets_filled_cells_and_may_leave_the_flags_out():
    seen = []

    class Blind(Jitter):
        def fit(self, X, y):
            seen.append(X)
            super().fit(X[["age", "ward", "ward_is_empty"]], y)

    table = telling_gaps("numeric").assign(ward_is_empty=lambda t: t["age"] ** 2)
    trial = trial_of(table)
    assert np.isfinite(trial.generate(Blind, "20").rows.values).all()
    assert np.isfinite(seen[0].to_numpy()).all()
    empty = table["ward"].isna()[trial.training.positions]
    assert seen[0]["ward_is_empty_"].tolist() == empty.astype(float).tolist()


def test_a_repeated_row_with_empty_cells_counts_as_a_copy():
    made = trial_of(telling_gaps("numeric")).generate(GeneratorConfig(name="bootstrap"), "50")
    assert made.copies == 100
