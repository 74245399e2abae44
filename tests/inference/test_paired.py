import numpy as np
import pytest
from scipy import optimize, special, stats
from statsmodels.stats.multitest import multipletests

from synthtrial import UserError
from synthtrial.inference.paired import difference_interval, paired_tests


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_p_values_equal_scipys_and_statsmodels(alternative):
    rng = np.random.default_rng(0)
    baseline, attempts = rng.random(90) < 0.7, rng.random((90, 9)) < np.linspace(0.4, 1, 9)
    tests = paired_tests(baseline, attempts, alternative=alternative)
    wins, losses = (attempts.T & ~baseline).sum(axis=1), (~attempts.T & baseline).sum(axis=1)
    own = [
        stats.binomtest(win, win + loss, alternative=alternative).pvalue
        for win, loss in zip(wins, losses, strict=True)
    ]
    assert [test.p_value for test in tests] == pytest.approx(own)
    assert [test.p_adjusted for test in tests] == pytest.approx(multipletests(own, method="h")[1])
    assert [t.difference for t in tests] == pytest.approx(attempts.mean(axis=0) - baseline.mean())


@pytest.mark.parametrize(("wins", "losses"), [(12, 3), (0, 0), (0, 7), (30, 10)])
def test_limits_solve_the_score_equation_with_a_numerical_likelihood(wins, losses):
    rows = 40
    for gap in np.ravel(difference_interval(np.array([wins]), np.array([losses]), rows, 0.05)):

        def deviance(rate, gap=gap):
            cells = [rate + gap, rate, 1 - 2 * rate - gap]
            return -special.xlogy([wins, losses, rows - wins - losses], cells).sum()

        bounds = (max(0, -gap), (1 - gap) / 2)
        rate = optimize.minimize_scalar(deviance, bounds=bounds, options={"xatol": 1e-10}).x
        z = (abs(wins - losses - rows * gap) - 1) / np.sqrt(rows * (2 * rate + gap * (1 - gap)))
        assert z == pytest.approx(stats.norm.ppf(0.975), abs=1e-4)


@pytest.mark.parametrize("rates", [(0.1, 0.1), (0.05, 0.0), (0.3, 0.02), (0.5, 0.45)])
def test_exact_coverage_reaches_the_level(rates):
    rows = 40
    wins, losses = np.nonzero(np.add.outer(np.arange(rows + 1), np.arange(rows + 1)) <= rows)
    low, high = difference_interval(wins, losses, rows, 0.05)
    cells = np.column_stack([wins, losses, rows - wins - losses])
    chances = stats.multinomial.pmf(cells, rows, [*rates, 1 - sum(rates)])
    truth = rates[0] - rates[1]
    assert chances[(low <= truth) & (truth <= high)].sum() >= 0.95


def test_a_copy_of_the_baseline_gets_p_one_and_an_interval_with_width():
    baseline = np.arange(50) % 3 > 0
    (test,) = paired_tests(baseline, baseline)
    assert (test.difference, test.p_value, test.p_adjusted) == (0, 1, 1)
    assert test.ci_low == -test.ci_high < 0


def test_winning_every_row_stays_in_range():
    (test,) = paired_tests(np.zeros(10, bool), np.ones(10, bool))
    assert 0 < test.ci_low < test.ci_high == 1


def test_bad_input_is_named():
    with pytest.raises(UserError, match="4 rows and the attempts have 3"):
        paired_tests(np.ones(4, bool), np.ones((3, 2), bool))
    with pytest.raises(UserError, match="alternative"):
        paired_tests(np.ones(4, bool), np.ones((4, 2), bool), alternative="bigger")
