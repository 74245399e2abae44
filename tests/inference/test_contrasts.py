"""The interval, term by term. docs/statistics.md has the formula."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from synthtrial.config.catalog.metrics import METRICS
from synthtrial.inference.best_of import LargestT, Noise
from synthtrial.inference.contrasts import Terms, contrast, variance_terms
from synthtrial.inference.evidence import Evidence, Ledger

FIRST_MINUS_SECOND = Terms.differences([0], [1])
# The differences are 0.1, 0.2, 0.3 and 0.2: their mean is 0.2, and s^2 = 0.02 / 3.
# W = 0.004 + 0.002 - 2 * 0.001 = 0.004. The mean trial has 0.00115, so C = (0.0046 - 0.004) / 3.
EXAMPLE = Evidence(
    metric=METRICS["accuracy"],
    scores=np.array([[0.7, 0.8, 0.9, 0.9], [0.6, 0.6, 0.6, 0.7]]),
    same_trial=np.array([[0.004, 0.001], [0.001, 0.002]]),
    mean_trial=np.array([[0.001, 0.0002], [0.0002, 0.00055]]),
    class_parts=np.array([[0.6, 0.225], [0.6, 0.025]]),
    rows_seen=np.full((2, 2), 250.0),
    gives_up=np.array([False, True]),
    wrong_calls=np.array([[0.1, 0.075], [0.3, 0.075]]),
    skill=np.array([0.2, 0.0]),
    guess_skill=0.0,
    class_units=np.array([200, 50]),
    units_seen=250,
    one_holdout=False,
)
S2, W, C = 0.02 / 3, 0.004, 0.0002


def terms_of(**changes):
    found = variance_terms(replace(EXAMPLE, **changes), FIRST_MINUS_SECOND)
    return {name: value.item() for name, value in found.items()}


def test_each_term_by_hand():
    assert terms_of() == pytest.approx(
        {
            "rows": 1.25 * C + W / 200,
            "training": (S2 - W + C) * 0.75**2,  # 15 C / W = 0.75
            "classes": 4 * (0.2**2 * (1 / 200 + 1 / 50) / 2 + 0.2**2 / 200),
            "edge": 0.05**2,
        }
    )


def test_the_interval_by_hand():
    found, error = contrast(EXAMPLE, FIRST_MINUS_SECOND), np.sqrt(S2 / 4 + 0.0071825)
    assert [*found.difference, *found.error] == pytest.approx([0.2, error])
    assert found.half_width(0.05) == pytest.approx([stats.t.ppf(0.975, 3) * error])
    assert found.p_different() == pytest.approx([2 * stats.t.sf(0.2 / error, 3)])
    assert found.p_above(-0.1) == pytest.approx([stats.t.sf(0.3 / error, 3)])
    assert (
        found.p_below(0.3) == found.p_equivalent(0.3) == pytest.approx([stats.t.sf(0.1 / error, 3)])
    )


def test_the_training_term_counts_once_at_most():
    assert terms_of(mean_trial=np.diag([0.0025, 0]))["training"] == pytest.approx(S2 - W + 0.002)


def test_spread_between_trials_past_twice_the_holdouts_is_the_generators():
    assert terms_of(scores=10 * EXAMPLE.scores)["training"] == pytest.approx(2 * W * 0.75**2)


def test_the_edge_needs_an_arm_that_gives_up_and_fades_with_rows():
    assert terms_of(gives_up=np.zeros(2, bool))["edge"] == 0
    assert terms_of(class_units=np.array([2000, 400]))["edge"] == pytest.approx(0.05**2 / 4)


def test_the_edge_reaches_to_the_best_constant_prediction():
    assert terms_of(guess_skill=0.6)["edge"] == pytest.approx(0.15**2)


@pytest.mark.parametrize(("metric", "weight"), [("mcc", 4), ("f1", 48), ("brier", 1)])
def test_the_classes_term_has_its_metrics_weight(metric, weight):
    assert terms_of(metric=METRICS[metric])["classes"] == pytest.approx(weight * 0.0007)


def test_one_holdout_has_only_the_sampling_of_its_rows():
    wanted = {"rows": C * 250 / 248, "classes": 0.2**2 / 50}
    assert terms_of(one_holdout=True) == pytest.approx(wanted)
    assert terms_of(one_holdout=True, metric=METRICS["balanced_accuracy"])["classes"] == 0


@pytest.mark.parametrize(("one_holdout", "reach"), [(False, 2 / 250), (True, 4 / 250)])
def test_arms_that_never_differ_keep_a_least_width(one_holdout, reach):
    same = replace(EXAMPLE, gives_up=np.zeros(2, bool), one_holdout=one_holdout)
    assert contrast(same, Terms.differences([0], [0])).half_width(0.05) == pytest.approx([reach])


def ledger_of(labels, groups, holdouts, right):
    ledger = Ledger(METRICS["accuracy"], labels, groups, 1, right.shape[1])
    for rows, own in zip(holdouts, right, strict=True):
        ledger.add(rows, own.mean(axis=1), own / len(rows))
    arms = right.shape[1]
    return ledger.evidence(False, np.zeros(arms, bool), np.zeros((arms, 3)), [0])


@pytest.mark.parametrize("grouped", [False, True])
def test_running_sums_equal_their_definitions(grouped):
    rng, labels = np.random.default_rng(0), np.arange(60) % 3
    units = np.arange(60) // 4 if grouped else np.arange(60)
    holdouts = [
        np.flatnonzero(np.isin(units, rng.permutation(units.max() + 1)[: (5 if grouped else 20)]))
        for _ in range(7)
    ]
    right = rng.random((7, 2, 20)) < 0.7
    found = ledger_of(labels, units if grouped else None, holdouts, right)

    sums = np.array(
        [
            [own[:, labels[rows] == k].sum(axis=1) / 20 for k in range(3)]
            for rows, own in zip(holdouts, right, strict=True)
        ]
    )
    residuals = np.zeros((7, 2, units.max() + 1))
    for trial, (rows, own) in enumerate(zip(holdouts, right, strict=True)):
        for at, row in enumerate(rows):
            usual = sums[:, labels[row]].mean(axis=0) / (labels[rows] == labels[row]).sum()
            residuals[trial, :, units[row]] += own[:, at] / 20 - usual
    assert found.same_trial == pytest.approx(np.mean([r @ r.T for r in residuals], axis=0))
    assert found.mean_trial == pytest.approx(residuals.mean(axis=0) @ residuals.mean(axis=0).T)
    assert found.class_parts == pytest.approx(sums.mean(axis=0).T)


@pytest.mark.parametrize("alike", [0.0, 0.5, 1.0])
def test_the_allowance_for_a_pick_follows_the_settings_correlation(alike):
    """Against Dunnett's statistic, from SciPy's multivariate t."""
    settings = np.full((6, 6), alike) + (1 - alike) * np.eye(6)
    covariance, zeros = np.pad(settings, (0, 1)) / 100, np.zeros(7)
    evidence = replace(
        EXAMPLE,
        scores=np.zeros((7, 30)),
        same_trial=covariance,
        mean_trial=covariance,
        class_parts=np.zeros((7, 2)),
        rows_seen=np.full((7, 7), 250.0),
        **{"gives_up": zeros > 0, "wrong_calls": np.zeros((7, 2)), "skill": zeros},
    )
    found = LargestT(contrast(evidence, Terms.differences(range(6), 6)), Noise(evidence))
    limit = found.quantile(0.025)
    shape = stats.multivariate_t(shape=settings + 1e-6 * np.eye(6), df=29, seed=0)
    assert 1 - shape.cdf(np.full(6, limit)) == pytest.approx(0.025, abs=0.005)
