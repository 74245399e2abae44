from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from synthtrial.config.components import GeneratorConfig
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.splits import partition
from synthtrial.study import projection
from synthtrial.study.trial import Trial


def dataset(rows, columns, classes=2):
    rng = np.random.default_rng(0)
    labels = np.arange(rows) % classes
    values = rng.normal(size=(rows, columns)) + rng.normal(size=(classes, columns))[labels]
    names = tuple(map(str, range(columns))), tuple(map(str, range(classes)))
    return Dataset("data", values * rng.uniform(1, 50, columns), names[0], labels, names[1])


def view(data, per_class="20", fraction=1.0, in_full=False):
    split = partition(data, 0, 0, 0.2)
    trial = Trial(data, split, 0, fraction)
    generated = trial.generate(GeneratorConfig(name="gaussian"), per_class).rows
    rows = generated.in_full(trial.training)
    points = projection.project(trial.training, rows if in_full else generated, 0)
    return points, trial.training, rows


@pytest.mark.parametrize("shape", [(100, 5), (30, 200)])
def test_it_is_scikit_learns_pca_of_the_training_rows(shape):
    points, training, generated = view(dataset(*shape), fraction=0.5)
    real = training.values[np.argsort(training.labels, stable=True)]
    oracle = make_pipeline(StandardScaler(), PCA(2, svd_solver="full")).fit(real)
    expected = oracle.transform(np.vstack([real, generated.values]))
    found = points[["x", "y"]].to_numpy()
    assert found * np.sign((found * expected).sum(axis=0)) == pytest.approx(expected, abs=1e-6)
    assert list(points.loc[0, ["share_x", "share_y"]]) == pytest.approx(
        oracle[1].explained_variance_ratio_
    )
    assert list(points["class"].astype(int)) == [*np.sort(training.labels), *generated.labels]


def test_holdout_rows_play_no_part():
    data = dataset(60, 4)
    changed = data.values.copy()
    changed[partition(data, 0, 0, 0.2).holdout] = 1e6
    assert view(replace(data, values=changed))[0].equals(view(data)[0])


@pytest.mark.parametrize("rows", [20, 200])
def test_draws_expanded_on_some_columns_equal_the_full_rows(rows, monkeypatch):
    monkeypatch.setattr(projection, "COLUMNS", 5)
    few, full = (view(dataset(rows, 12), in_full=choice)[0] for choice in (False, True))
    assert few[["x", "y"]].to_numpy() == pytest.approx(full[["x", "y"]].to_numpy())
    assert set(few["columns_used"]) == {5}


@pytest.mark.parametrize("in_full", [False, True])
def test_a_large_dataset_is_sampled_class_by_class(in_full):
    points = view(dataset(3000, 3, classes=3), "500", in_full=in_full)[0]
    assert list(points.groupby(["origin", "class"]).size()) == [100] * 6


def test_categories_and_empty_cells_survive_the_choice_of_columns(monkeypatch):
    monkeypatch.setattr(projection, "COLUMNS", 4)
    data = dataset(60, 6)
    data.values[:, 1::2] = np.arange(180).reshape(60, 3) % 7 % 3
    data.values[::9] = np.nan
    points = view(replace(data, categories=dict.fromkeys((1, 3, 5), ("a", "b", "c"))))[0]
    assert np.isfinite(points[["x", "y"]]).all(axis=None)
    assert points["y"].std() > 0


def test_a_missing_component_is_flat():
    one_column = view(dataset(40, 1))[0]
    assert one_column["share_x"][0] == pytest.approx(1)
    assert not one_column["y"].any()
    constant = view(replace(dataset(40, 3), values=np.full((40, 3), 0.1)))[0]
    assert not constant[["x", "y", "share_x"]].any(axis=None)


@pytest.mark.parametrize("in_full", [False, True])
def test_balancing_even_classes_leaves_only_real_points(in_full):
    assert set(view(dataset(40, 3), "balance", in_full=in_full)[0]["origin"]) == {"real"}
