import numpy as np
import pandas as pd
import pytest
from scipy import stats
from synthtrial.inference.adjust import adjust
from synthtrial.inference.comparing import null_distributions, run_tests
from synthtrial.inference.population import method_description

from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.splits import partition
from synthtrial.inference.evidence import RowLedger
from synthtrial.inference.multiplicity import adjusted, next_level
from synthtrial.inference.predictions import Predictions
from synthtrial.inference.scoring import SCORERS
from synthtrial.study.tally import Tally

BH_P = [1e-4, 4e-4, 0.0019, 0.0095, 0.0201, 0.0278, 0.0298, 0.0344, 0.0459, 0.324, 0.4262]
BH_P = np.array([*BH_P, 0.5719, 0.6528, 0.759, 1.0])


def tallied(errors, labels, trials=15, groups=None, metric="accuracy"):
    """`errors(rows, rng)` says which rows the mixed arm and the real arm get wrong."""
    dataset = Dataset("d", np.zeros((len(labels), 1)), ("x",), labels, ("a", "b"), {}, groups)
    tally, rng = Tally(dataset, metric), np.random.default_rng(0)
    for trial in range(trials):
        split = partition(dataset, 0, trial, 0.2)
        rows, arms = split.holdout, {}
        for arm, wrong in zip(("mixed", "real"), errors(rows, rng), strict=True):
            predicted = labels[rows] ^ wrong
            arms[arm] = Predictions(trial, len(split.train), rows, predicted, np.eye(2)[predicted])
        tally.add(arms)
    return tally.tables()


def decided(errors, labels, margin=0.01, metric="accuracy", **design):
    tables = tallied(errors, labels, metric=metric, **design)
    tests = run_tests(tables, metric=metric, alpha=0.05, margin=margin)
    return adjust(tests, alpha=0.05, correction="fdr_bh", margin=margin).iloc[0]


def even(rows):
    return np.arange(rows) % 2


def identical(rows, rng):
    return rows % 7 == 0, rows % 7 == 0


def at_random(mixed, real):
    return lambda rows, rng: (rng.random(len(rows)) < mixed, rng.random(len(rows)) < real)


@pytest.mark.parametrize("grouped", [False, True])
def test_running_sums_equal_their_definitions(grouped):
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=40)
    units = np.unique(rng.integers(12, size=40), return_inverse=True)[1]
    units = units if grouped else np.arange(40)
    ledger = RowLedger(labels, units if grouped else None, [(0, 1)])
    trials = 9
    weights, gains, calls = np.zeros((trials, 40)), np.zeros((trials, 40)), np.zeros(3)
    for trial in range(trials):
        rows = np.flatnonzero(rng.random(40)[units] < 0.4)
        a, b = predicted = rng.integers(3, size=(2, len(rows)))
        ledger.add(rows, predicted)
        truth = labels[rows]
        weights[trial, rows] = 1 / len(rows)
        gains[trial, rows] = 1.0 * (a == truth) - (b == truth)
        for k in range(3):
            calls[k] += np.mean((a == k) & (truth != k)) - np.mean((b == k) & (truth != k))
    means = np.array(
        [np.average(gains[:, labels == k], weights=weights[:, labels == k]) for k in range(3)]
    )[labels]
    members = np.eye(units.max() + 1)[units]
    centred = (weights * (gains - means)) @ members
    products = centred @ centred.T
    expected = {
        "accuracy_variance": (weights * gains).sum(axis=1).var(ddof=1),
        "row_variance": products.diagonal().mean(),
        "row_covariance": products[~np.eye(trials, dtype=bool)].mean(),
        "class_mix": (((means - means.mean()) @ members / 40) ** 2).sum(),
        "class_learning": sum(
            (calls[k] / trials) ** 2 / len(set(units[labels == k])) for k in range(3)
        ),
    }
    summary = ledger.summary()
    assert {name: summary[name][0] for name in expected} == pytest.approx(expected)


def test_row_covariance_recovers_the_sampling_variance_of_fixed_models():
    wrong = np.random.default_rng(1).random(500) < 0.3
    tables = tallied(lambda rows, rng: (False, wrong[rows]), even(500), trials=200)
    assert tables["evidence"].row_covariance[0] == pytest.approx(wrong.var() / 500, rel=0.05)


@pytest.mark.parametrize("metric", SCORERS)
def test_identical_arms_on_few_rows_prove_nothing(metric):
    row = decided(identical, even(150), metric=metric)
    assert (row.p_exact, row.p_population, row.p_corrected_t) == (1, 1, 1)
    assert 140 < row.rows_seen <= 150
    assert (row.ci_low, row.ci_high) == pytest.approx((-3 / row.rows_seen, 3 / row.rows_seen))
    assert (row.verdict, row.no_worse) == ("inconclusive", False)
    assert "more real rows" in row.advice
    assert "Nadeau and Bengio" in method_description(metric)


def test_identical_arms_on_many_rows_are_equivalent():
    row = decided(identical, even(1000))
    assert (row.verdict, row.no_worse, row.advice) == ("equivalent", True, "")


