import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import libsvm_losses
from projects import blobs
from sklearn.utils.estimator_checks import parametrize_with_checks

from synthtrial import OneVsOneSVM, compare
from synthtrial.classifiers.svm import working_set
from synthtrial.classifiers.svm.working_set import NotConvergedError
from synthtrial.config.components import ClassifierConfig, GeneratorConfig
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.load import dataset_from_memory
from synthtrial.datasets.splits import partition
from synthtrial.study.trial import Trial


def problem(rows, columns, classes, gap, seed=0):
    table = blobs(rows + 400, columns, classes, seed, gap)
    y, X = table.pop("label").to_numpy(), table.to_numpy(copy=True)
    return X[:rows], y[:rows], X[rows:]


def assert_matches_libsvm(model, X, y, holdout, C=1.0):
    expected = libsvm_losses(X, y, holdout, C)
    np.testing.assert_allclose(model.model_.losses(holdout), expected, atol=0.02, rtol=0.01)
    assert np.mean(model.predict(holdout) == model.classes_[expected.argmin(axis=1)]) >= 0.995


@parametrize_with_checks([OneVsOneSVM()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("rows", "columns", "classes", "gap"),
    [
        pytest.param(3000, 5, 2, 2.0, id="tall"),
        pytest.param(1200, 12, 2, 0.2, id="overlapping"),
        pytest.param(60, 2000, 3, 0.1, id="wide"),
        pytest.param(600, 8, 9, 1.0, id="many classes"),
        pytest.param(900, 200, 2, 0.3, id="few support vectors"),
        pytest.param(500, 60, 2, 0.05, id="many support vectors"),
    ],
)
def test_every_shape_matches_libsvm(rows, columns, classes, gap):
    X, y, holdout = problem(rows, columns, classes, gap)
    assert_matches_libsvm(OneVsOneSVM().fit(X, y), X, y, holdout)


@pytest.mark.parametrize("C", [0.001, 30.0])
@pytest.mark.parametrize("columns", [4, 90])
def test_other_costs_match_libsvm(C, columns):
    X, y, holdout = problem(200, columns, 3, 0.5)
    assert_matches_libsvm(OneVsOneSVM(C=C).fit(X, y), X, y, holdout, C)


@pytest.mark.parametrize("columns", [6, 120])
def test_offsets_and_scales_change_nothing(columns):
    X, y, holdout = problem(400, columns, 3, 0.4)
    scale = np.logspace(-6, 6, columns)
    scale[0] = 1e-60
    moved = OneVsOneSVM().fit((X + 1e6) * scale, y).model_.losses((holdout + 1e6) * scale)
    np.testing.assert_allclose(moved, OneVsOneSVM().fit(X, y).model_.losses(holdout), atol=0.01)


def test_a_column_constant_in_a_pair_has_no_weight_there():
    X, y, holdout = problem(90, 3, 3, 1.0)
    X[y != "class 2", 0] = 0.1
    model = OneVsOneSVM().fit(X, y)
    assert model.coef_[0, 0] == 0
    assert_matches_libsvm(model, X, y, holdout)


def test_coefficients_are_in_the_units_of_the_data():
    X, y, holdout = problem(100, 3, 2, 1.0)
    model = OneVsOneSVM().fit(5 * X + 7, y)
    scores = holdout @ model.coef_[0] + model.intercept_[0]
    np.testing.assert_allclose(scores, model.decision_function(holdout))


@settings(max_examples=60)
@given(
    st.integers(0, 2**32), st.integers(1, 30), st.integers(1, 300), st.sampled_from([1, 3, 70, 400])
)
def test_the_loss_is_as_low_as_libsvms_on_awkward_data(seed, few, many, columns):
    """Ties, repeated rows, tiny classes and heavy tails."""
    rng = np.random.default_rng(seed)
    X = np.round(rng.standard_t(2, size=(few + many, columns)) * rng.choice([0.1, 1]))
    X = X[rng.integers(len(X), size=len(X))]
    y = np.arange(len(X)) < few
    ours = OneVsOneSVM().fit(X, y).model_.losses(X)
    np.testing.assert_allclose(ours, libsvm_losses(X, y, X), atol=0.03, rtol=0.01)


@pytest.mark.parametrize("columns", [2, 200])
def test_rows_that_are_all_alike_go_to_the_larger_class(columns):
    labels = np.repeat([0, 1], [5, 15])
    dataset = Dataset("data", np.ones((20, columns)), ("x",) * columns, labels, ("a", "b"))
    trial = Trial(dataset, partition(dataset, 0, 0, 0.2), 0)
    draws = trial.generate(GeneratorConfig(name="gaussian"), "50").rows
    assert trial.train(ClassifierConfig(name="svm"), ["mixed"], draws)["mixed"].predicted.all()


def test_a_pair_on_which_full_steps_cycle_converges():
    table = blobs(rows=138, classes=23, gap=2)
    keys = {"name": "c_many", "seed": 7, "trials": 12, "holdout": 0.25, "per_class": 2}
    assert len(compare(table.drop(columns="label"), table["label"], **keys).trials) == 48


@pytest.mark.parametrize("C", [1e-4, 1.0, 1e4])
def test_thousands_of_tiny_pairs_converge(C):
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(60), rng.integers(2, 12, 60))
    for columns in (1, 2, 4):
        X = np.round(rng.standard_t(3, size=(len(y), columns)), 1)
        assert np.isfinite(OneVsOneSVM(C=C).fit(X, y).coef_).all()


def test_a_large_cost_on_repeated_noise_converges():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(7, 60))[rng.integers(7, size=6000)], rng.random(6000) < 0.3
    assert not OneVsOneSVM(C=100).fit(X, y).predict(X).any()


def test_an_svm_without_weights_ranks_no_row_above_another():
    X, y = np.linspace(-1, 1, 101)[:, None] ** 3 + 0.1, np.arange(101) % 10 == 3
    assert not OneVsOneSVM().fit(X, y).coef_.any()


def test_a_fit_that_does_not_converge_is_an_error(monkeypatch):
    monkeypatch.setattr(working_set, "solve_primal", lambda *_: False)
    with pytest.raises(NotConvergedError):
        OneVsOneSVM().fit(*problem(50, 3, 2, 1.0)[:2])


@pytest.mark.parametrize(
    ("rows", "columns"),
    [pytest.param(150, 4, id="tall"), pytest.param(150, 80, id="square"), (45, 600)],
)
def test_arms_trained_on_draws_match_libsvm_on_the_full_rows(rows, columns):
    X, y, _ = problem(rows, columns, 3, 1 / np.sqrt(columns))
    dataset = dataset_from_memory("data", X + 1e5, y)
    trial = Trial(dataset, partition(dataset, 0, 0, 0.2), 0)
    draws = trial.generate(GeneratorConfig(name="gaussian"), "120").rows
    arms = trial.train(ClassifierConfig(name="svm"), ["mixed", "generated", "real"], draws)
    full, real = draws.in_full(trial.training), trial.training
    for arm, parts in {"mixed": [real, full], "generated": [full], "real": [real]}.items():
        X, y = (np.concatenate([getattr(p, name) for p in parts]) for name in ("values", "labels"))
        losses = libsvm_losses(X, y, dataset.values[trial.split.holdout])
        expected = losses.mean(axis=1, keepdims=True) - losses
        np.testing.assert_allclose(arms[arm].scores, expected, atol=0.02)
        np.testing.assert_array_equal(arms[arm].predicted, losses.argmin(axis=1))
