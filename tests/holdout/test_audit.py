import subprocess
import sys

import numpy as np
import pytest
from holdout import simulated_audits as calibration
from scipy import stats

from synthtrial import UserError, audit
from synthtrial.inference.winner import wilson_interval


def holdout(skills, rows=100, classes=2):
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=rows)
    guesses = rng.integers(classes, size=(rows, len(skills)))
    return labels, np.where(rng.random(guesses.shape) < skills, labels[:, None], guesses)


@pytest.mark.parametrize("classes", [2, 5])
def test_a_good_attempt_is_found_and_keeps_its_accuracy(classes):
    labels, predictions = holdout([0] * 30 + [0.9], classes=classes)
    result = audit(labels, predictions)
    assert (result.best, result.beats_chance) == (30, (30,))
    assert result.accuracy == np.mean(predictions[:, 30] == labels)
    assert 0 < result.p_naive <= result.p_adjusted < 0.001
    assert result.ci_low < result.corrected_accuracy == result.accuracy < result.ci_high
    assert result == audit(labels, predictions)


def test_the_best_of_noise_is_seen_through():
    result = audit(*holdout([0] * 300))
    assert result.p_naive < 0.05 < result.p_adjusted
    assert result.ci_low < 0.5 < result.ci_high
    assert abs(result.corrected_accuracy - 0.5) < 0.05 < result.accuracy - 0.5


@pytest.mark.parametrize("classes", [2, 3])
def test_copies_of_one_attempt_cost_nothing(classes):
    labels, predictions = holdout([0.2], classes=classes)
    one, many = audit(labels, predictions), audit(labels, np.tile(predictions, 50))
    assert one.p_naive == one.p_adjusted == many.p_adjusted
    assert (many.corrected_accuracy, many.ci_low) == (one.accuracy, one.ci_low)


def test_near_copies_cost_less_than_under_holm():
    labels, predictions = holdout([0.3])
    result = audit(labels, predictions ^ np.eye(100, dtype=int))
    assert result.p_naive <= result.p_adjusted < 10 * result.p_naive


def test_column_order_changes_nothing():
    labels, predictions = holdout(np.linspace(0, 0.3, 20))
    forward, backward = audit(labels, predictions), audit(labels, predictions[:, ::-1])
    assert list(forward.attempts.values()) == list(backward.attempts.values())[::-1]
    assert forward.corrected_accuracy == pytest.approx(backward.corrected_accuracy)


def test_predicting_the_largest_class_is_no_discovery_and_hides_none():
    labels = np.repeat([0, 1], [180, 20])
    informed = np.repeat([0, 1], [150, 50])
    result = audit(labels, {"constant": 0 * labels, "informed": informed})
    assert (result.best, result.p_naive, result.majority_accuracy) == ("constant", 1, 0.9)
    assert result.beats_chance == ("informed",)


def test_flawless_attempts_get_a_positive_p_and_an_interval_with_width():
    labels, predictions = holdout([1, 0], rows=3_000)
    result = audit(labels, predictions, resamples=99)
    assert result.p_naive > 0
    assert result.ci_low < result.corrected_accuracy == result.ci_high == 1


@pytest.mark.parametrize("rows", [2, 3, 6])
def test_tiny_holdouts_give_numbers_in_range(rows):
    rng = np.random.default_rng(rows)
    for attempts in range(1, 12):
        result = audit(np.arange(rows) % 2, rng.integers(2, size=(rows, attempts)), resamples=99)
        assert 0 <= result.ci_low <= result.corrected_accuracy <= result.accuracy <= 1
        assert result.corrected_accuracy <= result.ci_high <= 1
        assert 0 < result.p_naive <= result.p_adjusted <= 1


def test_a_baseline_is_a_column_or_a_vector():
    labels, predictions = holdout([0.5, 0.5, 0.95, 0.0])
    by_column = audit(labels, predictions, baseline=0)
    by_vector = audit(labels, predictions[:, 1:], baseline=predictions[:, 0])
    assert (by_column.beats_baseline, by_vector.beats_baseline) == ((2,), (1,))
    assert list(by_column.against_baseline.values()) == list(by_vector.against_baseline.values())
    assert by_column.attempts == audit(labels, predictions).attempts


@pytest.mark.parametrize("hits", [0, 1, 17, 40])
def test_wilson_interval_equals_scipys(hits):
    expected = stats.binomtest(hits, 40).proportion_ci(0.9, "wilsoncc")
    assert wilson_interval(hits / 40, 40, 0.1) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    "option", [{"alpha": 5}, {"alpha": float("nan")}, {"resamples": 10}, {"baseline": 7}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(UserError, match=next(iter(option))):
        audit(*holdout([0, 0]), **option)


def test_an_audit_imports_no_heavy_library():
    code = "import sys, synthtrial; synthtrial.audit(['a', 'b'], ['a', 'a']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy", "numba", "sklearn"} & set(loaded)


@pytest.mark.full
@pytest.mark.parametrize("mix", calibration.SHARES)
def test_calibration_on_noise_and_power(mix):
    noise = calibration.noise(mix, 30, 0.3, 500)
    assert noise["audit alarms"] <= stats.binom.ppf(0.999, 500, 0.05) / 500 < noise["naive alarms"]
    assert abs(noise["corrected bias"]) < 0.02
    planted = calibration.planted(mix, 0.4, 0.9, 100)
    assert planted["audit finds"] >= planted["Holm finds"]
