import io

import numpy as np
import pandas as pd
import pytest
from oracles import agreement
from pydantic import ValidationError
from scipy import stats
from statsmodels.stats.multitest import multipletests

from synthtrial.config.reuse_keys import ReuseConfig
from synthtrial.report.figures.false_alarms import reuse_figure
from synthtrial.report.text.reuse_summary import reuse_summary
from synthtrial.reuse.experiment import run, run_repeats, upper_normal_tail, z_tests
from synthtrial.reuse.rates import false_alarm_rates

SMALL = ReuseConfig(pool=100, attempts=(1, 5, 100), fresh_rows=2_000, resamples=199)


@pytest.fixture(scope="module")
def runs():
    return run_repeats(SMALL, 0, range(150))


def test_published_z_values_give_the_published_p_values():
    z = np.array([1.1282, 1.7096, 2.1842, 1.9727, 2.6816, 2.2338, 2.8135, 2.8369])
    published = [0.1296, 0.0437, 0.0145, 0.0243, 0.0037, 0.0127, 0.0025, 0.0023]
    assert upper_normal_tail(z) == pytest.approx(published, abs=6e-5)


@pytest.mark.parametrize("attempts", [5, 50, 1_000])
def test_z_p_and_bh_equal_scipys_and_statsmodels(attempts):
    counts = np.random.default_rng(attempts).binomial(50, 0.5, attempts)
    z = stats.zscore(counts / 50)
    p_values = stats.norm.sf(z)
    expected = [z, p_values, multipletests(p_values, method="fdr_bh")[1]]
    np.testing.assert_allclose(z_tests(counts), expected, atol=1e-12)


def test_equal_scores_find_nothing():
    assert np.array(z_tests(np.array([25, 25]))).tolist() == [[0, 0], [0.5, 0.5], [0.5, 0.5]]


@pytest.mark.parametrize("sizes", [{}, {"cost": 10, "features": 3, "keep": 0.1}])
def test_predictions_agree_with_libsvm(sizes):
    assert agreement(ReuseConfig(pool=200, attempts=(5,), **sizes), 0) >= 0.999


def test_attempts_with_one_class_or_no_rows_still_score():
    tiny = ReuseConfig(training_rows=3, holdout_rows=2, pool=30, attempts=(1, 30), fresh_rows=9)
    assert run_repeats(tiny, 0, range(8)).notna().all(axis=None)


def test_a_row_depends_on_the_seed_the_repeat_and_its_own_attempts_alone(runs):
    alone = run(SMALL.model_copy(update={"attempts": (100,)}), 0, 7)
    pd.testing.assert_frame_equal(
        alone, runs.query("repeat == 7 and attempts == 100").reset_index(drop=True)
    )
    assert run(SMALL, 1, 7)["z"].iloc[-1] != alone["z"].iloc[0]


def test_naive_methods_are_fooled_and_sound_ones_are_not(runs):
    right = (runs["accuracy"] * 50).round()
    np.testing.assert_allclose(runs["p_binomial"], stats.binom.sf(right - 1, 50, 0.5))
    rates = false_alarm_rates(runs, 0.05).query("attempts == 100").set_index("method")
    assert rates["rate"]["permutation"] < 0.2 < rates["rate"]["binomial"] < rates["rate"]["z"]
    means = rates.iloc[0]
    assert means["mean_accuracy"] > 0.6
    assert means["mean_fresh_accuracy"] == pytest.approx(0.5, abs=0.01)
    assert means["mean_corrected_accuracy"] == pytest.approx(0.5, abs=0.03)


def test_the_summary_and_the_figure_show_the_tables(runs):
    first, rates = runs.query("repeat == 0"), false_alarm_rates(runs, 0.05)
    lines = reuse_summary(first, rates).splitlines()
    assert lines[4].split()[:2] == ["100", f"{first['accuracy'].iloc[-1]:.3f}"]
    assert "over 150 runs" in lines[6]
    figure = reuse_figure(rates)
    drawn = figure.axes[0].lines[0].get_ydata()
    np.testing.assert_array_equal(drawn, rates.query("method == 'z'")["rate"])
    figure.savefig(io.BytesIO(), format="svg")


@pytest.mark.parametrize("keys", [{"pool": 10}, {"attempts": [5, 5]}, {"keep": 0}, {"repeat": 3}])
def test_a_bad_config_is_refused(keys):
    with pytest.raises(ValidationError, match=next(iter(keys))):
        ReuseConfig(**keys)
