from itertools import permutations

import numpy as np
import pytest
from oracles import own_p
from scipy import stats
from statsmodels.stats.multitest import multipletests

from synthtrial.inference.chance import _shuffled_correct, chance_tests, null_moments
from synthtrial.inference.multiplicity import holm
from synthtrial.inference.stepdown import westfall_young
from synthtrial.inference.tails import sign_test


def enumerated(labels, attempts):
    """Attempts x permutations: the right rows under every order of the labels."""
    return (attempts[:, None] == np.array(list(permutations(labels)))).sum(axis=2)


@pytest.mark.parametrize("share", [0.5, 0.1])
def test_own_p_with_two_classes_is_fishers(share):
    rng = np.random.default_rng(1)
    labels = (rng.random(70) < share).astype(int)
    attempts = (rng.random((20, 70)) < np.linspace(0, 1, 20)[:, None]).astype(int)
    attempts[5] = labels
    tables = [stats.contingency.crosstab(labels, a, levels=([0, 1], [0, 1]))[1] for a in attempts]
    fisher = [stats.fisher_exact(table, alternative="greater").pvalue for table in tables]
    tests = chance_tests(labels, attempts, 99, rng)
    assert tests.exact
    np.testing.assert_allclose(tests.p_values, fisher, rtol=1e-9)
    assert np.all(tests.p_values <= tests.p_adjusted)
    assert np.all(tests.p_adjusted <= holm(tests.p_values))


def test_adjusted_p_matches_complete_enumeration():
    rng = np.random.default_rng(2)
    labels = np.array([0, 0, 0, 0, 0, 1, 1, 1])
    attempts = np.where(rng.random((6, 8)) < 0.6, labels, rng.integers(2, size=(6, 8)))
    counts = enumerated(labels, attempts)
    own = stats.rankdata(-counts, "max", axis=1) / counts.shape[1]
    observed = own[:, 0]
    steps = np.array([np.mean(own[observed >= p].min(axis=0) <= p) for p in observed])
    expected = [steps[observed <= p].max() for p in observed]
    assert chance_tests(labels, attempts, 99_999, rng).p_adjusted == pytest.approx(
        expected, abs=0.006
    )


def test_three_classes_match_complete_enumeration():
    rng = np.random.default_rng(3)
    labels = np.array([0, 0, 0, 1, 1, 2, 2])
    attempts = np.where(rng.random((6, 7)) < 0.5, labels, rng.integers(3, size=(6, 7)))
    counts = enumerated(labels, attempts)
    exact = (counts >= counts[:, :1]).mean(axis=1)
    tests = chance_tests(labels, attempts, 99_999, rng)
    assert tests.p_values == pytest.approx(exact, abs=0.006)
    assert tests.expected == pytest.approx(counts.mean(axis=1) / 7)
    assert [own_p(labels, attempt) for attempt in attempts] == pytest.approx(exact)
    mixes = np.array([np.bincount(attempt, minlength=3) for attempt in attempts])
    moments = [counts.mean(axis=1), counts.var(axis=1), stats.moment(counts, 3, axis=1)]
    np.testing.assert_allclose(null_moments(np.bincount(labels), mixes), moments, atol=1e-9)


@pytest.mark.parametrize(("rows", "classes"), [(5, 2), (64, 3), (65, 9), (200, 256), (130, 400)])
def test_packed_counts_equal_plain_comparison(rows, classes):
    rng = np.random.default_rng(rows)
    labels, attempts = rng.integers(classes, size=rows), rng.integers(classes, size=(700, rows))
    (counts,) = _shuffled_correct(labels, attempts, classes, 50, np.random.default_rng(0))
    shuffles = np.random.default_rng(0).permuted(np.tile(labels, (50, 1)), axis=1)
    np.testing.assert_array_equal(counts, (attempts[:, None] == shuffles).sum(axis=2))


def test_step_down_counts_ties_and_the_observed_sample():
    null = np.array([[0.0, 2.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 3.0]])
    adjusted = westfall_young(np.array([2.0, 1.0, 9.0]), [null[:, :1], null[:, 1:]])
    assert adjusted.tolist() == [2 / 5, 2 / 5, 1 / 5]


def test_holm_equals_statsmodels():
    p_values = np.random.default_rng(4).random(40).round(2) ** 4
    np.testing.assert_allclose(holm(p_values), multipletests(p_values, method="holm")[1])


def test_sign_test_equals_the_binomial_and_never_gives_zero():
    assert sign_test(33, 17) == pytest.approx(0.0164, abs=5e-5)
    assert sign_test(5_200, 4_800) == pytest.approx(stats.binom.sf(5_199, 10_000, 0.5))
    assert sign_test(0, 0) == 1
    assert sign_test(5_000, 0) > 0
