import numpy as np
import pytest

from synthtrial import GaussianGenerator, UserError


def draws(rows, count=200, seed=0):
    generator = GaussianGenerator().fit(rows, ["a"] * len(rows))
    return generator.sample({"a": count}, np.random.default_rng(seed))[0]


@pytest.mark.parametrize("rows", [5, 60])
def test_draws_have_the_mean_and_covariance_of_their_class(rows):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(rows, 3)) @ rng.normal(size=(3, 3)) + 50
    made = draws(X, 200_000)
    spread = X.std(axis=0, ddof=1)
    np.testing.assert_allclose((made.mean(axis=0) - X.mean(axis=0)) / spread, 0, atol=0.01)
    np.testing.assert_allclose(
        (np.cov(made.T) - np.cov(X.T)) / np.outer(spread, spread), 0, atol=0.015
    )


@pytest.mark.parametrize("repeats", [1, 7])
def test_a_singular_covariance_keeps_its_ties_and_constants(repeats):
    made = draws(np.tile([[0, 0, 5, 0.1], [1, 1, 5, 0.1], [2, 2, 5, 0.1]], (repeats, 1)))
    np.testing.assert_allclose(made[:, 0], made[:, 1], atol=1e-12)
    assert made[:, 0].std() > 0.5
    assert (made[:, 2:] == [5, 0.1]).all()


def test_wide_draws_stay_in_the_span_of_the_rows():
    X = np.random.default_rng(2).normal(size=(6, 4000))
    assert np.linalg.matrix_rank(np.vstack([X, draws(X, 20)]) - X[0], tol=1e-8) == 5


def test_one_row_is_repeated():
    assert (draws(np.array([[0.3, 7.0]])) == [0.3, 7.0]).all()


@pytest.mark.parametrize("repeats", [1, 10])
def test_nearly_equal_covariances_give_nearly_equal_draws(repeats):
    """All eigenvalues are equal here, so the eigenvectors turn on the last digit."""
    X = np.tile(np.vstack([np.eye(3), -np.eye(3)]), (repeats, 1))
    nudged = X + 1e-12 * np.random.default_rng(3).normal(size=X.shape)
    np.testing.assert_allclose(draws(X), draws(nudged), atol=1e-9)


def test_counts_are_followed_and_unknown_classes_named():
    generator = GaussianGenerator().fit(np.arange(12.0).reshape(6, 2), list("aabbcc"))
    rows, labels = generator.sample({"a": 2, "c": 3}, np.random.default_rng(0))
    assert rows.shape == (5, 2)
    assert list(labels) == list("aaccc")
    with pytest.raises(UserError, match="'z'"):
        generator.sample({"z": 1}, np.random.default_rng(0))
