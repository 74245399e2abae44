"""The interval, term by term. docs/statistics.md has the formula."""

from dataclasses import replace

import numpy as np
import pytest
from projects import ROOT
from scipy import stats

from synthtrial.config.catalog.metrics import METRICS
from synthtrial.inference.best_of import LargestT, Noise
from synthtrial.inference.contrasts import Terms, contrast, variance_terms
from synthtrial.inference.evidence import Calls, Evidence, Ledger

FIRST_MINUS_SECOND = Terms.differences([0], [1])
# The arms disagree on 0.4 of the rows, and their shares of a class differ by 0.2, so b = 0.5.
CALLS = Calls(
    shares=np.array([[0.7, 0.3], [0.9, 0.1]]),
    agreement=np.array([[1, 0.6], [0.6, 1]]),
    learned=np.array([0.1, 0.02]),
    gives_up=np.array([False, False]),
)
AT_EDGE = replace(CALLS, gives_up=np.array([False, True]))
# The differences are 0.1, 0.2, 0.3 and 0.2: their mean is 0.2, and s^2 = 0.02 / 3.
# W = 0.004 + 0.002 - 2 * 0.001 = 0.004. The mean trial has 0.00115, so C = (0.0046 - 0.004) / 3.
EXAMPLE = Evidence(
    metric=METRICS["accuracy"],
    scores=np.array([[0.7, 0.8, 0.9, 0.9], [0.6, 0.6, 0.6, 0.7]]),
    same_trial=np.array([[0.004, 0.001], [0.001, 0.002]]),
    mean_trial=np.array([[0.001, 0.0002], [0.0002, 0.00055]]),
    class_parts=np.array([[0.6, 0.225], [0.6, 0.025]]),
    rows_seen=np.full((2, 2), 250.0),
    ties=np.ones((2, 2)),
    calls=CALLS,
    skill=np.array([0.2, 0.0]),
    class_units=np.array([200, 50]),
    units_seen=250,
    one_holdout=False,
)
S2, W, C = 0.02 / 3, 0.004, 0.0002
BY_HAND = {
    "rows": 1.25 * C,
    "borders": 8 * 0.5**2 * C,
    "training": 32 * 0.5 * (S2 - W + C) / W * C,
    "classes": 0.2**2 / 50,
    "faint": 0.15 * 0.5 * (1 - 0.1 / 0.15) * S2,
    "holdout": 0,
}


def terms_of(against_guess=False, **changes):
    evidence = replace(EXAMPLE, **changes)
    spread = np.atleast_1d(np.var(evidence.scores[0] - evidence.scores[1], ddof=1))
    found = variance_terms(evidence, FIRST_MINUS_SECOND, spread, against_guess)
    return {name: value.item() for name, value in found.items()}


def test_each_term_by_hand():
    assert terms_of() == pytest.approx(BY_HAND)


def test_the_interval_by_hand():
    found, error = contrast(EXAMPLE, FIRST_MINUS_SECOND), np.sqrt(S2 / 4 + sum(BY_HAND.values()))
    assert [*found.difference, *found.error] == pytest.approx([0.2, error])
    assert found.half_width(0.05) == pytest.approx([stats.t.ppf(0.975, 3) * error])
    assert found.p_different() == pytest.approx([2 * stats.t.sf(0.2 / error, 3)])
    assert found.p_above(-0.1) == pytest.approx([stats.t.sf(0.3 / error, 3)])
    assert (
        found.p_below(0.3) == found.p_equivalent(0.3) == pytest.approx([stats.t.sf(0.1 / error, 3)])
    )


def test_spread_between_trials_past_twice_the_holdouts_is_the_generators():
    share = 4 * W / (100 * S2 - W + C)
    assert terms_of(scores=10 * EXAMPLE.scores)["training"] == pytest.approx(32 * 0.5 * share * C)


def test_an_arm_that_gives_up_counts_as_a_moved_border():
    factors = {"borders": 4, "training": 2, "faint": 2}
    wanted = {name: factors.get(name, 1) * term for name, term in BY_HAND.items()}
    assert terms_of(calls=AT_EDGE) == pytest.approx(wanted)