def test_many_rows_of_few_subjects_or_with_a_rare_class_are_few_rows():
    assert decided(identical, even(1000), groups=np.arange(1000) // 50).rows_seen <= 20
    rare = (np.arange(1000) < 10).astype(int)
    assert decided(identical, rare, metric="balanced_accuracy").rows_seen < 40


def test_a_constant_gap_has_a_finite_interval():
    row = decided(lambda rows, rng: (False, rows == rng.choice(rows)), even(150))
    assert row.p_exact == 2 / 2**15
    assert 0 < row.ci_high - row.ci_low < 0.1
    assert row.p_corrected_t > 1e-4


def test_a_gain_on_a_few_rows_is_real_on_them_but_not_on_new_data():
    row = decided(lambda rows, rng: (False, rows < 3), even(150), trials=100)
    assert (row.significant_on_dataset, row.verdict) == (True, "inconclusive")


def test_clear_gains_and_losses():
    better, worse = decided(at_random(0.1, 0.2), even(500)), decided(at_random(0.2, 0.1), even(500))
    assert (better.verdict, better.no_worse) == ("better", True)
    assert (worse.verdict, worse.no_worse) == ("worse", False)


def test_p_values_follow_from_the_reported_error():
    row = decided(at_random(0.2, 0.2), even(500), margin=0.02)
    t = stats.t(row.df, row.difference, row.standard_error)
    assert (row.ci_low, row.ci_high) == pytest.approx(t.interval(0.95))
    assert row.p_population == pytest.approx(2 * min(t.cdf(0), t.sf(0)))
    assert row.p_no_worse == pytest.approx(t.cdf(-0.02))
    assert row.p_equivalent == pytest.approx(max(t.cdf(-0.02), t.sf(0.02)))


def test_the_advised_trials_are_the_first_that_would_settle_it():
    tests = run_tests(tallied(identical, even(500)), metric="accuracy", alpha=0.05, margin=0.01)
    tests = tests.assign(difference=0.03, trial_variance=0.004, data_variance=1e-4)
    tests = tests.assign(p_population=0.14, p_equivalent=0.8)
    row = adjust(tests, alpha=0.05, correction="holm", margin=0.01).iloc[0]
    # t is 1.96 on 29 degrees of freedom at 30 trials, and 2.24 on 49 at 50.
    assert (row.trials_needed, row.advice[:15]) == (50, "About 50 trials")


def test_tables_of_uneven_holdouts():
    groups = np.repeat(np.arange(20), np.arange(20) % 7 + 2)
    tables = tallied(at_random(0.1, 0.3), even(len(groups)), groups=groups, metric="mcc")
    trials = tables["trials"]
    scores = trials.pivot(index="trial", columns="arm", values="score")
    assert trials.n_holdout.nunique() > 1
    assert tables["differences"].difference.tolist() == pytest.approx(scores.mixed - scores.real)
    recalled = tables["recalls"].eval("recall * n_holdout").sum()
    assert recalled == pytest.approx(trials.n_correct.sum())
    null = null_distributions(tables, metric="mcc")
    assert null.probability.sum() == pytest.approx(1)
    assert null.observed[0] == pytest.approx((scores.mixed - scores.real).mean())


@pytest.mark.parametrize(
    ("correction", "rejected"), [("fdr_bh", 4), ("fdr_by", 3), ("holm", 3), ("bonferroni", 3)]
)
def test_benjamini_and_hochbergs_example(correction, rejected):
    q = adjusted(BH_P, correction)
    assert (q <= 0.05).sum() == rejected
    level = next_level(q, 0.05, correction)
    for factor, found in [(0.999, True), (1.001, False)]:
        last = adjusted(np.append(BH_P[:-1], factor * level), correction)[-1]
        assert (last <= 0.05) == found


def test_benjamini_and_hochbergs_q_values():
    expected = [0.0015, 0.003, 0.0095, 0.035625, 0.0603, 0.447 / 7, 0.447 / 7, 0.0645, 0.0765]
    expected += [0.486, 6.393 / 11, 0.714875, 9.792 / 13, 11.385 / 14, 1]
    assert adjusted(BH_P, "fdr_bh") == pytest.approx(expected)


def test_a_failure_is_named_and_does_not_shrink_its_family():
    row = run_tests(tallied(identical, even(150)), metric="accuracy", alpha=0.05, margin=0.01)
    p = [0.001, 0.01, np.nan, 0.5, 0.04]
    tests = pd.concat([row] * 5).assign(
        comparison=["mixed-real"] * 4 + ["generated-real"],
        difference=0.1,
        **dict.fromkeys(["p_exact", "p_population", "p_no_worse"], p),
    )
    table = adjust(tests, alpha=0.05, correction="fdr_bh", margin=0.01)
    for column in ("q_exact", "q_population", "q_no_worse"):
        assert table[column].tolist() == pytest.approx(
            [0.004, 0.02, np.nan, 2 / 3, 0.04], nan_ok=True
        )
    assert table.verdict.tolist() == ["better", "better", "failed", "inconclusive", "better"]