@pytest.mark.parametrize(("learned", "share"), [([0.3, 0], 0), ([-0.02, -0.05], 1)])
def test_the_faint_term_ends_once_either_arm_has_learned(learned, share):
    calls = replace(CALLS, learned=np.array(learned))
    assert terms_of(calls=calls)["faint"] == pytest.approx(0.15 * 0.5 * share * S2)


def test_an_order_of_scores_needs_steadying_and_is_arbitrary_at_the_edge():
    area = {"metric": METRICS["roc_auc"]}
    assert terms_of(**area)["steadying"] == pytest.approx(W / 8)
    assert terms_of(**area)["edge"] == 0
    assert terms_of(**area, calls=AT_EDGE)["edge"] == pytest.approx(0.05**2)
    many = terms_of(**area, calls=AT_EDGE, class_units=np.array([2000, 400]))
    assert many["edge"] == pytest.approx(0.05**2 / 4)


def test_a_contrast_against_a_guess_has_no_terms_for_borders():
    wanted = {name: BY_HAND[name] for name in ("rows", "classes")}
    wanted["training"] = 12 * (S2 - W + C) / W * C
    assert terms_of(against_guess=True, calls=AT_EDGE) == pytest.approx(wanted)


@pytest.mark.parametrize("name", METRICS)
def test_each_metric_has_the_weights_of_the_manual(name):
    lines = (ROOT / "docs/statistics.md").read_text().splitlines()
    row = next(line for line in lines if line.startswith("| `") and f"`{name}`" in line)
    borders, training, faint, holdout, least = map(float, row.split("|")[2:7])
    found = terms_of(metric=METRICS[name])
    assert [found["borders"], found["training"], found["faint"]] == pytest.approx(
        [borders * C / 4, training / 2 * (S2 - W + C) / W * C, faint * S2 / 6]
    )
    assert found["holdout"] == pytest.approx(holdout * W)
    same = replace(EXAMPLE, metric=METRICS[name], ties=np.full((2, 2), 0.5))
    reach = contrast(same, Terms.differences([0], [0])).half_width(0.05)
    assert reach == pytest.approx([0.5 * least / 250])


def test_one_holdout_has_only_the_sampling_of_its_rows():
    wanted = {"rows": C * 250 / 248, "classes": 0.2**2 / 50}
    assert terms_of(one_holdout=True) == pytest.approx(wanted)
    assert terms_of(one_holdout=True, metric=METRICS["balanced_accuracy"])["classes"] == 0


@pytest.mark.parametrize(("one_holdout", "reach"), [(False, 2 / 250), (True, 4 / 250)])
def test_arms_that_never_differ_keep_a_least_width(one_holdout, reach):
    same = replace(EXAMPLE, one_holdout=one_holdout)
    assert contrast(same, Terms.differences([0], [0])).half_width(0.05) == pytest.approx([reach])


def ledger_of(labels, groups, holdouts, right):
    ledger = Ledger(METRICS["accuracy"], labels, groups, 1, right.shape[1])
    for rows, own in zip(holdouts, right, strict=True):
        ledger.add(rows, own.mean(axis=1), own / len(rows))
    return ledger.evidence(False, CALLS, 0)


def test_only_rows_of_equal_loss_could_hide_a_difference():
    parts = np.array([[0.1, 0.2, 0.3, 0.4], [0.1, 0.5, 0.6, 0.7]])
    for name, share in [("brier", 0.25), ("accuracy", 1)]:
        ledger = Ledger(METRICS[name], np.arange(4) % 2, None, 1, 2)
        ledger.add(np.arange(4), parts.sum(axis=1), parts)
        found = ledger.evidence(False, CALLS, 0)
        assert (found.ties[0, 1], found.rows_seen[0, 1]) == (share, 4)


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
        ties=np.ones((7, 7)),
        calls=Calls(np.zeros((7, 2)), np.ones((7, 7)), zeros, zeros > 0),
        skill=zeros,
    )
    found = LargestT(contrast(evidence, Terms.differences(range(6), 6)), Noise(evidence))
    limit = found.quantile(0.025)
    shape = stats.multivariate_t(shape=settings + 1e-6 * np.eye(6), df=29, seed=0)
    assert 1 - shape.cdf(np.full(6, limit)) == pytest.approx(0.025, abs=0.005)
